"""Finds the pencil puzzles in a URL, a pzprv3 file, a file of URLs or a table."""

import re
from collections.abc import Iterator
from pathlib import Path

from stumper.core.errors import InputError
from stumper.formats.tables import read_rows
from stumper.formats.text import read_text

COLUMNS = ("board", "url", "puzzlink_url")
_WHAT_TO_GIVE = "Give a puzz.link URL, a pzprv3 file, or a table whose rows have board, url or puzzlink_url."


def puzzle_texts(puzzle: str) -> Iterator[tuple[str, str | InputError]]:
    """Each puzzle's text or why it cannot be read, with its place if it is a row of a table."""
    if not puzzle.startswith("hf://") and re.match(r"https?://|pzprv3[./\s]|[^/]*\.[^/]*/p[^/]*\?", puzzle):
        yield "", puzzle
        return
    if re.match(r"[\w-]+/(\w+/)?\d+/\d+/", puzzle) and not Path(puzzle[:200]).parent.exists():
        yield "", puzzle
        return
    if puzzle != "-" and not re.search(r"\.(jsonl?|csv|tsv|parquet|xlsx)(\.gz)?$|^hf://", puzzle, re.IGNORECASE):
        text = read_text(puzzle).strip()
        if text.startswith("http"):
            yield from ((f"{puzzle}, line {n}", line) for n, line in enumerate(text.splitlines(), 1) if line.strip())
        elif text.startswith("pzprv3"):
            yield "", text
        if text.startswith(("http", "pzprv3")):
            return
    row = None
    for row in read_rows(puzzle, COLUMNS, keep_going=True):
        cells = {str(name).strip().lower(): value for name, value in row.cells.items()}
        found = next((cells[name] for name in COLUMNS if cells.get(name)), None)
        missing = str(row.error or "").removeprefix(f"{row.place}: ") or f"it needs text in {' or '.join(COLUMNS)}."
        yield row.place, found if isinstance(found, str) and not row.error else InputError(missing)
    if row is None:
        raise InputError(f"{puzzle}: it holds no puzzle. {_WHAT_TO_GIVE}")
