"""Jobs that several threads work on, with results that do not depend on how many."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import cache
from operator import length_hint
from threading import RLock
from typing import Any, TypeVar

from mixsieve.support.processes import cores_to_use
from mixsieve.support.progress import Progress

_BLAS = RLock()
_FEW_JOBS = 2

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")


def in_order(
    work: Callable[[Job], Outcome], jobs: Iterable[Job], threads: int
) -> Generator[Outcome, None, None]:
    """Like `map`. Few jobs run ahead, so memory stays flat and cancelling is prompt."""
    if threads == 1:
        yield from map(work, jobs)
        return
    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Outcome]] = deque()
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def in_threads(work: Callable[[Job], Outcome], jobs: Sequence[Job]) -> Iterator[Outcome]:
    """`in_order` on the process's threads, for NumPy's work. A few jobs are done sooner without."""
    return in_order(work, jobs, thread_count() if len(jobs) > _FEW_JOBS else 1)


@contextmanager
def loading(load: Callable[[], object]) -> Iterator[None]:
    """Fill a cache in another thread while the block runs. A failure is left for its first user to meet."""
    with ThreadPoolExecutor(1) as pool:
        if thread_count() > 1:
            pool.submit(load)
        yield


def thread_count() -> int:
    """`pyarrow.set_cpu_count` sets it. More than a few threads would wait on the one that hands out the work."""
    import pyarrow

    return min(cores_to_use(pyarrow.cpu_count()), 6)


def with_progress(
    step: str,
    work: Callable[[Job], Outcome],
    jobs: Iterable[Job],
    *,
    threads: int,
    progress: Progress,
    total: int = 0,
) -> Iterator[Outcome]:
    """`in_order`, reporting as each job ends. The threads have stopped by the time a cancel reaches the caller.

    Jobs that are made as they are needed give their `total`.
    """
    total = total or length_hint(jobs)
    progress(step, 0)
    with closing(in_order(work, jobs, threads)) as outcomes:
        for done, outcome in enumerate(outcomes, 1):
            progress(step, done / total)
            yield outcome


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """The last bits of a matrix product depend on how it is split up, so this allows no split."""
    with _BLAS, _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
