"""What a database records of its study: predictions, changes to the file, and versions."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import pairwise

from stumper.store.history import Run


@dataclass(frozen=True)
class Provenance:
    predictions: list[tuple[str, str]]
    """Each prediction ever made, and when it was stamped."""
    changes: list[tuple[str, list[str]]]
    """When the study file changed, and the lines of the difference."""
    study: str
    software: dict[str, str]


def provenance(runs: Sequence[Run]) -> Provenance | None:
    if not (runs := [run for run in runs if run.is_own]):
        return None
    first_seen: dict[str, Run] = {}
    for run in runs:
        for prediction in run.predictions:
            first_seen.setdefault(prediction, run)
    predictions = [
        (
            text,
            f"{moment(run.started)}, {'before the first call' if run is runs[0] else 'after the study had begun'}"
            + ("" if text in runs[-1].predictions else "; later withdrawn"),
        )
        for text, run in first_seen.items()
    ]
    changes = [
        (moment(after.started), list(difflib.unified_diff(texts[0], texts[1], n=1, lineterm=""))[2:])
        for before, after in pairwise(runs)
        if (texts := [before.study.splitlines(), after.study.splitlines()])[0] != texts[1]
    ]
    software = {
        package: ", ".join(dict.fromkeys(run.software[package] for run in runs if package in run.software))
        for package in {package: None for run in runs for package in run.software}
    }
    return Provenance(predictions, changes, runs[-1].study, software)


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).strftime("%Y-%m-%d %H:%M UTC")
