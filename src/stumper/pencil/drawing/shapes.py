"""The plain shapes that every picture is made of. Lengths are in cells, with x to the right and y down."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

INK, PAPER, RULING, SHADE, GREY = "#16161a", "#ffffff", "#a4a6ad", "#555a66", "#d4d5d9"
PEN, ALARM, ALARM_WASH = "#1f5fae", "#cf2a27", "#fbd0cb"
ICE, WATER, LEAF, GRASS, GOLD = "#cdeefa", "#a9cdf5", "#2e8b4a", "#bfe6bb", "#ffd75e"
HEADINGS = ((0, -1), (0, 1), (-1, 0), (1, 0))
"""A step in each direction."""
Point = tuple[float, float]
CENTRE: Point = (0, 0)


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


def square(centre: Point = CENTRE, half: float = 0.5) -> list[Point]:
    """Its corners in the order SW, SE, NE, NW."""
    x, y = centre
    return [(x - half, y + half), (x + half, y + half), (x + half, y - half), (x - half, y - half)]


def outline(points: list[Point], colour: str = INK, width: float = 0.045) -> tuple[Stroke, ...]:
    return tuple(Stroke(points[index - 1], point, colour, width) for index, point in enumerate(points))


def circle(radius: float, fill: str = PAPER, rim: str = INK) -> tuple[Disc, Disc]:
    return Disc(CENTRE, radius, rim), Disc(CENTRE, radius - 0.045, fill)


def arrow(direction: int, centre: Point = CENTRE, colour: str = INK) -> tuple[Shape, ...]:
    (u, v), (dx, dy) = centre, HEADINGS[direction]
    barbs = [(u + 0.12 * dx + side * dy, v + 0.12 * dy + side * dx) for side in (0.11, -0.11)]
    shaft = Stroke((u - 0.3 * dx, v - 0.3 * dy), (u + 0.2 * dx, v + 0.2 * dy), colour, 0.045)
    return shaft, Polygon([(u + 0.36 * dx, v + 0.36 * dy), *barbs], colour)


def moved(
    shapes: Iterable[Shape], to: Point, scale: float = 1, colours: Mapping[str, str] | None = None
) -> Iterator[Shape]:
    """Shapes drawn round the origin, laid round another point, perhaps with some colours swapped."""
    swap = (colours or {}).get

    def at(point: Point) -> Point:
        return to[0] + scale * point[0], to[1] + scale * point[1]

    for shape in shapes:
        if isinstance(shape, Polygon):
            yield Polygon(list(map(at, shape.points)), swap(shape.fill, shape.fill))
        elif isinstance(shape, Stroke):
            yield Stroke(at(shape.start), at(shape.end), swap(shape.colour, shape.colour), scale * shape.width)
        elif isinstance(shape, Disc):
            yield Disc(at(shape.centre), scale * shape.radius, swap(shape.fill, shape.fill))
        else:
            yield Text(at(shape.centre), shape.text, scale * shape.size, swap(shape.colour, shape.colour))
