"""A clear message for a library that is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def extra(name: str, package: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").partition(".")[0] != package:
            raise
        message = f"this needs {error.name}, which is missing. Install it with: pip install 'stumper[{name}]'"
        raise ModuleNotFoundError(message, name=error.name) from None
