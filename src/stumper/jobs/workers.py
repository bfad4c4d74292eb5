"""Where batches run: in this process, on this machine's cores, or on a cluster."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Self, TypeVar

from stumper.core.errors import InputError

T = TypeVar("T")

MAX_JOBS = 256
AHEAD = 24
"""Batches in hand for each worker, so that one slow task does not leave the others idle."""


class Workers:
    """This process alone."""

    def ahead(self) -> int:
        return 1

    def submit(self, call: Callable[[], T]) -> "Future[T]":
        future: Future[T] = Future()
        future.set_result(call())
        return future

    def result(self, future: "Future[T]") -> T:
        return future.result()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass


def open_workers(jobs: int = 1, cluster: str | None = None) -> Workers:
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"--jobs is {jobs}, but it must be from 1 to {MAX_JOBS:,}.")
    if cluster is None:
        if jobs == 1:
            return Workers()
        from stumper.jobs.cores import Cores

        return Cores(jobs)
    if jobs > 1:
        raise InputError("--jobs is for this machine's cores, and a cluster has its own. Give --jobs or --cluster.")
    from stumper.jobs.cluster import Cluster

    return Cluster(cluster)
