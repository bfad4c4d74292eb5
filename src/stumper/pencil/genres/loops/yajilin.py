"""Yajilin: a loop through every cell that is not shaded."""

from stumper.pencil.clues import ARROWS, UNKNOWN, Look, Pointer, pointers
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.constraints.terms import FALSE, Parity, any_of, exactly, implies, not_all
from stumper.pencil.genre import Genre, rule
from stumper.pencil.grid import DIRECTIONS, LEFT, UP, mask_of, members
from stumper.pencil.layers import SHADING, EdgeLayer
from stumper.pencil.making.loops import bend_loop, loop, visited
from stumper.pencil.making.recipe import SIDES, Canvas, Dice, Recipe
from stumper.pencil.notation.codecs import Spaced
from stumper.pencil.notation.sections import CLUES, MARKS, Lines
from stumper.pencil.puzzle import Given, Puzzle
from stumper.pencil.rules.lines import SINGLE_LOOP
from stumper.pencil.rules.shading import shaded_apart


def look(clue: Pointer) -> Look:
    if clue.direction is None:
        return Look(str(clue.number), str(clue.number))
    return Look(f"{clue.number}{ARROWS[clue.direction]}", str(clue.number), arrow=clue.direction)


@rule("The loop passes through no shaded cell.", "The line passes through a shaded cell")
def loop_unshaded(p: Puzzle) -> Constraints:
    return (Holds(not_all([p.shaded(cell), p.edges.visits(cell)]), [cell]) for cell in p.grid.cells)


@rule("Every cell without a clue is shaded or on the loop.", "A cell is left neither shaded nor on the loop")
def all_used(p: Puzzle) -> Constraints:
    visits = {cell: p.edges.visits(cell) for cell in p.grid.cells if cell not in p.clues}
    for cell, on_loop in visits.items():
        yield Holds(any_of([p.shaded(cell), on_loop]), [cell])
    # Neighbours cannot both be shaded, which shows at once when a loop closes too soon.
    for a, b in p.grid.pairs:
        if a in visits and b in visits:
            yield Holds(any_of([visits[a], visits[b]]), [a, b])


@rule(
    "A number counts the shaded cells in its arrow's direction, as far as the side of the grid.",
    "An arrow points at too many shaded cells or too few",
)
def arrow_count(p: Puzzle) -> Constraints:
    for cell, (direction, number) in p.clues.items():
        if number != UNKNOWN and direction is not None:
            yield Holds(exactly(number, map(p.shaded, p.grid.ray(cell, direction))), [cell])
        elif number != UNKNOWN:
            yield Holds(FALSE, [cell])


@rule("Every shaded cell lies outside the loop.", "A shaded cell is inside the loop", when="o")
def shaded_outside(p: Puzzle) -> Constraints:
    for cell in p.grid.cells:
        crossed = (p.edges.at(other, UP) for other in p.grid.ray(cell, LEFT))
        yield Holds(implies(p.shaded(cell), Parity(crossed, odd=False)), [cell])


def evenness(canvas: Canvas, inside: int) -> int:
    """The loop should miss a quarter of the cells, in ones and twos."""
    grid = canvas.grid
    rest = grid.mask & ~visited(grid, inside)
    touching = (rest & rest >> 1).bit_count() + (rest & rest >> grid.stride).bit_count()
    return -abs(4 * rest.bit_count() - len(grid.cells)) // 4 - touching


def arrows(canvas: Canvas, inside: int, dice: Dice) -> Given:
    grid, shaded = canvas.grid, 0
    rest = sorted(members(grid.mask & ~visited(grid, inside)), key=dice.__getitem__)
    for cell in rest:
        if dice[cell] < 0.9 * SIDES and not grid.grown(1 << cell) & shaded:
            shaded |= 1 << cell
    clues = {}
    for cell in (each for each in rest if not shaded >> each & 1):
        rays = {way: mask_of(ray) for way in DIRECTIONS if len(ray := grid.ray(cell, way)) > 1}
        # An arrow that sees more shaded cells says more, so it is likelier.
        ways = [way for way, ray in rays.items() for _ in range(1 + (ray & shaded).bit_count() ** 2)]
        way = ways[dice[cell] % len(ways)]
        clues[cell] = Pointer(way, (rays[way] & shaded).bit_count())
    return {"clues": clues}


GENRE = Genre(
    name="yajilin",
    title="Yajilin",
    goal="Shade some cells, and draw a loop that moves between the centres of cells that share a side. "
    "A clue cell is neither shaded nor on the loop.",
    rules=(*SINGLE_LOOP, shaded_apart, loop_unshaded, all_used, arrow_count, shaded_outside),
    clues=pointers(look, "2^, 2v, 2< and 2> point up, down, left and right, and ? is a number that is not given"),
    marks=SHADING,
    edges=EdgeLayer("line", "link", loop=True, on_clues=False),
    url=(Spaced("a", "z"),),
    file=(CLUES, MARKS, Lines()),
    flags={"o": "o", "b": ""},
    brush="checkered",
    recipe=Recipe(start=loop, merit=evenness, sweeps=50, change=bend_loop, given=arrows),
    example="4/4/30a20e21g",
)
