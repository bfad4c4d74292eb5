"""Constraints as clauses, and proofs that a solution is the only one."""

from stumper.sat.solver import Cuts, OutOfBudget, Solver

__all__ = ["Cuts", "OutOfBudget", "Solver"]
