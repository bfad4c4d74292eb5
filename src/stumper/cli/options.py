"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from stumper.core.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, and nothing else.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write to this file.")]
People = Annotated[
    str, typer.Option(metavar="WHO", help="A survey's people: all, each, none, or the best of each group as in top5.")
]
StudyDatabase = Annotated[Path, typer.Argument(metavar="DB", help="A study's database.")]


def names(listed: str) -> list[str]:
    return [name.strip() for name in listed.split(",") if name.strip()]


def assignments(flag: str, given: Iterable[str] | None) -> dict[str, list[str]]:
    """`KEY=A,B` pairs. A key that comes twice gathers its values."""
    values: dict[str, list[str]] = {}
    for pair in given or ():
        key, equals, value = pair.partition("=")
        if not equals or not key.strip():
            raise InputError(f"{flag} {pair!r} must read KEY=VALUE, such as {flag} depth=5 or {flag} depth=2,5,10.")
        values.setdefault(key.strip(), []).extend(each.strip("\"'") for each in names(value.strip().strip("[]")))
    return values
