"""Jobs that several threads work on, handed back in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from operator import length_hint
from typing import TypeVar

from mixsieve.progress import Progress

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
