"""Spellings that the genres with borders share."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from stumper.pencil.clues import Clues
from stumper.pencil.grid import DOWN, RIGHT
from stumper.pencil.notation.codecs import wall_places
from stumper.pencil.notation.sections import Sheet, rows
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.symbols import BLOCK

HOLE = "hole"


def with_holes(clues: Clues, url: str) -> Clues:
    """These clues, or a hole in the board."""
    return replace(
        clues,
        values=[*clues.values, HOLE],
        url=lambda clue: url if clue == HOLE else clues.url(clue),
        file=lambda clue: "*" if clue == HOLE else clues.file(clue),
        look=lambda clue: BLOCK._replace(token="#") if clue == HOLE else clues.look(clue),
        legend="; ".join(filter(None, [clues.legend, "# is a hole, which belongs to no region"])),
        hole=lambda clue: clue == HOLE,
    )


class BordersAndWalls:
    """Borders as two grids, where X is one that the puzzle gives."""

    def read(self, sheet: Sheet) -> None:
        tokens = {"0": None, "1": 1, "2": 1, "-1": 0, "X": None, "-X": None}
        for way, pairs in zip((RIGHT, DOWN), wall_places(sheet.grid), strict=True):
            for pair, token in sheet.table(pairs, sheet.grid.width - (way == RIGHT), "borders"):
                if (drawn := sheet.meaning(token, tokens, "a border")) is not None:
                    sheet.edges[pair[0], way] = drawn
                elif "X" in token:
                    sheet.given.setdefault("walls", {})[pair] = True

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        def token(pair: tuple[int, int]) -> str:
            edge = p.edges.joining([pair])
            return "X" if pair in p.walls else "1" if on & edge else "-1" if off & edge else "0"

        beside, above = wall_places(p.grid)
        return [*rows(beside, p.grid.width - 1, token, p.grid.height), *rows(above, p.grid.width, token)]


@dataclass(frozen=True)
class Spelled:
    """A grid of clues that are too many to list, each of which matches a pattern."""

    pattern: str
    meaning: Callable[[str], Any]
    example: str

    def read(self, sheet: Sheet) -> None:
        for cell, token in sheet.table(sheet.grid.cells, sheet.grid.width, "clues"):
            if re.fullmatch(self.pattern, token):
                sheet.given["clues"][cell] = self.meaning(token)
            elif token != ".":
                raise sheet.error(
                    f"{token[:20]!r} is not a clue in {sheet.genre.name}. Use one such as: {self.example}"
                )

    def write(self, p: Puzzle, on: int, off: int) -> list[str]:
        return rows(
            p.grid.cells, p.grid.width, lambda cell: p.genre.clues.file(p.clues[cell]) if cell in p.clues else "."
        )
