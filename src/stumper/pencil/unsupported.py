"""Puzzles that may be sound, but that the engine does not take. A file's other puzzles still run."""

from collections import Counter

from stumper.core.errors import InputError


class Unsupported(InputError):
    def __init__(self, message: str, kind: str = "") -> None:
        super().__init__(message)
        self.kind = kind
        """What to count it under: a genre, a variant or a size."""


def left_out(kinds: Counter[str]) -> str:
    counts = ", ".join(f"{kind} ({count:,})" for kind, count in kinds.most_common())
    return f"left out {kinds.total():,} unsupported {'puzzle' if kinds.total() == 1 else 'puzzles'}: {counts}"
