"""Worker processes, for work that holds Python's lock.

They do not run the user's script, which therefore needs no `__main__` guard. The standard library's pool would run
it, so this is loky's.
"""

import atexit
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import cache
from typing import Any

from mixsieve.errors import InputError

_IDLE_SECONDS = 20
_ONE_AT_A_TIME = threading.Lock()


def cores_to_use(threads: int | None) -> int:
    """All that the process may run on, which on a cluster is few of the machine's, unless `threads` is fewer."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if threads is None else min(threads, cores)


def check_threads(threads: int) -> None:
    if threads < 1:
        raise InputError(f"The number of threads must be 1 or more, not {threads}.")


def process_pool(size: int, prepare: Callable[[], object]) -> Executor | None:
    """None where the system gives no processes. The workers start at once, and `prepare` themselves."""
    from multiprocessing import current_process

    if current_process().daemon:  # as in the user's own `multiprocessing.Pool`, which may start no others
        return None
    # The workers do not inherit `python -I`, which keeps the user's own packages out of an installed MixSieve.
    environment = {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path))), "PYTHONSAFEPATH": "1"}
    if sys.flags.isolated:
        environment |= {"PYTHONHOME": "", "PYTHONNOUSERSITE": "1"}
    # Else loky sends a worker's crashes to standard error, and dies if there is none, as in the app on Windows.
    environment["PYTHONFAULTHANDLER"] = ""
    try:
        from loky import ProcessPoolExecutor

        with _ONE_AT_A_TIME:
            _start_trackers()
            lifeline, _ = _lifeline()
        pool: Executor = ProcessPoolExecutor(
            size,
            timeout=_IDLE_SECONDS,
            initializer=_begin,
            initargs=(prepare, lifeline),
            env=environment | {"OPENBLAS_NUM_THREADS": "1"},
        )
        with _interrupts_held():
            pool.submit(int)
    # A RuntimeError says that there are no semaphores or threads to be had, or that the main thread has ended.
    except (OSError, RuntimeError, ImportError):
        return None
    return pool


def collect_garbage_seldom() -> None:
    """For a process of our own. Most of what it makes lasts to its end, so the search wastes a tenth of the time."""
    gc.set_threshold(200_000, 10, 10)
    atexit.register(gc.freeze)


def _start_trackers() -> None:
    """Left to loky, these helpers would import the working folder's `random.py` or `types.py` in place of Python's."""
    from multiprocessing import resource_tracker

    from loky.backend.resource_tracker import ensure_running

    before = os.environ.get("PYTHONSAFEPATH")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        ensure_running()
        if sys.platform != "win32":
            resource_tracker.ensure_running()
    finally:
        if before is None:
            del os.environ["PYTHONSAFEPATH"]
        else:
            os.environ["PYTHONSAFEPATH"] = before


@cache
def _lifeline() -> tuple[Any, Any]:
    """A pipe whose writing end this process alone holds, and never uses. The system closes it, even after a kill.

    `multiprocessing.parent_process()` would do the same, but loky's workers have one only on Windows.
    """
    from multiprocessing import Pipe

    return Pipe(duplex=False)


def _end_with_parent(lifeline: Any) -> None:
    """The trackers end in their turn, once no worker is left."""
    from multiprocessing.connection import wait

    wait([lifeline])
    os._exit(1)


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit this. Else a Ctrl+C that comes before `_begin` makes each print a traceback."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _begin(prepare: Callable[[], object], lifeline: Any) -> None:
    threading.Thread(target=_end_with_parent, args=(lifeline,), daemon=True).start()
    # Ctrl+C reaches every process of a terminal's job. The program hears it, and stops its workers.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    collect_garbage_seldom()
    prepare()
