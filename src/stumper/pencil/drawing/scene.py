"""A board as plain shapes, measured in cells, which SVG and PNG both draw."""

from collections.abc import Iterable, Iterator
from math import cos, pi, sin
from typing import NamedTuple

from stumper.pencil.clues import Look
from stumper.pencil.grid import members
from stumper.pencil.notation.text import walls_of
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.report import Violation

INK, PAPER, RULING, SHADE, GREY = "#16161a", "#ffffff", "#a4a6ad", "#555a66", "#d4d5d9"
PEN, ALARM, ALARM_WASH = "#1f5fae", "#cf2a27", "#fbd0cb"
HEADINGS = ((0, -1), (0, 1), (-1, 0), (1, 0))
Point = tuple[float, float]


class Polygon(NamedTuple):
    points: list[Point]
    fill: str


class Stroke(NamedTuple):
    start: Point
    end: Point
    colour: str
    width: float


class Disc(NamedTuple):
    centre: Point
    radius: float
    fill: str


class Text(NamedTuple):
    centre: Point
    text: str
    size: float
    colour: str


Shape = Polygon | Stroke | Disc | Text


class Scene(NamedTuple):
    width: float
    height: float
    margin: float
    title: str
    shapes: list[Shape]


def scene_of(p: Puzzle, on: int, off: int, highlight: Iterable[Violation], labels: bool) -> Scene:
    grid, faults = p.grid, list(highlight)
    lit = {grid.cell(*cell) for fault in faults for cell in fault.cells}
    lit_edges = {(grid.cell(*a), grid.cell(*b)) for fault in faults for a, b in fault.edges}
    shapes: list[Shape] = [
        Polygon(_square(_centre(p, cell)), ALARM_WASH if cell in lit else GREY)
        for cell in grid.cells
        if cell in lit or p.grey >> cell & 1
    ]
    for cell in grid.cells if p.genre.marks else ():
        shapes += _mark(p, on, off, cell, cell in lit)
    shapes += _paper(p)
    shapes += _edges(p, on, off, lit_edges) if p.genre.edges else []
    for cell, clue in p.clues.items():
        shapes += _clue(_centre(p, cell), p.genre.clues.look(clue), bool(on >> cell & 1), cell in lit)
    if labels:
        dots = p.genre.paper == "dots"
        shapes += [Text((n + 0.5 * (not dots), -0.42), str(n + 1), 0.32, SHADE) for n in range(grid.width + dots)]
        shapes += [Text((-0.42, n + 0.5 * (not dots)), str(n + 1), 0.32, SHADE) for n in range(grid.height + dots)]
    margin = 0.8 if labels else 0.35
    return Scene(grid.width + 2 * margin, grid.height + 2 * margin, margin, p.genre.title, shapes)


def _centre(p: Puzzle, cell: int, inset: float = 0.5) -> Point:
    row, column = p.grid.position(cell)
    return column - inset, row - inset


def _square(centre: Point) -> list[Point]:
    """Its corners in the order SW, SE, NE, NW."""
    x, y = centre
    return [(x - 0.5, y + 0.5), (x + 0.5, y + 0.5), (x + 0.5, y - 0.5), (x - 0.5, y - 0.5)]


def _side(p: Puzzle, a: int, b: int) -> tuple[Point, Point]:
    return _centre(p, b, 1), _centre(p, b + (p.grid.stride if b - a == 1 else 1), 1)


def _paper(p: Puzzle) -> Iterator[Shape]:
    grid, style = p.grid, p.genre.paper
    if style == "dots":
        yield from (Disc(_centre(p, corner, 1), 0.07, INK) for corner in grid.corners)
        return
    for a, b in grid.pairs:
        (x, y), (u, v) = (_centre(p, a), _centre(p, b)) if style == "crossings" else _side(p, a, b)
        for start, end in ((0.07, 0.26), (0.41, 0.59), (0.74, 0.93)) if style != "solid" else ((0, 1),):
            yield Stroke(
                (x + (u - x) * start, y + (v - y) * start), (x + (u - x) * end, y + (v - y) * end), RULING, 0.025
            )
    if style != "crossings":
        yield from (Stroke(*_side(p, *wall), INK, 0.075) for wall in sorted(walls_of(p)))
        frame = [(0, 0), (grid.width, 0), (grid.width, grid.height), (0, grid.height)]
        yield from (Stroke(frame[index - 1], frame[index], INK, 0.09) for index in range(4))


def _mark(p: Puzzle, on: int, off: int, cell: int, lit: bool) -> Iterator[Shape]:
    value, glyph, centre = p.marks.value(on & ~p.printed, cell), p.marks.layer.glyph, _centre(p, cell)
    if value is None:
        if (off & p.free) >> cell & p.marks.stack:
            yield Disc((centre[0] + 0.33, centre[1] + 0.33) if cell in p.clues else centre, 0.07, PEN)
    elif glyph == "number":
        yield Text(centre, p.marks.values[value], 0.62, ALARM if lit else PEN)
    elif glyph == "bulb":
        yield from (Disc(centre, 0.33, ALARM if lit else INK), Disc(centre, 0.28, "#ffd75e"))
    else:
        corners = _square(centre)
        kept = corners if glyph == "shade" else [corners[(value + turn) % 4] for turn in (-1, 0, 1)]
        yield Polygon(kept, ALARM if lit else SHADE)


def _edges(p: Puzzle, on: int, off: int, lit: set[tuple[int, int]]) -> Iterator[Shape]:
    kind = p.edges.layer.kind
    inset = 1 if kind == "lattice" else 0.5
    for fact in members((on | off & p.free) & p.edges.all):
        a, b = p.edges.ends(fact)
        start, end = _side(p, a, b) if kind == "border" else (_centre(p, a, inset), _centre(p, b, inset))
        colour, x, y = ALARM if (a, b) in lit else PEN, (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
        if on >> fact & 1:
            yield Stroke(start, end, colour, 0.11)
        else:
            yield from (Stroke((x - 0.09, y - tilt), (x + 0.09, y + tilt), colour, 0.035) for tilt in (0.09, -0.09))


def _clue(centre: Point, look: Look, shaded: bool, lit: bool) -> Iterator[Shape]:
    (x, y), size, words = centre, 0.62, look.text.split()
    ink = PAPER if shaded or look.badge == "block" else INK
    if look.badge == "block":
        yield Polygon(_square(centre), ALARM if lit else INK)
    elif look.badge in ("circle", "disc", "ring"):
        radius, size = 0.27 if look.badge == "ring" else 0.38, 0.5
        yield from (Disc(centre, radius, INK), Disc(centre, radius - 0.045, INK if look.badge == "disc" else PAPER))
    elif look.badge == "triangle":
        for radius, fill in ((0.36, INK), (0.27, PAPER)):
            turns = (2 * pi * third / 3 for third in range(3))
            yield Polygon([(x + radius * sin(turn), y + 0.07 - radius * cos(turn)) for turn in turns], fill)
    elif look.badge == "corner":
        x, y, size = x - 0.22 + 0.09 * (len(look.text) - 1), y - 0.2, 0.42
    if look.dot is not None:
        yield Disc((x + 0.38 * HEADINGS[look.dot][0], y + 0.38 * HEADINGS[look.dot][1]), 0.11, INK)
    if look.arrow is not None:
        dx, dy = HEADINGS[look.arrow]
        u, v = (x + 0.3 * abs(dy), y - 0.3 * abs(dx)) if words else centre
        yield Stroke((u - 0.3 * dx, v - 0.3 * dy), (u + 0.2 * dx, v + 0.2 * dy), ink, 0.045)
        barbs = [(u + 0.12 * dx + side * dy, v + 0.12 * dy + side * dx) for side in (0.11, -0.11)]
        yield Polygon([(u + 0.36 * dx, v + 0.36 * dy), *barbs], ink)
        x, y, size = x - 0.1 * abs(dy), y + 0.1 * abs(dx), 0.54
    for index, word in enumerate(words):
        turn, spread = 2 * pi * index / len(words) - pi / 4 * (len(words) != 3), 0.26 * (len(words) > 1)
        fitted = min(size if len(words) == 1 else 0.42, 2.2 * size / (len(word) + 0.5))
        yield Text((x + spread * sin(turn), y - spread * cos(turn)), word, fitted, ink)
