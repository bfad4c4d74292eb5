"""Batches on a Dask cluster, whose scheduler gives a lost worker's batches to the others."""

import logging
import re
import sys
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from time import monotonic
from typing import Any, TypeVar
from uuid import uuid4

from stumper.core.errors import InputError, StumperError
from stumper.jobs.workers import AHEAD, Workers

T = TypeVar("T")

_ADDRESS = re.compile(r"(?:(?:tcp|tls)://)?(?:[\w.-]+|\[[\da-fA-F:]+\]):\d{1,5}")
_CONNECT_SECONDS = 10
_COUNT_EVERY_SECONDS = 5


class Cluster(Workers):
    def __init__(self, address: str) -> None:
        # Given less than a whole address, Dask starts a cluster of its own, or guesses a host by routing to one.
        if not _ADDRESS.fullmatch(address):
            raise InputError("--cluster takes a Dask scheduler's host and port, such as tcp://127.0.0.1:8786.")
        try:
            from distributed import Client
        except ImportError:
            raise StumperError("--cluster needs Dask. Install it with: pip install 'stumper[dask]'") from None
        logging.disable(logging.ERROR)  # Dask's logs are tracebacks of what is told here.
        warnings.filterwarnings("ignore", "Sending large graph")
        self._address, self._workers, self._counted = address, -1, -float("inf")
        try:
            self._client: Any = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=False)
        except (OSError, TypeError, ValueError, RuntimeError) as error:
            raise StumperError(
                f"no Dask scheduler answers at {address} ({error}). Start one, or correct the address."
            ) from None

    def ahead(self) -> int:
        if monotonic() - self._counted > _COUNT_EVERY_SECONDS:
            before, self._workers = self._workers, len(self._asking(self._client.nthreads))
            self._counted = monotonic()
            if before and not self._workers:
                print(f"The cluster at {self._address} has no workers. Waiting for one.", file=sys.stderr)
        return AHEAD * max(self._workers, 1)

    def submit(self, call: Callable[[], T]) -> "Future[T]":
        future: Future[T] = self._asking(lambda: self._client.submit(call, key=f"stumper-{uuid4().hex}"))
        return future

    def result(self, future: "Future[T]") -> T:
        while True:
            with suppress(TimeoutError):
                return self._asking(lambda: future.result(_COUNT_EVERY_SECONDS))
            self.ahead()

    def _asking(self, call: Callable[[], T]) -> T:
        try:
            return call()
        except (StumperError, TimeoutError):
            raise
        except Exception as error:
            if self._client.status != "running" or isinstance(error, OSError) or "Cancelled" in type(error).__name__:
                raise StumperError(f"the Dask scheduler at {self._address} was lost. Start it again.") from None
            cause = error.__cause__ or error
            raise StumperError(
                f"the cluster at {self._address} failed with {type(cause).__name__}: {str(cause).strip():.300}. "
                "Check that its scheduler and workers have this version of stumper, and enough memory."
            ) from None

    def __exit__(self, *_: object) -> None:
        with suppress(Exception):
            self._client.close(timeout=2)
