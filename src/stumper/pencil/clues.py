"""Kinds of clue. Each lists its values and says how one is spelled and shown; reading is the same table backwards."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

UNKNOWN = "?"
"""A clue whose number is not given."""
ARROWS = "^v<>"


class Look(NamedTuple):
    """How a clue appears. A text board shows `token`; a picture shows the rest."""

    token: str
    text: str = ""
    badge: Literal["", "block", "circle", "disc", "ring", "triangle", "corner"] = ""
    arrow: int | None = None
    dot: int | None = None


class Pointer(NamedTuple):
    direction: int | None
    number: int | str


@dataclass(frozen=True, kw_only=True)
class Clues:
    values: Collection[Any]
    url: Callable[[Any], str]
    file: Callable[[Any], str]
    look: Callable[[Any], Look]
    legend: str = ""
    """Explains the tokens on a text board, where that is needed."""
    url_aliases: dict[str, Any] = field(default_factory=dict)

    @cached_property
    def from_url(self) -> dict[str, Any]:
        return {self.url(value): value for value in self.values} | self.url_aliases

    @cached_property
    def from_file(self) -> dict[str, Any]:
        return {self.file(value): value for value in self.values}


def hexadecimal(value: int | str) -> str:
    if isinstance(value, str):
        return "."
    return f"{value:x}" if value < 16 else f"-{value:02x}" if value < 256 else f"+{value:03x}"


def decimal(value: int | str) -> str:
    return "-" if value == UNKNOWN else str(value)


def digits(value: int | str) -> str:
    return "" if value == UNKNOWN else str(value)


def plain(value: int | str) -> Look:
    return Look(str(value), str(value))


def in_corner(value: int | str) -> Look:
    return Look(str(value), str(value), "corner")


def circled(value: int | str) -> Look:
    return Look(f"({digits(value)})", digits(value), "circle")


def on_block(value: int | str) -> Look:
    return Look(f"[{digits(value)}]", digits(value), "block")


def numbers(low: int, high: int = 2500, look: Callable[[Any], Look] = plain, legend: str = "") -> Clues:
    legend = legend or "? is a number that is not given"
    return Clues(values=[UNKNOWN, *range(low, high + 1)], url=hexadecimal, file=decimal, look=look, legend=legend)


def pointers(look: Callable[[Pointer], Look], legend: str) -> Clues:
    """Numbers that each have a direction."""

    def code(clue: Pointer) -> int:
        return 0 if clue.direction is None else clue.direction + 1

    def url(clue: Pointer) -> str:
        if isinstance(clue.number, int) and clue.number > 15:
            return f"{code(clue) + 5}{clue.number:02x}"
        return f"{code(clue)}{hexadecimal(clue.number)}"

    counts: list[int | str] = [UNKNOWN, *range(256)]
    return Clues(
        values=[Pointer(direction, number) for direction in (None, *range(4)) for number in counts],
        url=url,
        file=lambda clue: f"{code(clue)},{decimal(clue.number)}",
        look=look,
        legend=legend,
        url_aliases={"+": Pointer(None, UNKNOWN)},
    )


NO_CLUES = Clues(values=(), url=str, file=str, look=plain)
