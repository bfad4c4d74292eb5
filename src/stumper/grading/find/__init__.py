"""Finds the answer in a response. Nothing here is told the gold's value, only the kind of answer to look for."""
