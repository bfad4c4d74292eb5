"""Making puzzles: one search, and the shared parts from which each genre builds its recipe."""
