"""A puzzle: a genre, a grid and its clues. It never changes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

from stumper.core.errors import InputError
from stumper.pencil.constraints.kinds import Check, Constraint, Constraints, Fault, Faults
from stumper.pencil.genre import Genre, Rule, rule
from stumper.pencil.grid import Grid, grid_of, mask_of, members
from stumper.pencil.layers import Edges, Marks

Given = dict[str, dict[Any, Any]]
"""Clue layers by name: `clues` and `grey` by cell, and `walls` by pair of cells, the lower first."""


class Puzzle:
    marks: Marks
    edges: Edges
    """With `marks`, set only where the genre has such a layer."""

    def __init__(self, genre: Genre, grid: Grid, given: Given, flags: str = "") -> None:
        self.genre, self.grid, self.flags = genre, grid, flags
        self.given = {name: dict(sorted(layer.items())) for name, layer in given.items() if layer}
        self.clues: dict[int, Any] = self.given.get("clues", {})
        self.walls = self.given.get("walls", {}).keys()
        self.grey = mask_of(self.given.get("grey", ()))
        self.clued = mask_of(self.clues)
        if objection := genre.objection(self):
            raise InputError(objection)
        self.facts = self.barred = self.printed = 0
        """Every fact; those that clues make false; those that clues make true."""
        if genre.marks:
            self.marks = marks = Marks(genre.marks, grid, self.clued)
            if genre.marks.glyph == "number":
                self.printed = mask_of(marks.fact(cell, number - 1) for cell, number in self.numbers.items())
                marks.barred &= ~self.printed
            self.facts, self.barred = marks.all, marks.barred
        if genre.edges:
            self.edges = Edges(genre.edges, grid, self.clued, self.marks.end if genre.marks else grid.size)
            self.facts |= self.edges.all
            self.barred |= self.edges.barred
        self.free = self.facts & ~self.barred & ~self.printed

    @classmethod
    def build(
        cls,
        genre: Genre,
        width: int,
        height: int,
        clues: Mapping[tuple[int, int], Any] | None = None,
        *,
        rooms: Sequence[Sequence[Hashable]] = (),
        grey: Iterable[tuple[int, int]] = (),
        flags: str = "",
    ) -> "Puzzle":
        """A puzzle from clues by (row, column), counted from 1. `rooms` has a label for each cell, row by row."""
        grid = grid_of(width, height)

        def cell(position: tuple[int, int]) -> int:
            if (found := grid.at(*position)) is None:
                raise InputError(f"{position} is not on a board of {width} × {height}.")
            return found

        for position, value in (clues or {}).items():
            if value not in genre.clues.values:
                raise InputError(f"{position}: {value!r} is not a clue of {genre.name}.")
        given: Given = {
            "clues": {cell(position): value for position, value in (clues or {}).items()},
            "walls": walls_between(grid, [label for row in rooms for label in row]) if rooms else {},
            "grey": dict.fromkeys(map(cell, grey), True),
        }
        return cls(genre, grid, given, flags)

    def with_clues(self, clues: Mapping[int, Any]) -> "Puzzle":
        return Puzzle(self.genre, self.grid, {**self.given, "clues": dict(clues)}, self.flags)

    @cached_property
    def numbers(self) -> dict[int, int]:
        """The clues that are plain numbers."""
        return {cell: clue for cell, clue in self.clues.items() if isinstance(clue, int)}

    @cached_property
    def rooms(self) -> list[list[int]]:
        return self.genre.boxes(self) if self.genre.boxes else rooms_within(self.grid, self.walls)

    @cached_property
    def room_of(self) -> dict[int, int]:
        return {cell: index for index, room in enumerate(self.rooms) for cell in room}

    def shaded(self, cell: int) -> int:
        return self.marks.has(cell)

    def unshaded(self, cell: int) -> int:
        return -self.marks.has(cell)

    @cached_property
    def rules(self) -> list[Rule]:
        return [each for each in self.genre.rules if each.applies(self.flags)]

    @cached_property
    def constraints(self) -> list[tuple[Rule, Constraint]]:
        return [(each, made) for each in (*self.rules, off_clues, not_empty) for made in each.expand(self)]

    def cells_of(self, places: int) -> int:
        """The cells in a mask of places, with the cell of each fact of the cell layer."""
        size = self.grid.size
        cells = places
        for start in range(size, self.marks.end if self.genre.marks else 0, size):
            cells |= places >> start
        return cells & self.grid.mask


@rule("Clue cells stay as they are.", "An answer covers a clue")
def off_clues(p: Puzzle) -> Constraints:
    # No move can do this, but a file can.
    def find(on: int, off: int, near: int) -> Faults:
        if covered := on & p.barred:
            yield Fault(covered, covered)

    yield Check(find, p.barred)


@rule("An empty board is not a solution.", "The board is empty")
def not_empty(p: Puzzle) -> Constraints:
    def find(on: int, off: int, near: int) -> Faults:
        if not on and not p.facts & ~off:
            yield Fault(0, 0, p.facts)

    yield Check(find)


def walls_between(grid: Grid, labels: Sequence[Hashable]) -> dict[tuple[int, int], bool]:
    label = dict(zip(grid.cells, labels, strict=True))
    return {(a, b): True for a, b in grid.pairs if label[a] != label[b]}


def rooms_within(grid: Grid, walls: Iterable[tuple[int, int]]) -> list[list[int]]:
    """The rooms, in the order of their first cells."""
    joined = set(grid.pairs).difference(walls)
    right, down = (mask_of(a for a, b in joined if b - a == step) for step in (1, grid.stride))
    return [list(members(room)) for room in grid.parts(grid.mask, right, down)]
