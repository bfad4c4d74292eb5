"""Rules about numbers in cells. The value at index 0 of such a layer is the number 1."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

from stumper.pencil.constraints.kinds import Constraints, Fresh, Holds
from stumper.pencil.constraints.terms import any_of, at_most
from stumper.pencil.genre import rule
from stumper.pencil.puzzle import Puzzle


def lines(p: Puzzle) -> list[list[int]]:
    return [list(line) for line in (*p.grid.rows, *p.grid.columns)]


def once_each(p: Puzzle, units: Iterable[Sequence[int]], count: int | None = None) -> Constraints:
    """No unit repeats a value, or one of the first `count` values."""
    for unit, value in product(units, range(len(p.marks.values))[:count]):
        yield Holds(at_most(1, [p.marks.has(cell, value) for cell in unit]))


def every_value(p: Puzzle, units: Iterable[Sequence[int]], count: int | None = None) -> Constraints:
    """Each unit has every value, or the first `count` values."""
    for unit, value in product(units, range(len(p.marks.values))[:count]):
        yield Holds(any_of(p.marks.has(cell, value) for cell in unit), unit)


def full_lines(p: Puzzle, fresh: Fresh) -> Constraints:
    """A line as long as there are numbers has them all, unless a clue in it hides its number."""
    hidden = p.clues.keys() - p.numbers.keys()
    return every_value(p, [line for line in lines(p) if len(line) == len(p.marks.values) and hidden.isdisjoint(line)])


@rule("No number is repeated in a row or a column.", "A number is repeated in a line")
def line_repeat(p: Puzzle) -> Constraints:
    return once_each(p, lines(p))


@rule("No number is repeated in a room.", "A number is repeated in a room")
def room_repeat(p: Puzzle) -> Constraints:
    return once_each(p, p.rooms)


@rule("Every blank cell is filled in.", "A cell is not filled in")
def all_filled(p: Puzzle) -> Constraints:
    return (Holds(p.marks.filled(cell), [cell]) for cell in p.grid.cells if cell not in p.clues)


LATIN_SQUARE = (line_repeat, replace(all_filled, lemmas=full_lines))
