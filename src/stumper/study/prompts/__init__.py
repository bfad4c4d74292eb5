"""Prompts kept as files: `conditions` put an item to a solver, `tasks` ask for a text, and `judges` for labels."""

from pathlib import Path
from typing import Any

from stumper.study.conditions import Condition
from stumper.study.prompts.solving import prompted


def expand(table: dict[str, Any], folder: Path) -> dict[str, Any] | Condition:
    """A `[[conditions]]` table with any prompt files that it names read in."""
    return prompted(table, folder) if "prompt" in table else table
