"""A board as an array, and its moves as numbers. Both are kept up to date a fact at a time."""

from collections.abc import Collection
from functools import cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from stumper.integrations.gym.supply import Kind
from stumper.pencil.genre import Genre
from stumper.pencil.grid import members
from stumper.pencil.moves import move_for, place_name
from stumper.pencil.notation.text import walls_of
from stumper.pencil.puzzle import Puzzle

ON_BOARD, CLUE, GREY, WALL_RIGHT, WALL_BELOW, ANSWERS = range(6)
"""The planes of an observation. Those from `ANSWERS` on are the same as the planes of the actions."""


@cache
def _clue_codes(genre: Genre) -> dict[object, int]:
    return {clue: code for code, clue in enumerate(genre.clues.values, 1)}


class Layout:
    """The smallest arrays that hold every kind of puzzle that an environment may be given."""

    def __init__(self, kinds: Collection[Kind]) -> None:
        self.genres = sorted({kind.genre.name for kind in kinds})
        self.values, edges, self.rows, self.columns = map(max, zip(*map(_needs, kinds), strict=True))
        self._limits = self.values, edges, self.rows, self.columns
        self.actions = (2, self.values + edges, self.rows, self.columns)
        self.highest = np.ones((ANSWERS + self.values + edges, self.rows, self.columns), np.int16)
        self.highest[ON_BOARD] = len(self.genres)
        self.highest[CLUE] = max(1, *(len(_clue_codes(kind.genre)) for kind in kinds))

    def holds(self, kind: Kind) -> bool:
        fits = all(need <= limit for need, limit in zip(_needs(kind), self._limits, strict=True))
        return fits and kind.genre.name in self.genres


def _needs(kind: Kind) -> tuple[int, int, int, int]:
    marks, edges = kind.genre.marks, kind.genre.edges
    dots = bool(edges and edges.kind == "lattice")
    values = (kind.width if callable(marks.values) else len(marks.values)) if marks else 0
    return values, 2 * bool(edges), kind.height + dots, kind.width + dots


class Arrays:
    def __init__(self, layout: Layout, p: Puzzle) -> None:
        self._puzzle, self._layout, self._half = p, layout, prod(layout.actions[1:])
        self.observation: NDArray[np.int16] = np.zeros_like(layout.highest)
        self.mask: NDArray[np.int8] = np.zeros(2 * self._half, np.int8)
        self._answers = self.observation[ANSWERS:].reshape(-1)
        self._places = {fact: self._place(fact) for fact in members(p.free | p.printed)}
        self._facts = {place: fact for fact, place in self._places.items()}
        self.mask[[self._places[fact] for fact in members(p.free)]] = 1
        self._answers[[self._places[fact] for fact in members(p.printed)]] = 1
        self._draw_clues()

    def move(self, action: int) -> str:
        """The move that an action stands for, if the mask allows it."""
        erases, place = divmod(action, self._half)
        fact = self._facts[place]
        return f"clear {place_name(self._puzzle, fact)}" if erases else move_for(self._puzzle, fact)

    def update(self, on: int, changed: int) -> None:
        for fact in members(changed):
            place, is_on = self._places[fact], on >> fact & 1
            self._answers[place] = self.mask[self._half + place] = is_on
            self.mask[place] = 1 - is_on

    def _place(self, fact: int) -> int:
        p, layout = self._puzzle, self._layout
        is_edge = p.genre.edges and fact >= p.edges.base
        plane, cell = divmod(fact - (p.edges.base if is_edge else p.marks.base), p.grid.size)
        row, column = p.grid.position(cell)
        return int(((plane + (layout.values if is_edge else 0)) * layout.rows + row - 1) * layout.columns + column - 1)

    def _draw_clues(self) -> None:
        p, codes = self._puzzle, _clue_codes(self._puzzle.genre)

        def put(plane: int, cell: int, value: int = 1) -> None:
            row, column = p.grid.position(cell)
            self.observation[plane, row - 1, column - 1] = value

        self.observation[ON_BOARD, : p.grid.height, : p.grid.width] = 1 + self._layout.genres.index(p.genre.name)
        for cell, clue in p.clues.items():
            put(CLUE, cell, codes[clue])
        for cell in members(p.cells_with("grey")):
            put(GREY, cell)
        for a, b in walls_of(p) if p.walls or p.genre.boxes else ():
            put(WALL_RIGHT if b == a + 1 else WALL_BELOW, a)
