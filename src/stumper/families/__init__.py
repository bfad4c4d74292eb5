"""Generators of fresh items, and the checkers that mark them."""
