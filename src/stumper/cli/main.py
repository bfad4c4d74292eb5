"""The `stumper` command: gathers the commands, and turns errors into messages and exit statuses."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated, NoReturn

import typer

from stumper.cli import commands
from stumper.cli.sections import Sections
from stumper.core.errors import InputError, StumperError
from stumper.core.version import VERSION

app = typer.Typer(
    cls=Sections,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(import_module(f"{commands.__name__}.{_module.name}").app)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"stumper {VERSION}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find where a language model's reasoning breaks. Start with: stumper demo"""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A model's text can hold anything, and Windows pipes default to a legacy code page.
        stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="stumper")
    except SystemExit as end:
        if end.code == 130:
            _fail("interrupted.", 1)
        raise
    except InputError as error:
        _fail(str(error), 2)
    except StumperError as error:
        _fail(str(error), 1)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.", 1)


def _fail(message: str, status: int) -> NoReturn:
    print(f"stumper: {message}", file=sys.stderr)
    sys.exit(status)
