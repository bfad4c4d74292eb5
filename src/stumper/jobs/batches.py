"""Maps a function over a stream in batches, sized so that neither messages nor waiting cost much."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from time import perf_counter
from typing import Any, NamedTuple

from stumper.core.errors import StumperError
from stumper.core.version import VERSION
from stumper.jobs.journal import Journal
from stumper.jobs.workers import Workers

Work = Callable[[Any], Any]
"""A function that can be pickled, from JSON values to JSON values. Its result depends on its task alone."""

_SECONDS = 0.1
_LARGEST = 1000
# A cluster's workers may have threads, and checkers and generators are not written for them.
_ONE_AT_A_TIME = threading.RLock()


class _Done(NamedTuple):
    results: list[Any]
    seconds: float
    error: StumperError | None


@dataclass
class _Batch:
    tasks: list[Any]
    future: "Future[_Done] | None" = None


class _Tasks:
    """Holds back an error in reading the tasks until those before it have had their turn."""

    def __init__(self, tasks: Iterable[Any]) -> None:
        self._rest = iter(tasks)
        self.error: Exception | None = None

    def take(self, count: int) -> list[Any]:
        taken: list[Any] = []
        try:
            taken.extend(islice(self._rest, count))
        except (StumperError, OSError) as error:
            self.error = error
        return taken

    def put_back(self, tasks: list[Any]) -> None:
        self._rest = chain(tasks, self._rest)


def in_order(
    work: Work, tasks: Iterable[Any], workers: Workers, journal: Journal | None = None
) -> Generator[Any, None, None]:
    """What `map` would give, errors included. The tasks may be endless, for only a few batches are read ahead."""
    source = _Tasks(tasks)
    while journal and (size := journal.next_size()):
        taken = source.take(size)
        if (kept := journal.replay(taken)) is None:
            source.put_back(taken)
        yield from kept or ()
    queue: deque[_Batch] = deque()
    try:
        for taken, results in _worked(work, source, workers, queue):
            if journal:
                journal.add(taken, results)
            yield from results
    finally:
        for batch in queue:
            if batch.future:
                batch.future.cancel()
    if source.error:
        raise source.error


def _worked(
    work: Work, source: _Tasks, workers: Workers, queue: deque[_Batch]
) -> Iterator[tuple[list[Any], list[Any]]]:
    size = 1
    while True:
        ahead = workers.ahead()
        while len(queue) < ahead and (taken := source.take(size)):
            queue.append(_Batch(taken))
        for batch in islice(queue, ahead):
            batch.future = batch.future or workers.submit(partial(_work_on, work, batch.tasks, VERSION))
        if not queue:
            return
        head = queue.popleft()
        assert head.future
        results, seconds, error = workers.result(head.future)
        if results:
            yield head.tasks[: len(results)], results
        if error:
            raise error
        size = max(1, min(_LARGEST, int(_SECONDS * len(results) / max(seconds, 1e-6))))
        starts = range(len(results), len(head.tasks), size)
        queue.extendleft(_Batch(head.tasks[start : start + size]) for start in reversed(starts))


def _work_on(work: Work, tasks: list[Any], version: str) -> _Done:
    """Tasks can turn slow, as in a sweep of sizes. Then it stops early, so that the rest are shared out again."""
    if version != VERSION:
        raise StumperError(f"a worker has stumper {VERSION}, and this is {version}. Install the same on each.")
    with _ONE_AT_A_TIME:
        results, start = [], perf_counter()
        try:
            for task in tasks:
                results.append(work(task))
                if perf_counter() - start > 2 * _SECONDS:
                    break
        except StumperError as error:
            return _Done(results, 0, error)
        return _Done(results, perf_counter() - start, None)
