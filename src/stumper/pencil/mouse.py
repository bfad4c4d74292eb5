"""Replays Pencil Puzzle Bench's notation, such as `mouse,left,3,5` and `key,7`, as puzz.link's player would.

Its coordinates are x and y in half cells from the top left corner. Unlike our own moves, clicks toggle.
"""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from math import floor

from stumper.pencil.grid import DOWN, RIGHT, mask_of
from stumper.pencil.moves import Refusal
from stumper.pencil.puzzle import Puzzle

NOTATION = re.compile(r"(mouse|key|cursor|playmode|editmode|ansclear|subclear|newboard|setconfig)(,|$)")
_BUTTON = re.compile(r"(left|right)(?:x([0-9]{1,2}))?")
MAX_POINTS, MAX_COORDINATE = 2000, 250
Point = tuple[float, float]
Points = tuple[Point, ...]


def _snap(point: Point, margin: float) -> tuple[int, int]:
    """The nearest position, where an even number is a grid line and takes `margin` of the cell on each side."""
    x, y = point
    low, high = 2 * margin, 2 - 2 * margin
    return floor(x / 2) * 2 + (x % 2 >= low) + (x % 2 >= high), floor(y / 2) * 2 + (y % 2 >= low) + (y % 2 >= high)


@lru_cache(maxsize=8192)
def _trail(points: Points, margin: float) -> list[tuple[int, int]]:
    """The positions that a drag passes."""
    trail = [_snap(points[0], margin)]
    for (x, y), end in pairwise(points):
        if x % 1 == y % 1 == 0 and (end[0] - x, end[1] - y) in ((2, 0), (0, 2), (-2, 0), (0, -2)):
            # The usual drag, of one cell, needs no sampling.
            for point in (((x + end[0]) / 2, (y + end[1]) / 2), end):
                if (position := _snap(point, margin)) != trail[-1]:
                    trail.append(position)
            continue
        steps = int(2 * (abs(end[0] - x) + abs(end[1] - y)) + 0.9) or 1
        across, down = (end[0] - x) / steps, (end[1] - y) / steps
        for step in range(1, steps + 1):
            x, y = end if step == steps else (x + across, y + down)
            if (position := _snap((x, y), margin)) != trail[-1]:
                trail.append(position)
    return trail


@lru_cache(maxsize=8192)
def _points(fields: tuple[str, ...]) -> Points:
    try:
        numbers = [float(field) for field in fields]
    except ValueError:
        numbers = []
    if not 0 < len(numbers) <= 2 * MAX_POINTS or len(numbers) % 2 or not all(abs(n) <= MAX_COORDINATE for n in numbers):
        raise Refusal(f"it needs pairs of coordinates up to {MAX_COORDINATE}, as in mouse,left,3,5")
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


@dataclass(slots=True)
class Mouse:
    """One move's work on a copy of the board's state."""

    p: Puzzle
    on: int
    off: int
    cursor: tuple[int, bool, int]
    """The selected cell, whether a corner of it is selected for notes, and the cell last typed in."""

    def run(self, command: str) -> None:
        name, *fields = command.split(",")
        if name == "mouse" and fields and (button := _BUTTON.fullmatch(fields[0])):
            for _ in range(int(button[2] or 1)):
                self._press(button[1] == "left", _points(tuple(fields[1:])))
        elif name == "key":
            for key in fields:
                self._type(key)
        elif name == "cursor":
            self.cursor = (self._cell(_snap(_points(tuple(fields))[0], 0)), *self.cursor[1:])
        elif command == "ansclear":
            self.on, self.off = self.p.printed, 0
        elif command == "subclear":
            self.off = 0
        elif command not in ("playmode", "playmode,auto"):
            raise Refusal("only left and right clicks, drags and keys are replayed, and nothing may edit the puzzle")

    def _press(self, left: bool, points: Points) -> None:
        marks, edges = self.p.genre.marks, self.p.genre.edges
        if edges and edges.kind == "border":
            if not left or all(each % 2 for each in _snap(points[0], 0.25)):
                self._draw(self._crossed(points), note=True)
            else:
                self._draw(self._traced(points))
        elif edges:
            before = self.on, self.off
            if left:
                self._draw(self._traced(points) if edges.kind == "lattice" else self._crossed(points))
                if before == (self.on, self.off) and not marks:
                    self._cross_out(points[-1:])
                elif before == (self.on, self.off) and _snap(points[0], 0) == _snap(points[-1], 0):
                    self._paint(left, points[-1:])
            elif not marks or self._edge(*_snap(points[0], 0.22)):
                self._cross_out(points[:1] if marks else points)
            else:
                self._paint(left, points)
        elif marks and marks.glyph == "number":
            self._select(left, points[0])
        elif marks and marks.glyph == "triangle" and left:
            self._triangle(points)
        else:
            self._paint(left, points)

    def _cell(self, position: tuple[int, int]) -> int:
        return self.p.grid.at((position[1] + 1) // 2, (position[0] + 1) // 2) or 0

    def _edge(self, x: int, y: int) -> int:
        """The bit of the edge at a position, or 0."""
        grid, lattice = self.p.grid, self.p.edges.layer.kind == "lattice"
        if (x + y) % 2 == 0 or not (0 <= x <= 2 * grid.width and 0 <= y <= 2 * grid.height):
            return 0
        node = grid.cell(y // 2 + 1, x // 2 + 1) if lattice else grid.cell((y + 1) // 2, (x + 1) // 2)
        fact = self.p.edges.fact(node, RIGHT if x % 2 == lattice else DOWN)
        return 1 << fact if fact else 0

    def _crossed(self, points: Points) -> list[int]:
        steps = pairwise(_trail(points, 0))
        return [self._edge((x + u) // 2, (y + v) // 2) for (x, y), (u, v) in steps if abs(x - u) + abs(y - v) == 2]

    def _traced(self, points: Points) -> list[int]:
        steps = pairwise(_trail(points, 0.35))
        return [
            self._edge(x, y) or self._edge(u, v)
            for (x, y), (u, v) in steps
            if abs(x - u) + abs(y - v) == 1 and (u if x == u else v) % 2 == 0
        ]

    def _draw(self, edges: list[int], note: bool = False) -> None:
        p, edges = self.p, [edge for edge in edges if edge]
        if not edges:
            return
        drawn = mask_of(edge.bit_length() - 1 for edge in edges)
        if note:
            self.off = self.off & ~drawn if edges[0] & self.off else self.off | drawn & ~self.on
        elif edges[0] & self.on:
            self.on &= ~drawn
        else:
            shaded = self.on & p.grid.mask
            drawn &= ~(p.barred | p.edges.boundary(shaded) | p.edges.inside(shaded)) if shaded else ~p.barred
            self.on, self.off = self.on | drawn, self.off & ~drawn

    def _cross_out(self, points: Points) -> None:
        if edges := [edge for position in _trail(points, 0.22) if (edge := self._edge(*position))]:
            crossed = mask_of(edge.bit_length() - 1 for edge in edges)
            self.on, self.off = self.on & ~crossed, self.off & ~crossed if edges[0] & self.off else self.off | crossed

    def _set(self, cell: int, value: int | None, note: bool = False) -> None:
        stack, chosen = self.p.marks.stack << cell, 0 if value is None else 1 << self.p.marks.fact(cell, value)
        self.on = self.on & ~stack | chosen
        self.off = self.off & ~stack | (stack & ~chosen if chosen or note else 0)

    def _noted(self, cell: int) -> bool:
        return self.off >> cell & self.p.marks.stack == self.p.marks.stack

    def _paint(self, left: bool, points: Points) -> None:
        p, brush = self.p, self.p.genre.brush
        if not (cells := [cell for position in _trail(points, 0) if (cell := self._cell(position))]):
            return
        first = cells[0]
        was_shaded = self.on >> first & 1
        shading, noting = left and not was_shaded, not left and not self._noted(first)
        if brush == "rooms" and shading and mask_of(p.rooms[p.room_of[first]]) & p.clued:
            shading, noting = False, not self._noted(first)
        for cell in cells[: {"single": 1, "domino": 2}.get(brush) if shading else None]:
            group = p.rooms[p.room_of[cell]] if brush == "rooms" else [cell]
            taken = p.barred | (p.edges.touched(self.on) if p.genre.edges else 0)
            if shading and mask_of(group) & taken:
                continue
            if brush == "checkered" and shading and sum(p.grid.position(cell) + p.grid.position(first)) % 2:
                continue
            if brush == "checkered" and not left and not was_shaded and self.on >> cell & 1:
                continue
            for each in group:
                self._set(each, 0 if shading else None, noting)

    def _triangle(self, points: Points) -> None:
        p, (x, y) = self.p, points[0]
        if len(_trail(points, 0)) > 1:
            raise Refusal("a drag that lays several triangles is not replayed, so click each cell")
        cell = self._cell(_snap(points[0], 0))
        if not cell or cell in p.clues:
            return

        def walled(other: int, side: str) -> bool:
            held = p.marks.value(self.on, other) if other in p.grid.inside else None
            return other not in p.grid.inside or other in p.clues or (held is not None and side in p.marks.values[held])

        # The player fits a triangle into a black corner by itself, wherever the click falls.
        sides = "".join(
            side for side, facing, step in zip("NSWE", "SNEW", p.grid.steps, strict=True) if walled(cell + step, facing)
        )
        corner = sides if len(sides) > 1 else "NS"[y % 2 > 1] + "WE"[x % 2 > 1]
        value = p.marks.values.index(corner) if corner in p.marks.values else None
        if self._noted(cell):
            self._set(cell, None)
        else:
            self._set(cell, None if value == p.marks.value(self.on, cell) else value, note=True)

    def _number(self, cell: int) -> int:
        value = self.p.marks.value(self.on, cell)
        return 0 if value is None else value + 1

    def _select(self, left: bool, point: Point) -> None:
        if not (cell := self._cell(_snap(point, 0))):
            return
        selected, noting, typed = self.cursor
        in_corner = all(int(each % 2 * 1.5) != 1 for each in point)
        number = self._number(cell)
        if (cell != selected or in_corner != noting) and not number and cell not in self.p.clues:
            noting = in_corner
        elif cell != selected:
            noting = False
        elif not noting and cell not in self.p.clues:
            number = (number + (1 if left else -1)) % (len(self.p.marks.values) + 1)
            self._set(cell, number - 1 if number else None)
        self.cursor = cell, noting, typed

    def _type(self, key: str) -> None:
        p, (cell, noting, typed) = self.p, self.cursor
        if not (p.genre.marks and p.genre.marks.glyph == "number"):
            return
        if step := dict(zip(("up", "down", "left", "right"), p.grid.steps, strict=True)).get(key):
            self.cursor = cell + step if cell + step in p.grid.inside else cell, noting, typed
        elif cell and not noting and cell not in p.clues:
            number, top = self._number(cell), len(p.marks.values)
            if len(key) == 1 and key in "0123456789":
                number = 10 * number + int(key) if typed == cell and 10 * number + int(key) <= top else int(key)
                if not 1 <= number <= top:
                    return
            elif key in ("BS", "-", " "):
                number = number // 10 if key == "BS" else 0
            else:
                return
            self._set(cell, number - 1 if number else None)
            self.cursor = cell, noting, cell
