"""The leaderboard, and the report's sections."""

from base64 import b64encode
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from stumper.analysis.accuracy import accuracy
from stumper.analysis.results import Results
from stumper.analysis.selection import unselected
from stumper.report import statistics
from stumper.report.accuracy import cautions
from stumper.report.contents import DEFAULT_BY, View, all_sections
from stumper.report.section import Chart, Section, dollars, whole
from stumper.report.sweeps import sweep_sections
from stumper.report.theme import INK, inline_svg
from stumper.web.viewer.visit import Context, Visit

ROWS_A_PAGE = 50
_INK = f"<style>svg {{ color: {INK} }} @media (prefers-color-scheme: dark) {{ svg {{ color: #e4e8ef }} }}</style></svg>"


class Drawn(NamedTuple):
    section: Section
    pictures: Sequence[str]


def overview(visit: Visit) -> Context:
    results, original = visit.snapshot.results, visit.site.original
    frame = results.attempts
    rows = accuracy(results, DEFAULT_BY).sort("accuracy", descending=True, nulls_last=True, maintain_order=True)
    pager = visit.pager(len(rows), ROWS_A_PAGE)
    counts = {"attempt": len(frame), **{name: frame[name].n_unique() for name in ("item", "model", "condition")}}
    facts = {name + "s" * (count != 1): whole(count) for name, count in counts.items()}
    whole_study = original or results
    spent = max(whole_study.spend.usd, float(whole_study.everything["cost_usd"].sum()))
    # The flagged verdicts have a page of their own here.
    warnings = [text for text in cautions(whole_study) if "`stumper export`" not in text]
    if _items_differ(frame):
        warnings.append("These rows were not all given the same items, so their order is not a ranking.")
    return {
        "facts": facts | ({"spent": dollars(spent)} if spent else {}),
        "rows": rows[pager.slice].to_dicts(),
        "pager": pager,
        "conditions": counts["condition"] > 1,
        "warnings": warnings,
        "done": len(results.everything),
        "to_do": whole_study.cells_not_run,
        "report": visit.slowly("report", lambda: _report(whole_study, curves_only=original is not None)),
    }


def _items_differ(frame: pl.DataFrame) -> bool:
    return bool((frame.group_by(DEFAULT_BY).agg(pl.n_unique("item"))["item"] < frame["item"].n_unique()).any())


def _report(results: Results, *, curves_only: bool) -> list[Drawn]:
    """Other sections than the curves can quote answers and comments."""
    if results.attempts.is_empty():
        return []
    if curves_only:
        sections = list(sweep_sections(unselected(results)))
    else:
        by, across = View().on(results)
        sections = [*all_sections(results, View()), *statistics.sections(results)]
        if tuple(by) == DEFAULT_BY and not across:
            del sections[0]  # It is the leaderboard.
    return [Drawn(section, [_picture(chart) for chart in section.figures]) for section in sections]


def _picture(chart: Chart) -> str:
    """As an image, since the page's policy forbids the inline styles of a figure."""
    svg = inline_svg(chart).rpartition("</svg>")[0] + _INK
    return f"data:image/svg+xml;base64,{b64encode(svg.encode()).decode()}"
