"""`stumper families`: what can be generated."""

import json
from typing import Annotated

import typer

app = typer.Typer()


@app.command("families")
def families(
    name: Annotated[str | None, typer.Argument(help="One family, or reasoning-gym for that library's tasks.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a JSON list.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print a Markdown gallery.")] = False,
) -> None:
    """List the families of generated items, each with its settings and an example."""
    from stumper.core.errors import InputError
    from stumper.families import gallery

    if as_json and markdown:
        raise InputError("--json and --markdown cannot go together. Choose one.")
    entries = gallery.entries(name)
    if as_json:
        print(json.dumps(entries, indent=2, ensure_ascii=False))
    elif markdown:
        print(gallery.as_markdown(entries))
    else:
        print(gallery.as_text(entries, in_full=name is not None))
