"""Tables and sections as terminal text, Markdown and LaTeX."""

import re
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from stumper.report.section import Section, Table

_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "–": "--", "−": "$-$"}
_LATEX |= {"<": "$<$", ">": "$>$", "|": "$|$", "[": "{[}", "*": "{*}"} | {sign: f"\\{sign}" for sign in "&%$#_{}"}


def printable(text: str) -> str:
    """One line, with none of the control characters that would drive a terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def print_sections(sections: Iterable[Section], console: Console | None = None) -> None:
    """Print to standard output. A table is never squeezed so far that a number is cut."""
    console = console or Console(highlight=False)
    for section in sections:
        for finding in section.findings:
            console.print(Text(printable(finding)), soft_wrap=not console.is_terminal)
        for table in section.tables:
            _print_table(table, console)
        for warning in section.warnings:
            console.print(Text(f"Warning: {printable(warning)}", "yellow"), soft_wrap=not console.is_terminal)


def _print_table(table: Table, console: Console) -> None:
    shown = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading, right in zip(table.headings, table.aligns_right(), strict=True):
        shown.add_column(Text(printable(heading)), justify="right" if right else "left", max_width=70, overflow="fold")
    for row in table.rows:
        shown.add_row(*(Text(printable(cell)) for cell in row))
    shown.width = console.measure(shown, options=console.options.update_width(10_000)).maximum
    console.print()
    console.print(Text(printable(table.title), "bold"))
    console.print(shown, crop=False)
    if table.note:
        console.print(Text(printable(table.note), "dim"), soft_wrap=not console.is_terminal)


def markdown(table: Table) -> str:
    def line(cells: Sequence[str]) -> str:
        return "| " + " | ".join(re.sub(r"([\\`*_\[\]<>|&$~])", r"\\\1", printable(cell)) for cell in cells) + " |"

    rule = "|" + "|".join("--:" if right else ":--" for right in table.aligns_right()) + "|"
    return "\n".join([line(table.headings), rule, *map(line, table.rows)]) + "\n"


def latex(table: Table) -> str:
    """A `tabular` for the booktabs package."""

    def line(cells: Sequence[str]) -> str:
        return " & ".join("".join(_LATEX.get(sign, sign) for sign in printable(cell)) for cell in cells) + r" \\"

    columns = "".join("r" if right else "l" for right in table.aligns_right())
    body = [line(table.headings), r"\midrule", *map(line, table.rows)]
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", r"\toprule", *body, r"\bottomrule", r"\end{tabular}", ""])
