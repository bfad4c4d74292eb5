"""Finds genres by name, importing only the one asked for."""

import pkgutil
from functools import cache
from importlib import import_module
from pathlib import Path

from stumper.core.errors import unknown
from stumper.pencil import genres
from stumper.pencil.genre import Genre

ALIASES = {
    "akari": "lightup",
    "bijutsukan": "lightup",
    "heyawacky": "heyawake",
    "masyu": "mashu",
    "pearl": "mashu",
    "slitherlink": "slither",
    "yajirin": "yajilin",
}


@cache
def _modules() -> dict[str, str]:
    root = Path(genres.__file__).parent
    return {
        module.name.replace("_", "-"): f"{genres.__name__}.{kind.name}.{module.name}"
        for kind in pkgutil.iter_modules([str(root)])
        for module in pkgutil.iter_modules([str(root / kind.name)])
    }


def genre_names() -> list[str]:
    return sorted(_modules())


def find_genre(name: str) -> Genre:
    folded = name.lower()
    module = _modules().get(ALIASES.get(folded, folded))
    if module is None:
        raise unknown("genre", name[:40], [*_modules(), *ALIASES])
    genre: Genre = import_module(module).GENRE
    return genre
