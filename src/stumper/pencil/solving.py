"""Finds solutions, and proves that there are no more."""

from collections.abc import Iterator, Sequence
from itertools import chain

from stumper.pencil.constraints.encoding import Encoding
from stumper.pencil.constraints.kinds import Check, Constraint
from stumper.pencil.genre import Rule
from stumper.pencil.grid import mask_of, members
from stumper.pencil.puzzle import Puzzle
from stumper.sat import Solver

BUDGET = 500_000
"""In conflicts, so that every machine stops at the same point."""
ROUND_COST = 10
"""A round of Python checks takes about as long as this many conflicts."""


def literals(on: int, off: int) -> list[int]:
    return [*members(on), *(-fact for fact in members(off))]


class Search:
    """An incremental solver for one puzzle. A solution is the mask of its true facts. Raises `OutOfBudget`.

    With `switches`, each constraint holds only while its literal in `self.switches` is assumed.
    """

    def __init__(self, p: Puzzle, budget: int | None = BUDGET, *, switches: bool = False) -> None:
        self.puzzle, self.solver = p, Solver(budget)
        self.switches: dict[int, tuple[Rule, Constraint]] = {}
        self._facts = frozenset(members(p.facts))
        self._checks: list[tuple[Check, list[int]]] = []
        solver = self.solver
        solver.reserve(p.facts.bit_length())
        for literal in literals(p.printed, p.barred):
            solver.add([literal])
        for cell in p.grid.cells if p.genre.marks and len(p.marks.values) > 1 else ():
            solver.at_most(list(members(p.marks.stack << cell & p.free)), 1)
        encoding = Encoding(solver)
        lemmas = ((rule, lemma) for rule in p.rules if rule.lemmas for lemma in rule.lemmas(p, solver.variable))
        for rule, constraint in chain(p.constraints, lemmas):
            unless = [-solver.variable()] if switches else []
            if switches:
                self.switches[-unless[0]] = rule, constraint
            if isinstance(constraint, Check):
                self._checks.append((constraint, unless))
            else:
                encoding.add(constraint, unless)

    def solve(self, assuming: Sequence[int] = ()) -> int | None:
        found = self.solver.solve(assuming, self._cuts)
        return None if found is None else mask_of(self._facts & found)

    def solutions(self, limit: int = 2, assuming: Sequence[int] = ()) -> list[int]:
        found = self.solver.solutions(list(members(self.puzzle.free)), limit, assuming, self._cuts)
        return [mask_of(self._facts & each) for each in found]

    def _cuts(self, candidate: set[int]) -> Iterator[list[int]]:
        if self.solver.budget is not None:
            self.solver.budget -= ROUND_COST
        on = mask_of(self._facts & candidate)
        off = self.puzzle.facts & ~on
        for check, unless in self._checks:
            if not unless or unless[0] not in candidate:
                for fault in check.faults(on, off):
                    yield unless + literals(fault.off, fault.on)
