"""Puzzles and boards as text: URLs, pzprv3 files, labelled boards and finished grids."""
