"""Kurodoko: numbers count what they see."""

from stumper.pencil.clues import circled, numbers
from stumper.pencil.genre import Genre
from stumper.pencil.layers import SHADING
from stumper.pencil.notation.codecs import Spaced
from stumper.pencil.notation.sections import CLUES, MARKS, EdgeJottings
from stumper.pencil.rules.shading import shaded_apart, unshaded_connected, view_count

GENRE = Genre(
    name="kurodoko",
    title="Kurodoko",
    goal="Shade some cells, but none with a circle.",
    rules=(shaded_apart, unshaded_connected, view_count),
    clues=numbers(1, look=circled, legend="(3) is a circle with a number, and () is one without"),
    marks=SHADING,
    url=(Spaced(),),
    file=(CLUES, MARKS, EdgeJottings()),
    brush="checkered",
    example="4/4/3j3n2g",
)
