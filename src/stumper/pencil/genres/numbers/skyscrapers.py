"""Skyscrapers: a Latin square of heights, seen from outside."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from stumper.pencil.clues import UNKNOWN, numbers
from stumper.pencil.constraints.sums import Tally
from stumper.pencil.genre import Genre
from stumper.pencil.grid import DIRECTIONS
from stumper.pencil.layers import DIGITS
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.making.squares import Numbers, few, latin
from stumper.pencil.notation.codecs import Omissible, Spaced
from stumper.pencil.notation.sections import Cells
from stumper.pencil.puzzle import Given, Puzzle
from stumper.pencil.rules.numbers import LATIN_SQUARE, beside_answers, known_numbers, tallied, too_long_to_tally

VIEWS = replace(known_numbers(1, 100), on="outside", sides=tuple(DIRECTIONS))
View = tuple[int, int]
"""The tallest building so far, and how many more are to be seen."""


def past(view: View, value: int) -> View | None:
    tallest, left = view
    return view if value < tallest else (value + 1, left - 1) if left else None


@tallied(
    "A number in a cell is the height of a building. A clue outside counts the buildings that it sees along its row "
    "or column, where a building hides all the lower ones behind it.",
    "A clue sees too many buildings or too few",
)
def buildings_seen(p: Puzzle) -> Iterator[Tally[View]]:
    for place, count in p.layer("views").items():
        cells = [cell for cell in p.grid.facing(place) if p.clues.get(cell) != UNKNOWN]
        yield Tally(p, cells, (0, count), past, lambda view: not view[1])


def views(canvas: Canvas, heights: Numbers, dice: Dice) -> Given:
    grid = canvas.grid
    skylines = {place: accumulate((heights[cell] for cell in grid.facing(place)), max) for place in VIEWS.places(grid)}
    return {"views": {place: len(set(each)) for place, each in skylines.items()}, "clues": few(heights, dice, 0.1)}


GENRE = Genre(
    name="skyscrapers",
    title="Skyscrapers",
    goal="Fill the grid with the numbers from 1 to the length of its longer side.",
    rules=(*LATIN_SQUARE, buildings_seen),
    clues=beside_answers(numbers(1, 100, legend="? is a building that no clue counts, and that hides nothing")),
    layers={"views": VIEWS},
    marks=DIGITS,
    objection=too_long_to_tally,
    url=(Spaced(layer="views"), Omissible(Spaced())),
    file=(Cells(clues=True, marks=True, empty="-1", outside="views"),),
    recipe=Recipe(
        start=latin,
        given=views,
        thinned_by=(buildings_seen,),
        thins=("views", "clues"),
        density=0.4,
        squares=(4, 5, 6, 7, 8),
        smallest=4,
        side=6,
    ),
    example="4/4/k234h2j4",
)
