"""Ready study files. The first line of each says what it is for."""

from pathlib import Path

from stumper.core.errors import unknown


def recipes() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(Path(__file__).parent.glob("*.toml"))}


def recipe(name: str) -> str:
    if name not in (known := recipes()):
        raise unknown("recipe", name, known)
    return known[name]
