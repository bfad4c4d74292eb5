"""Slow work, done beside the pages so that none of them waits long for it."""

from collections.abc import Callable, Hashable
from threading import Lock, Thread
from time import monotonic
from typing import Generic, NamedTuple, TypeVar

from stumper.core.errors import StumperError

T = TypeVar("T")
_REST = 3
"""Slow work is followed by a rest this many times as long, so that a running study keeps most of the machine."""


class Result(NamedTuple, Generic[T]):
    value: T | None = None
    """From the last time that the work succeeded."""
    key: Hashable = None
    error: str = ""


class Latest(Generic[T]):
    """`patience` is how many seconds a page waits for the work. With None it waits to the end."""

    def __init__(self, patience: float | None) -> None:
        self._patience = patience
        self._result: Result[T] = Result()
        self._lock = Lock()
        self._thread: Thread | None = None
        self._started = self._rested = 0.0

    def get(self, key: Hashable, work: Callable[[], T]) -> Result[T]:
        """The newest result. If that was made for another key, the work starts again."""
        with self._lock:
            idle = not (self._thread and self._thread.is_alive())
            if idle and key != self._result.key and monotonic() >= self._rested:
                self._started, self._thread = monotonic(), Thread(target=self._do, args=(key, work), daemon=True)
                self._thread.start()
        if self._patience is None:
            self.wait()
        elif self._thread:
            self._thread.join(max(self._started + self._patience - monotonic(), 0))
        return self._result

    def wait(self) -> None:
        """In short spells: on Windows, or once Polars is loaded, Ctrl-C does not end a long one."""
        while self._thread and self._thread.is_alive():
            self._thread.join(0.2)

    def _do(self, key: Hashable, work: Callable[[], T]) -> None:
        try:
            self._result = Result(work(), key)
        except Exception as error:  # One analysis that fails must not take the transcripts away.
            self._result = Result(
                self._result.value, key, str(error) if isinstance(error, StumperError) else repr(error)
            )
        if self._patience and (took := monotonic() - self._started) > 1:
            self._rested = monotonic() + _REST * took
