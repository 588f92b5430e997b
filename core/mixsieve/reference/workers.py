"""A build's jobs on several cores.

Python's lock holds threads to about 1.5 times the speed of one core, so a large build starts worker processes.
They run a function of MixSieve, not the user's script, which therefore needs no `__main__` guard.
"""

import json
import os
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from mixsieve.errors import Cancelled
from mixsieve.progress import Progress, silent

Job = Sequence[Any]
"""A name and its arguments, all of which JSON can hold. Its results go to disk."""
Run = Callable[[Job, Progress], None]
Process = subprocess.Popen[str]

# Each holds about 150 MB while it fits mixtures.
_MOST_WORKERS = 7
_PATIENCE_SECONDS = 0.1


class WorkerPool:
    """Workers take jobs from a queue. The calling thread joins in, and alone reports progress."""

    def __init__(self, run: Run, pool: ThreadPoolExecutor, workers: Sequence[Process | None]) -> None:
        self._run, self._pool, self._workers = run, pool, workers
        self._queue: deque[Job] = deque()
        self._running: list[Future[None]] = []
        self._total, self._stopped = 1, False

    def start(self, jobs: Iterable[Job], *, at_once: int = _MOST_WORKERS + 1) -> None:
        self._queue.extend(jobs)
        self._total = len(self._queue) or 1
        self._running = [self._pool.submit(self._feed, worker) for worker in self._workers[: at_once - 1]]

    @property
    def done(self) -> float:
        """The share of the jobs that have been taken up."""
        return 1 - len(self._queue) / self._total

    def finish(self, step: str, progress: Progress) -> None:
        progress(step, self.done)  # also when the workers have left nothing to do
        for job in self._jobs():
            progress(step, self.done)
            self._run(job, lambda *_: progress(step, self.done))
        while wait(self._running, _PATIENCE_SECONDS).not_done:
            progress(step, self.done)
        for running in self._running:
            running.result()

    def stop(self) -> None:
        self._stopped = True
        self._queue.clear()
        for worker in filter(None, self._workers):
            worker.kill()

    def _jobs(self) -> Iterator[Job]:
        with suppress(IndexError):
            while True:
                yield self._queue.popleft()

    def _feed(self, worker: Process | None) -> None:
        try:
            for job in self._jobs():
                # A job that a worker failed is done here, where its error, if it has one, reaches the user.
                if not (worker and _delegate(worker, job)):
                    self._heed("", 0)
                    self._run(job, self._heed)
        finally:
            self._queue.clear()

    def _heed(self, step: str, done: float) -> None:
        if self._stopped:
            raise Cancelled


@contextmanager
def start_workers(
    run: Run, folder: Path, *, threads: int, entry: Callable[[], None] | None
) -> Iterator[WorkerPool]:
    """Workers for `threads` cores: of processes that call `entry`, which is to call `serve`; else of threads."""
    size = min(threads - 1, _MOST_WORKERS)
    with ExitStack() as stack:
        workers = [entry and _start(entry, folder, stack) for _ in range(size)]
        started = WorkerPool(run, stack.enter_context(ThreadPoolExecutor(max(size, 1))), workers)
        stack.callback(started.stop)
        yield started


def serve(run_in: Callable[[Path], Run]) -> None:
    """A worker's life: one job a line, until the build closes the pipe."""
    run = run_in(Path(sys.argv[1]))
    for line in sys.stdin:
        run(json.loads(line), silent)
        print("done", flush=True)


def _start(entry: Callable[[], None], folder: Path, stack: ExitStack) -> Process | None:
    environment = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        worker = subprocess.Popen(
            [
                sys.executable,
                "-P",
                "-c",
                f"from {entry.__module__} import {entry.__name__} as work; work()",
                folder,
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | environment,
            text=True,
            errors="replace",
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return None
    stack.callback(_dismiss, worker)
    return worker


def _dismiss(worker: Process) -> None:
    with suppress(OSError), worker:
        worker.kill()


def _delegate(worker: Process, job: Job) -> bool:
    assert worker.stdin is not None
    assert worker.stdout is not None
    try:
        print(json.dumps(job), file=worker.stdin, flush=True)
        return "done\n" in worker.stdout
    except OSError:
        return False
