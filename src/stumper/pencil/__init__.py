"""Pencil puzzles: check every move, solve, show."""
