"""Labels, and which mark counts when an attempt has several."""

import json
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from stumper.core.attempt import Label
from stumper.core.item import Tag
from stumper.store.database import Database, new_id


def add_label(db: Database, label: Label, *, key: str | None = None) -> None:
    """A label with a `key` replaces the one stored under it."""
    opinion = (label.name, json.dumps(label.value), label.kind, label.author)
    row = (key or new_id(), label.attempt, label.item_id, *opinion, time.time())
    db.execute("INSERT OR REPLACE INTO labels VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)


def labels_by_attempt(db: Database) -> dict[str, list[Label]]:
    """Oldest first."""
    found = defaultdict(list)
    query = "SELECT attempt, name, value, kind, author FROM labels WHERE attempt IS NOT NULL ORDER BY given"
    for attempt, name, value, kind, author in db.execute(query):
        found[attempt].append(Label(attempt=attempt, name=name, value=json.loads(value), kind=kind, author=author))
    return dict(found)


def opinion(labels: Sequence[Label], name: str) -> tuple[Tag, str] | None:
    """The value that counts and the kind of label it came from: a person's, else an imported one, else the judges'."""
    for kind in ("person", "imported"):
        if given := [label.value for label in labels if (label.name, label.kind) == (name, kind)]:
            return given[-1], kind
    votes = Counter(label.value for label in labels if label.name == name).most_common(2)
    tied = len(votes) == 2 and votes[0][1] == votes[1][1]
    return (votes[0][0], "judge") if votes and not tied else None


def opinions(labels: Sequence[Label]) -> dict[str, Tag]:
    """The value that counts for each name, marks aside."""
    found = {label.name: opinion(labels, label.name) for label in labels if label.name != "outcome"}
    return {name: each[0] for name, each in found.items() if each}


def mark(verdict: str | None, labels: Sequence[Label]) -> tuple[Any, str]:
    """The outcome that reports use, and who gave it. Judges decide only what the checker could not."""
    found = opinion(labels, "outcome") if labels else None
    if found and (found[1] != "judge" or verdict in (None, "ungraded")):
        return found
    return verdict or "ungraded", "verdict"
