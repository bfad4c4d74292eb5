"""A set of fingerprints that spills to a temporary file, so that a long job's memory stays flat."""

import sqlite3
from weakref import finalize

from stumper.core.errors import StumperError


class Seen:
    def __init__(self) -> None:
        self._db = sqlite3.connect("", check_same_thread=False)
        self._db.execute("CREATE TABLE seen (fingerprint PRIMARY KEY) WITHOUT ROWID")
        finalize(self, self._db.close)

    def is_new(self, fingerprint: str) -> bool:
        """True only the first time."""
        try:
            return bool(self._db.execute("INSERT OR IGNORE INTO seen VALUES (?)", [fingerprint]).rowcount)
        except sqlite3.OperationalError as error:
            raise StumperError(f"a temporary file failed: {error}. Set TMPDIR to a folder with room.") from None
