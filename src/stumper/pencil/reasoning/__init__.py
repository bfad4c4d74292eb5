"""Solving as a person would, to rate a puzzle and to explain it."""
