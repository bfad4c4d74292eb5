"""A copy of a study that gives away no gold.

A response and its mark together give the gold, and so can a hint, a prompt, a judge's reason, a comment, a column of
the item file or the seed in an item's id. So nothing is struck out: the copy is built from the few parts that are safe.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from stumper.analysis.results import Results
from stumper.core.attempt import Attempt, Cell
from stumper.core.errors import InputError
from stumper.core.item import Item
from stumper.core.settings import declared
from stumper.core.verdict import Verdict
from stumper.families.registry import find_family
from stumper.store import attempts, contents, plans
from stumper.store.database import Database, reading, transaction, writing

_TAGS = ("family", "genre", "form", "category")
_FACTS = ("stop", "seconds", "input_tokens", "output_tokens", "reasoning_tokens", "cached_tokens", "cost_usd")


def copy_without_golds(results: Results, path: Path) -> Path:
    with reading(results.databases[0]) as source, writing(path) as db, transaction(db):
        plans.set_round(db, "solve", 0, _copy(results, source, db))
    return path


def _copy(results: Results, source: Database, db: Database) -> Iterator[tuple[Cell, float]]:
    rows = {row[0]: row[1:] for row in results.attempts["attempt", "outcome", "model", "condition", "repeat"].rows()}
    keys: dict[str, str] = {}
    groups: dict[str, int] = {}
    for attempt, item, _ in attempts.entries(source):
        if attempt.id in rows:
            if item.id not in keys:
                group = groups.setdefault(item.group or item.id, len(groups) + 1)
                keys[item.id] = contents.put_item(db, _bare(item, len(keys) + 1, group))
            outcome, *place = rows[attempt.id]
            cell = Cell(attempt.id, "solve", "solver", keys[item.id], None, *place)
            bare = Attempt(id=attempt.id, cell=cell, run="", ended=0, stop="")
            bare = replace(bare, **{name: getattr(attempt, name) for name in _FACTS})
            attempts.add_attempt(db, bare)
            attempts.put_verdict(db, bare, Verdict(outcome, "withheld"))
            yield cell, 0.0


def _bare(item: Item, number: int, group: int) -> Item:
    # A question that a model wrote, or that quotes an earlier reply, may hold the answer.
    derived = "original" in item.tags or "original" in item.data
    kept = (*_TAGS, *_settings(str(item.tags.get("family", ""))))
    return Item(
        id=f"item {number}",
        group=f"problem {group}",
        question="" if derived else item.question,
        options=item.options,
        checker=item.checker,
        tags={name: value for name, value in item.tags.items() if name in kept},
    )


@cache
def _settings(family: str) -> tuple[str, ...]:
    try:
        return tuple(declared(find_family(family).settings)) if family else ()
    except InputError:
        return ()
