"""Finds families and checkers by name, importing only the one asked for.

A module in `builtin` is found by its file name, with `-` for `_`. It may export `FAMILY`, `CHECKER`, or
`family(member)` for families named `module:member`. Each pencil genre with a recipe is a family.
Other packages use entry points.
"""

import pkgutil
from functools import cache
from importlib import import_module
from typing import Any

from stumper.core.errors import unknown
from stumper.core.family import Family
from stumper.core.plugins import load_plugin, plugins
from stumper.core.verdict import Checker
from stumper.families import builtin


@cache
def _modules() -> list[str]:
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(builtin.__path__)]


def _export(module: str, attribute: str) -> Any:
    if module not in _modules():
        return None
    return getattr(import_module(f"{builtin.__name__}.{module.replace('-', '_')}"), attribute, None)


def family_names() -> list[str]:
    from stumper.families.genres import generating_genres

    own = (name for name in _modules() if _export(name, "FAMILY"))
    return sorted({*own, *generating_genres(), *plugins("families")})


@cache
def find_family(name: str) -> Family[Any]:
    module, colon, member = name.partition(":")
    found: Family[Any] | None = _export(name, "FAMILY")
    if colon and (make := _export(module, "family")):
        found = make(member)
    if not found:
        found = import_module("stumper.families.genres").genre_family(name)
    if not found and name in plugins("families"):
        found = load_plugin("families", name)
    if not found:
        raise unknown("family", name, family_names())
    return found


@cache
def find_checker(name: str) -> Checker:
    found: Checker | None = _export(name, "CHECKER")
    if not found and name in plugins("checkers"):
        found = load_plugin("checkers", name)
    if not found:
        raise unknown(
            "checker", name, [*(each for each in _modules() if _export(each, "CHECKER")), *plugins("checkers")]
        )
    return found
