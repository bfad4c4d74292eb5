"""Prompts kept as files."""

from pathlib import Path
from typing import Any


def expand(table: dict[str, Any], folder: Path) -> dict[str, Any]:
    """A `[[conditions]]` table with any prompt files that it names read in."""
    return table
