"""`stumper generate`."""

import json
from typing import Annotated

import typer

from stumper.cli.options import Output, assignments

app = typer.Typer()


@app.command("generate")
def generate(
    family: Annotated[str, typer.Argument(help="`stumper families` lists them.")],
    n: Annotated[int, typer.Option("-n", "--count", help="Problems for each combination of settings.")] = 10,
    seed: Annotated[int, typer.Option(help="The same seed gives the same items on any machine.")] = 0,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A setting. KEY=A,B sweeps it.")
    ] = None,
    output: Output = None,
    _: Annotated[bool, typer.Option("--json", hidden=True)] = False,
) -> None:
    """Make fresh items, as JSON Lines."""
    from stumper.families import generating
    from stumper.formats.writing import open_output

    items = generating.generate(family, n, seed=seed, settings=assignments("--set", settings))
    with open_output(output) as file:
        for item in items:
            file.write(json.dumps(item.as_row(), ensure_ascii=False) + "\n")
