"""What programs may rely on. A line of `surface.txt` may be added, and is never changed or removed.

`python -m tests.released.test_surface` prints today's lines.
"""

import inspect
import os
from importlib import import_module
from pathlib import Path

import typer

from stumper.cli.main import app
from stumper.cli.sections import SECTIONS

MODULES = ("stumper", "stumper.grading", "stumper.integrations", "stumper.pencil", "stumper.providers")
DATA_ONLY = ("Condition", "Family", "Items", "Model", "Study")
"""Their fields are public, and their methods, but for `load`, serve the runner."""


def parameters(name, function):
    try:
        found = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return
    for place, each in enumerate((each for each in found if each.name != "self"), 1):
        way = "by name" if each.kind == each.KEYWORD_ONLY else f"in place {place}"
        yield f"{name}({each.name}) {way}{', optional' if each.default is not each.empty else ''}"


def python_surface():
    seen = set()
    for module in map(import_module, MODULES):
        for name in module.__all__:
            full, thing = f"{module.__name__}.{name}", getattr(module, name)
            yield full
            if id(thing) in seen or not callable(thing):
                continue
            seen.add(id(thing))
            # A board is made by `load`; its constructor takes the engine's own types.
            yield from parameters(full, thing) if name != "Board" else ()
            for member in vars(thing) if inspect.isclass(thing) else ():
                if not member.startswith("_") and (name not in DATA_ONLY or member == "load"):
                    yield f"{full}.{member}"
                    if inspect.isroutine(method := getattr(thing, member, None)):
                        yield from parameters(f"{full}.{member}", method)


def command_surface(command, path):
    yield path
    yield from (
        f"{path} {flag}" for each in command.params for flag in (*each.opts, *each.secondary_opts) if flag[0] == "-"
    )
    for name, child in getattr(command, "commands", {}).items():
        yield from command_surface(child, f"{path} {name}")


def surface():
    return sorted({*python_surface(), *command_surface(typer.main.get_command(app), "stumper")})


def test_nothing_public_is_lost_and_nothing_becomes_public_unnoticed():
    pinned, today = (
        set(Path(__file__).with_name("surface.txt").read_text(encoding="utf-8").splitlines()),
        set(surface()),
    )
    assert sorted(pinned - today) == [], "this breaks users' programs"
    assert sorted(today - pinned) == [], "if these are meant to be public, add them to surface.txt"


def test_the_help_lists_every_command():
    assert sorted(" ".join(SECTIONS.values()).split()) == sorted(typer.main.get_command(app).commands)


def test_the_shell_completes_commands_and_flags(stumper):
    def completions(line):
        variables = {"_STUMPER_COMPLETE": "complete_bash", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
        return stumper(env=os.environ | variables).stdout.split()

    assert completions("stumper pencil so") == ["solve"]
    assert completions("stumper run --dr") == ["--dry-run"]


if __name__ == "__main__":
    print("\n".join(surface()))
