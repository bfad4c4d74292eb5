"""Pencil puzzles: check every move, solve, rate, show."""

from stumper.pencil.board import Board, Solutions
from stumper.pencil.catalog import genre_names
from stumper.pencil.hints import Hint
from stumper.pencil.reasoning.rating import Rating, Step
from stumper.pencil.report import Report, Violation

__all__ = ["Board", "Hint", "Rating", "Report", "Solutions", "Step", "Violation", "genre_names"]
