"""Pencil puzzles: check every move, solve, show."""

from stumper.pencil.board import Board, Solutions
from stumper.pencil.catalog import genre_names
from stumper.pencil.hints import Hint
from stumper.pencil.report import Report, Violation

__all__ = ["Board", "Hint", "Report", "Solutions", "Violation", "genre_names"]
