"""Find where a language model's reasoning breaks.

Each name loads its layer on first use, so that grading an answer imports no provider or dataframe.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stumper.core.errors import InputError as InputError
    from stumper.core.item import Item as Item
    from stumper.core.verdict import Verdict as Verdict

__version__ = "0.1.0"

_HOMES = {
    "InputError": "core.errors",
    "Item": "core.item",
    "Verdict": "core.verdict",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'stumper' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"stumper.{_HOMES[name]}"), name)
    return value
