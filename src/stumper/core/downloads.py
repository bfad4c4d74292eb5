"""Checks a file in the Hugging Face cache, whose library checks only its size and would keep a bad one."""

import hashlib
import re
from pathlib import Path

from stumper.core.errors import StumperError


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def check_download(path: Path, sha256: str | None = None) -> None:
    """A cached file links to a blob that is named for its checksum: Git's, or SHA-256 for a large file."""
    if not path.is_symlink():
        return
    blob = path.parent / path.readlink()
    if re.fullmatch("[0-9a-f]{64}", blob.name):
        found = sha256 or file_sha256(path)
    elif re.fullmatch("[0-9a-f]{40}", blob.name):
        with path.open("rb") as file:
            start = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
            found = hashlib.file_digest(file, lambda: start).hexdigest()
    else:
        return
    if found != blob.name:
        for each in (blob.resolve(), blob, path):
            each.unlink(missing_ok=True)
        raise StumperError(f"{path}: the download was damaged, and is deleted. Repeat the command to fetch it again.")
