"""What other packages add through entry points."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from stumper.core.errors import InputError

Kind = Literal["families", "checkers", "providers"]


@cache
def plugins(kind: Kind) -> dict[str, EntryPoint]:
    return {point.name: point for point in entry_points(group=f"stumper.{kind}")}


def load_plugin(kind: Kind, name: str) -> Any:
    point = plugins(kind)[name]
    try:
        return point.load()
    except Exception as error:
        raise InputError(
            f"the plugin {name!r} ({point.value}) failed to load: {error}. Repair or uninstall its package."
        ) from error
