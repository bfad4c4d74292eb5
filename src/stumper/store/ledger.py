"""Every call and its cost. A call that was never settled keeps the worst-case charge it was entered with."""

import time
from typing import NamedTuple

from stumper.store.database import Database, new_id, storable


class Spend(NamedTuple):
    """What every call has cost, for earlier versions of the study too."""

    usd: float = 0.0
    assumed_usd: float = 0.0
    """The part that is a worst case, charged for calls whose usage is unknown."""
    unpriced_calls: int = 0
    """Calls left out, since neither their cost nor their worst case is known."""


def enter_call(db: Database, cell: str, run: str, worst_usd: float | None) -> str:
    call = new_id()
    db.execute("INSERT INTO calls VALUES (?, ?, ?, ?, ?, 1, NULL)", (call, cell, run, time.time(), worst_usd))
    return call


def settle_call(db: Database, call: str, cost_usd: float | None, error: str | None = None) -> None:
    """With no measured cost, the worst case stands."""
    db.execute(
        "UPDATE calls SET cost_usd = coalesce(?1, cost_usd), assumed = ?1 IS NULL, error = ?2 WHERE id = ?3",
        (cost_usd, error and storable(error), call),
    )


def cell_cost(db: Database, cell: str) -> float:
    return float(db.execute("SELECT total(cost_usd) FROM calls WHERE cell = ?", (cell,)).fetchone()[0])


def spend_outside(db: Database, shard: str) -> float:
    """What the runs of other shards, or of the whole study, have spent."""
    query = "SELECT total(cost_usd) FROM calls WHERE run IN (SELECT id FROM runs WHERE shard IS NOT ?)"
    return float(db.execute(query, (shard,)).fetchone()[0])


def spend(db: Database) -> Spend:
    query = "SELECT total(cost_usd), total(cost_usd * assumed), count(*) - count(cost_usd) FROM calls"
    return Spend(*db.execute(query).fetchone())
