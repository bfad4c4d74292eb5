"""Heyawake: shade so that no open stretch crosses two walls."""

from stumper.pencil.clues import in_corner, numbers
from stumper.pencil.genre import Genre
from stumper.pencil.grid import Grid, members
from stumper.pencil.layers import SHADING_OVER_CLUES
from stumper.pencil.making.recipe import Canvas, Dice, Recipe
from stumper.pencil.making.shadings import is_scatter, rescatter, scatter
from stumper.pencil.making.tilings import rectangle, retile, tile, walls
from stumper.pencil.notation.codecs import Spaced, Walls
from stumper.pencil.notation.sections import MARKS, ROOM_CLUES, EdgeJottings, Rooms
from stumper.pencil.puzzle import Given
from stumper.pencil.rules.rooms import room_count, short_runs
from stumper.pencil.rules.shading import shaded_apart, unshaded_connected

Plan = tuple[int, list[int]]
"""The shaded cells, and the rooms."""


def room(canvas: Canvas, cell: int, free: int) -> int | None:
    tall, wide = (canvas.rng.choice((1, 2, 2, 3, 3, 3, 4, 5)) for _ in range(2))
    # Small rooms fit anywhere, and would crowd out the rest.
    small = canvas.difficulty == "easy" or not canvas.rng.bits(1)
    fits = 3 < tall * wide <= len(canvas.grid.cells) // 4 or (tall * wide in (2, 3) and small)
    return rectangle(canvas.grid, cell, tall, wide) if fits else None


def long_runs(grid: Grid, shaded: int, joins: tuple[int, int]) -> int:
    """The cells at which an unshaded run crosses a second wall."""
    white, found = grid.mask & ~shaded, 0
    for step, joined in zip((1, grid.stride), joins, strict=True):
        onward = white & white >> step
        run = (onward & ~joined) << step
        while (longer := run | (run & onward & joined) << step) != run:
            run = longer
        found |= run & onward & ~joined
    return found


def shade(canvas: Canvas, shaded: int, rooms: list[int], cells: int) -> Plan | None:
    """Shift the shading near these cells until no run is too long."""
    grid = canvas.grid
    joins = sum(each & each >> 1 for each in rooms), sum(each & each >> grid.stride for each in rooms)
    faults = long_runs(grid, shaded, joins)
    for _ in range(40 * cells.bit_count()):
        if not faults:
            return shaded, rooms
        cell = 1 << canvas.near(canvas.near(canvas.pick(faults)))
        moved = shaded & ~grid.grown(cell) | cell & ~shaded
        after = long_runs(grid, moved, joins)
        if not canvas.rng.bits(max(0, 3 * (after.bit_count() - faults.bit_count()))) and is_scatter(grid, moved):
            shaded, faults = moved, after
    return None


def planted(canvas: Canvas) -> Plan:
    while not (plan := shade(canvas, scatter(canvas), tile(canvas, room), canvas.grid.mask)):
        pass
    return scatter(canvas, plan[0]), plan[1]


def changed(canvas: Canvas, plan: Plan, cell: int) -> Plan | None:
    shaded, rooms = plan
    rooms = retile(room)(canvas, rooms, cell) if canvas.rng.bits(1) else rooms
    found = shade(canvas, rescatter(canvas, shaded, cell), rooms, canvas.grid.grown(1 << cell))
    return found and (scatter(canvas, found[0]), rooms)


def counts(canvas: Canvas, plan: Plan, dice: Dice) -> Given:
    shaded, rooms = plan
    clues = {next(members(each)): (each & shaded).bit_count() for each in rooms}
    return {"walls": walls(canvas.grid, rooms), "clues": clues}


GENRE = Genre(
    name="heyawake",
    title="Heyawake",
    goal="Shade some cells. A cell with a number may be shaded too.",
    rules=(shaded_apart, unshaded_connected, room_count, short_runs),
    clues=numbers(0, look=in_corner),
    marks=SHADING_OVER_CLUES,
    url=(Walls(), Spaced(by_room=True)),
    file=(Rooms(), ROOM_CLUES, MARKS, EdgeJottings()),
    brush="checkered",
    recipe=Recipe(
        start=planted,
        change=changed,
        given=counts,
        thinned_by=(room_count,),
        density=0.11,
    ),
    example="4/4/mr8u3oh1i00g",
)
