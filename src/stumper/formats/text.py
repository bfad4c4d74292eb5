"""Decodes text as people save it: UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends."""

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from stumper.core.errors import InputError
from stumper.formats.sources import GZIP_ERRORS, Source, cut_off, located

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}
_NOT_TEXT = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Excel file",
    b"PK\x03\x04": "a zip archive",
    b"%PDF-": "a PDF",
    b"SQLite format 3": "a database",
    b"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    b"\xfd7zXZ": "compressed with xz",
    b"BZh91AY": "compressed with bzip2",
    b"version https://git-lfs": "a Git LFS pointer in place of the data",
}
# Nearly any bytes decode as Windows-1252. These show that they were written in something else:
# a UTF-8 character, a whole word of another alphabet, or a sign in mid-word where another code page has a letter.
_NOT_WESTERN = re.compile(
    rb"[\xc2-\xc5\xce-\xd1][\x80-\xbf]|[\xe2-\xef][\x80-\xbf]{2}|[\xc0-\xff]{4}|[\x80-\xff]{6}"
    rb"|[a-z][\x80-\x84\x86-\x8c\x8e\x9f][a-z]"
)


def read_text(source: str | Path | Source) -> str:
    """A whole text file, with `\\n` for every line end."""
    with located(source) as file, open_text(file) as stream:
        return stream.read()


def open_text(source: Source) -> TextIO:
    """The file is checked to its end first, so that nothing is done with the first half of a broken one."""
    encoding = _encoding(source)
    return io.TextIOWrapper(source.open(), encoding)


def _encoding(source: Source) -> str:
    head = source.head(512)
    for mark, kind in _NOT_TEXT.items():
        if head.startswith(mark):
            raise InputError(f"{source.name}: this is {kind}, which cannot be read here. Give a plain text file.")
    declared = next((name for mark, name in _MARKS.items() if head.startswith(mark)), None)
    if not declared and b"\0" in head:
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) <= 8 * min(even, odd) + len(head) // 16:
            raise InputError(f"{source.name}: it holds NUL bytes, so it is not text. Save it as UTF-8 text.")
        declared = "utf-16-le" if odd > even else "utf-16-be"
    encoding = declared or "utf-8"
    if not (line := _undecodable_line(source, encoding)):
        return encoding
    if not declared and not _undecodable_line(source, "cp1252") and not any(map(_NOT_WESTERN.search, _chunks(source))):
        return "cp1252"
    raise InputError(
        f"{source.name}, line {line}: the text is damaged, or its encoding is not UTF-8, UTF-16 or Windows-1252 "
        "throughout. Save the file as UTF-8."
    )


def _undecodable_line(source: Source, encoding: str) -> int | None:
    decoder = codecs.getincrementaldecoder(encoding)()
    line = 1
    try:
        for chunk in _chunks(source):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object.count(b"\n", 0, error.start)
    return None


def _chunks(source: Source) -> Iterator[bytes]:
    line = 1
    try:
        with source.open() as stream:
            while chunk := stream.read1(1 << 16):  # type: ignore[attr-defined]
                line += chunk.count(b"\n")
                yield chunk
    except GZIP_ERRORS:
        raise cut_off(f"{source.name}, line {line}") from None
