"""A `Look` as shapes round the origin."""

from collections.abc import Iterator
from math import cos, pi, sin

from stumper.pencil.clues import Look
from stumper.pencil.drawing.shapes import (
    HEADINGS,
    INK,
    PAPER,
    SHADE,
    Disc,
    Polygon,
    Shape,
    Text,
    arrow,
    circle,
    outline,
    square,
)


def wash_of(look: Look) -> str:
    return INK if look.badge == "block" else look.wash


def is_dark(wash: str) -> bool:
    return wash in (INK, SHADE)


def glyph(look: Look, on_dark: bool = False) -> Iterator[Shape]:
    """All but its wash, which lies under the lines of the grid."""
    x, y, size, words = 0.0, 0.0, 0.62, look.text.split()
    ink = PAPER if on_dark else INK
    yield from look.shapes
    if look.badge in ("circle", "disc", "ring"):
        size, ink = 0.5, PAPER if look.badge == "disc" else INK
        yield from circle(0.27 if look.badge == "ring" else 0.38, INK if look.badge == "disc" else PAPER)
    elif look.badge == "triangle":
        for radius, fill in ((0.36, INK), (0.27, PAPER)):
            turns = (2 * pi * third / 3 for third in range(3))
            yield Polygon([(radius * sin(turn), 0.07 - radius * cos(turn)) for turn in turns], fill)
    elif look.badge == "square":
        size = 0.5
        yield from outline(square(half=0.36), ink)
    elif look.badge == "corner":
        x, y, size = -0.22 + 0.09 * (len(look.text) - 1), -0.2, 0.42
    if look.dot is not None:
        yield Disc((0.38 * HEADINGS[look.dot][0], 0.38 * HEADINGS[look.dot][1]), 0.11, INK)
    if look.arrow is not None:
        dx, dy = HEADINGS[look.arrow]
        yield from arrow(look.arrow, (0.3 * abs(dy), -0.3 * abs(dx)) if words else (0, 0), ink)
        x, y, size = -0.1 * abs(dy), 0.1 * abs(dx), 0.54
    for index, word in enumerate(words):
        turn, spread = 2 * pi * index / len(words) - pi / 4 * (len(words) != 3), 0.26 * (len(words) > 1)
        fitted = min(size if len(words) == 1 else 0.42, 2.2 * size / (len(word) + 0.5))
        yield Text((x + spread * sin(turn), y - spread * cos(turn)), word, fitted, ink)
