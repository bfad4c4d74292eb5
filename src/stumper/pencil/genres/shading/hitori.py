"""Hitori: shade out the repeats."""

from stumper.pencil.clues import UNKNOWN, Clues, decimal, plain
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import at_most
from stumper.pencil.genre import Genre, rule
from stumper.pencil.layers import SHADING_OVER_CLUES
from stumper.pencil.notation.codecs import BASE_36, Spaced
from stumper.pencil.notation.sections import CLUES, MARKS, EdgeJottings
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.rules.shading import shaded_apart, unshaded_connected


def base_36(value: int | str) -> str:
    if isinstance(value, str):
        return "%"
    return BASE_36[value] if value < 36 else f"-{BASE_36[value // 36]}{BASE_36[value % 36]}"


@rule("No number stands unshaded twice in a row or a column.", "A number is left twice in one line")
def no_repeat(p: Puzzle) -> Constraints:
    for line in (*p.grid.rows, *p.grid.columns):
        for number in {p.numbers[cell] for cell in line if cell in p.numbers}:
            yield Holds(at_most(1, [p.unshaded(cell) for cell in line if p.numbers.get(cell) == number]))


GENRE = Genre(
    name="hitori",
    title="Hitori",
    goal="Shade some cells.",
    rules=(shaded_apart, unshaded_connected, no_repeat),
    clues=Clues(values=[UNKNOWN, *range(1, 256)], url=base_36, file=decimal, look=plain, url_aliases={"@": UNKNOWN}),
    marks=SHADING_OVER_CLUES,
    url=(Spaced(".", "."),),
    file=(CLUES, MARKS, EdgeJottings()),
    brush="checkered",
    example="4/4/3434311242111123",
)
