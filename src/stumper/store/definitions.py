"""What the names in a plan stood for when it was made."""

import json
from typing import Any

from stumper.store.database import Database


def definitions(db: Database, kind: str) -> dict[str, dict[str, Any]]:
    """The latest of each `model` or `condition`, by name, with its prompt files read in and its defaults left out."""
    rows = db.execute("SELECT name, definition FROM names WHERE kind = ? ORDER BY rowid", (kind,))
    return {name: json.loads(definition) for name, definition in rows}
