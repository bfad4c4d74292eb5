"""MathArena's outputs: a long table in which `answer` is the whole response."""

from collections.abc import Iterator

from stumper.core.record import Record
from stumper.formats.layouts import long
from stumper.formats.layouts.base import Table

COLUMNS = ("problem_idx", "model_name", "idx_answer", "correct")

_ALIASES = long.ALIASES | {
    "model": ["model_name"],
    "item": ["problem_idx"],
    "repeat": ["idx_answer"],
    "answer": ["parsed_answer"],
    "response": ["answer"],
}


def recognises(table: Table) -> bool:
    return table.has(*COLUMNS)


def read(table: Table) -> Iterator[Record]:
    return long.read(table, _ALIASES)
