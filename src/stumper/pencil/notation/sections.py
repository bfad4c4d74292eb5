"""The parts of a pzprv3 file. Each reads and writes one or two grids of tokens."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from stumper.core.errors import InputError
from stumper.pencil.genre import Genre
from stumper.pencil.grid import DOWN, RIGHT, Grid
from stumper.pencil.notation.codecs import label_cell, wall_places
from stumper.pencil.puzzle import Given, Puzzle, rooms_within, walls_between

T = TypeVar("T")
BLANK = -1
"""In place of a value: marked as empty."""


@dataclass
class Sheet:
    """A file being read."""

    lines: deque[tuple[int, list[str]]]
    version: str
    genre: Genre
    grid: Grid
    line: int
    given: Given = field(default_factory=lambda: {"clues": {}})
    marks: dict[int, int] = field(default_factory=dict)
    edges: dict[tuple[int, int], bool] = field(default_factory=dict)

    def table(self, places: Sequence[T], width: int, wanted: str) -> Iterator[tuple[T, str]]:
        for start in range(0, len(places), max(width, 1)):
            if not self.lines:
                raise self.error(f"the file ends before the rest of the {wanted}. Save it again.")
            self.line, tokens = self.lines.popleft()
            if len(tokens) != width:
                raise self.error(f"a row of the {wanted} needs {width} entries, and this has {len(tokens)}.")
            yield from zip(places[start : start + width], tokens, strict=True)

    def meaning(self, token: str, tokens: dict[str, T], wanted: str) -> T:
        if token not in tokens:
            some = ", ".join(list(tokens)[:6])
            raise self.error(f"{token[:20]!r} is not {wanted} in {self.genre.name}. Use one such as: {some}")
        return tokens[token]

    def error(self, cause: str) -> InputError:
        return InputError(f"the board, line {self.line}: {cause}")


class Section(Protocol):
    def read(self, sheet: Sheet) -> None: ...

    def write(self, p: Puzzle, on: int, off: int) -> list[str]: ...


def rows(places: Sequence[T], width: int, token: Callable[[T], str], height: int = 0) -> list[str]:
    if not width:
        return [""] * height
    return ["".join(f"{token(place)} " for place in places[at : at + width]) for at in range(0, len(places), width)]


class Rooms:
    """Rooms as a count and a grid of room numbers or, in newer files, as two grids of walls."""

    def read(self, sheet: Sheet) -> None:
        grid = sheet.grid
        counted = [len(tokens) for _, tokens in list(sheet.lines)[:2]] == [1, grid.width]
        if sheet.version == "pzprv3" or (counted and sheet.version == "pzprv3.1"):
            list(sheet.table([0], 1, "count of rooms"))
            labels = [label for _, label in sheet.table(grid.cells, grid.width, "rooms")]
            sheet.given["walls"] = walls_between(grid, labels)
            return
        sheet.given["walls"] = {
            pair: True
            for pairs, width in zip(wall_places(grid), (grid.width - 1, grid.width), strict=True)
            for pair, token in sheet.table(pairs, width, "walls")
            if sheet.meaning(token, {"0": False, "1": True}, "a wall")
        }

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        return [str(len(p.rooms)), *rows(p.grid.cells, p.grid.width, lambda cell: str(p.room_of[cell]))]


@dataclass(frozen=True)
class Cells:
    """A grid of clues, of answers, or of both. `tokens` spells the layer's values, where a file has its own way."""

    clues: bool = False
    marks: bool = False
    tokens: tuple[str, ...] = ()
    by_room: bool = False
    grey: str = ""
    """What comes before the clue in a grey cell."""

    def read(self, sheet: Sheet) -> None:
        grid, layer = sheet.grid, sheet.genre.marks
        answers: dict[str, int | None] = {".": None}
        if self.marks and layer:
            spelled = self.tokens or layer.values or [str(number + 1) for number in range(grid.width)]
            answers |= {token: value for value, token in enumerate(spelled)} | {"+": BLANK}
            if not self.clues:
                answers |= dict.fromkeys("-=c")  # A player's ticks, which say nothing about the answer.
        clues: dict[int, Any] = sheet.given["clues"]
        for cell, token in sheet.table(grid.cells, grid.width, "clues" if self.clues else "answers"):
            if self.grey and token.startswith(self.grey):
                sheet.given.setdefault("grey", {})[cell] = True
                token = token.removeprefix(self.grey) or "."
            if self.clues and token not in answers:
                clues[cell] = sheet.meaning(token, sheet.genre.clues.from_file, "a clue")
            elif (value := sheet.meaning(re.sub(r"\[[\d,]*]$", "", token) or ".", answers, "an answer")) is not None:
                sheet.marks[cell] = value
        for room in rooms_within(grid, sheet.given["walls"]) if self.by_room else ():
            if len(found := [clues.pop(cell) for cell in room if cell in clues]) > 1:
                raise sheet.error(f"the room at {grid.name(room[0])} has {len(found)} numbers. Leave one.")
            if found:
                clues[label_cell(grid, room)] = found[0]

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        def token(cell: int) -> str:
            tint = self.grey if p.grey >> cell & 1 else ""
            if self.clues and cell in p.clues:
                return tint + p.genre.clues.file(p.clues[cell])
            if self.marks and (value := p.marks.value(on & ~p.printed, cell)) is not None:
                return (self.tokens or p.marks.values)[value]
            return "+" if self.marks and (off & p.free) >> cell & p.marks.stack else tint or "."

        return rows(p.grid.cells, p.grid.width, token)


@dataclass(frozen=True)
class Lines:
    """The edge layer, as two grids: 1 is drawn and -1 is marked as empty."""

    def read(self, sheet: Sheet) -> None:
        assert sheet.genre.edges
        tokens = {"0": None, "1": True, "-1": False, "2": True}
        for places, width in _edge_places(sheet.grid, sheet.genre.edges.kind):
            for place, token in sheet.table(places, width, "lines"):
                if (drawn := sheet.meaning(token, tokens, "a line")) is not None:
                    sheet.edges[place] = drawn

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        def token(place: tuple[int, int]) -> str:
            fact = p.edges.fact(*place) or 0
            return "1" if on >> fact & 1 else "-1" if (off & p.free) >> fact & 1 else "0"

        grids = _edge_places(p.grid, p.edges.layer.kind)
        return [row for places, width in grids for row in rows(places, width, token, p.grid.height)]


def _edge_places(grid: Grid, kind: str) -> list[tuple[list[tuple[int, int]], int]]:
    if kind == "lattice":
        upright = [(corner, DOWN) for corner in grid.corners if grid.position(corner)[0] <= grid.height]
        level = [(corner, RIGHT) for corner in grid.corners if grid.position(corner)[1] <= grid.width]
        return [(upright, grid.width + 1), (level, grid.width)]
    beside, above = wall_places(grid)
    return [([(a, RIGHT) for a, _ in beside], grid.width - 1), ([(a, DOWN) for a, _ in above], grid.width)]


@dataclass(frozen=True)
class Jottings:
    """A grid for a player's private notes in cells, which are dropped. Older files may lack it."""

    blank: str = ""
    """The token for no note. Without one, the grid is left out."""
    since: str = "pzprv3"

    def read(self, sheet: Sheet) -> None:
        if sheet.lines and sheet.version >= self.since:
            list(sheet.table(sheet.grid.cells, sheet.grid.width, "notes"))

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        return rows(p.grid.cells, p.grid.width, lambda cell: self.blank) if self.blank else []


class EdgeJottings:
    """Two grids for a player's private notes on edges, which are dropped. Most files lack them."""

    def read(self, sheet: Sheet) -> None:
        for places, width in _edge_places(sheet.grid, "link") if sheet.lines else ():
            list(sheet.table(places, width, "notes"))

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        return []


CLUES, MARKS, CLUES_AND_MARKS = Cells(clues=True), Cells(marks=True), Cells(clues=True, marks=True)
ROOM_CLUES = Cells(clues=True, by_room=True)
