"""A genre, declared once. Checker, solver, hints, rule text, moves and drawing all follow from it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from stumper.pencil.clues import NO_CLUES, Clues
from stumper.pencil.constraints.kinds import Constraints, Fresh
from stumper.pencil.layers import CellLayer, EdgeLayer

if TYPE_CHECKING:
    from stumper.pencil.making.recipe import Recipe
    from stumper.pencil.notation.codecs import Codec
    from stumper.pencil.notation.sections import Section
    from stumper.pencil.puzzle import Puzzle

    Expand = Callable[[Puzzle], Constraints]
    Lemmas = Callable[[Puzzle, Fresh], Constraints]


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    text: str
    fault: str
    """What is wrong when it is broken."""
    expand: Expand
    lemmas: Lemmas | None = None
    """More constraints, for the solver alone. They follow from the genre's rules, so they only make it faster."""
    when: str = ""
    unless: str = ""
    """With `when`, the variant flags that turn the rule on and off."""

    def applies(self, flags: str) -> bool:
        return self.when in flags and not (self.unless and self.unless in flags)


def rule(
    text: str, fault: str, *, lemmas: Lemmas | None = None, when: str = "", unless: str = ""
) -> Callable[[Expand], Rule]:
    """Make a rule of a function that yields its constraints. The function's name is the rule's id."""
    return lambda expand: Rule(expand.__name__.replace("_", "-"), text, fault, expand, lemmas, when, unless)


@dataclass(frozen=True, kw_only=True, eq=False)
class Genre:
    name: str
    title: str
    goal: str
    rules: tuple[Rule, ...]
    clues: Clues = NO_CLUES
    """The main layer of clues, which stand in cells. Its name is `clues`."""
    layers: Mapping[str, Clues] = field(default_factory=dict)
    """Further layers of clues, by name."""
    marks: CellLayer | None = None
    edges: EdgeLayer | None = None
    url: tuple[Codec, ...]
    file: tuple[Section, ...]
    example: str
    """A small puzzle with one solution, as the end of its URL."""
    recipe: Recipe[Any] | None = None
    rounds: tuple[int, int] = (2, 5)
    """How many rounds of moves a direct deduction follows, and a look-ahead. The supposed move is the first."""
    flags: Mapping[str, str] = field(default_factory=dict)
    """The variant flags that a URL may carry, each with its line in a file, if it has one."""
    url_forms: str = ""
    """Letters that stand among the flags of a URL, but only name its format. The first is written."""
    file_version: str = "pzprv3"
    square: bool = False
    """A file gives one side only."""
    objection: Callable[[Puzzle], str | None] = lambda puzzle: None
    """Why some clues, each valid alone, do not make a puzzle."""
    boxes: Callable[[Puzzle], list[list[int]]] | None = None
    """Rooms that follow from the size of the board."""
    rooms: bool = True
    """Whether walls enclose rooms, which a text board then names. Otherwise they are mere walls."""
    settled: Callable[[Puzzle], tuple[int, int]] | None = None
    """Further facts that the clues make true, and further ones that they make false."""
    implied: Callable[[Puzzle, int, int], tuple[int, int]] | None = None
    """A board with what goes without saying, such as the borders round a shaded cell."""
    allowed_notes: Callable[[Puzzle, int], int] | None = None
    """Where the cell layer is optional: the facts of it that agree with a solution."""
    paper: Literal["solid", "dashed", "dots", "crossings"] = "solid"
    """How the grid is printed. With `crossings`, its lines run through the cells."""
    brush: Literal["free", "checkered", "rooms", "single", "domino"] | None = None
    """What a drag of the mouse fills on puzz.link. Only a genre that says so takes moves in mouse notation."""

    @cached_property
    def clue_layers(self) -> dict[str, Clues]:
        """All of them, the main one last, as it is drawn on top."""
        return {**self.layers, "clues": self.clues}
