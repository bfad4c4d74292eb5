"""Akari: bulbs that light every cell and not each other."""

from itertools import groupby

from stumper.pencil.clues import numbers, on_block
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import Term, any_of, at_most, exactly
from stumper.pencil.genre import Genre, rule
from stumper.pencil.layers import CellLayer
from stumper.pencil.notation.codecs import Fused
from stumper.pencil.notation.sections import Cells, Jottings
from stumper.pencil.puzzle import Puzzle


def corridors(p: Puzzle) -> list[list[int]]:
    lines = (*p.grid.rows, *p.grid.columns)
    return [list(run) for line in lines for blocked, run in groupby(line, p.clues.__contains__) if not blocked]


@rule("A bulb lights its row and column as far as a block. No bulb lights another.", "Two bulbs light each other")
def bulbs_apart(p: Puzzle) -> Constraints:
    return (Holds(at_most(1, map(p.marks.has, corridor))) for corridor in corridors(p))


@rule("A number says how many bulbs share a side with its block.", "A block has too many bulbs or too few")
def bulb_count(p: Puzzle) -> Constraints:
    for cell, number in p.numbers.items():
        yield Holds(exactly(number, map(p.marks.has, p.grid.neighbours[cell])), [cell])


@rule("Every white cell is lit.", "A cell is not lit")
def all_lit(p: Puzzle) -> Constraints:
    sources: dict[int, list[Term]] = {}
    for corridor in corridors(p):
        lit = any_of(map(p.marks.has, corridor))
        for cell in corridor:
            sources.setdefault(cell, []).append(lit)
    return (Holds(any_of(either), [cell]) for cell, either in sources.items())


GENRE = Genre(
    name="lightup",
    title="Akari",
    goal="Put bulbs in some white cells.",
    rules=(bulbs_apart, bulb_count, all_lit),
    clues=numbers(0, 4, on_block, "[2] is a block with a number, and [] is one without"),
    marks=CellLayer("bulb", "bulb", ("*",), "* is a bulb"),
    url=(Fused(),),
    file=(Cells(clues=True, marks=True, tokens=("#",)), Jottings()),
    url_name="akari",
    brush="single",
    example="4/4/lch30.h",
)
