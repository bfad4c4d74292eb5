"""Disk space held back, so that replies already paid for can still be stored when the disk fills."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from stumper.store.database import is_out_of_space

T = TypeVar("T")

_BYTES = 8 * 2**20


class Ballast:
    def __init__(self, database: Path) -> None:
        self._path = database.with_name(f".{database.name}.reserve")
        self.spent = False
        """The disk filled up, and the run should start nothing more."""

    def __enter__(self) -> "Ballast":
        try:
            self._path.write_bytes(os.urandom(_BYTES))  # Zeros take no room on a compressing file system.
        except OSError:
            self._drop()
        return self

    def __exit__(self, *_: object) -> None:
        self._drop()

    def guard(self, write: Callable[[], T]) -> T:
        """Run a transaction, and once more with the reserve freed if there was no room."""
        try:
            return write()
        except sqlite3.Error as error:
            if not is_out_of_space(error):
                raise
            self.spent = True
            self._drop()
            return write()

    def _drop(self) -> None:
        with suppress(OSError):
            self._path.unlink()
