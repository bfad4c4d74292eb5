"""Which sections a report has."""

import pkgutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module

from stumper.analysis.results import Results
from stumper.analysis.selection import unselected
from stumper.core.errors import InputError
from stumper.report import topics
from stumper.report.accuracy import accuracy_section
from stumper.report.section import Section
from stumper.report.sweeps import breakdown_section, sweep_sections

DEFAULT_BY = ("model", "condition")


@dataclass(frozen=True)
class View:
    """How to cut the results. Left empty, it is the study's own `[report]` table."""

    by: Sequence[str] | None = None
    across: str | None = None
    against: Sequence[str] = ()

    def on(self, results: Results) -> tuple[Sequence[str], str | None]:
        if self.by is None and self.across is None and (own := [run for run in results.runs if run.is_own]):
            layout = own[-1].layout
            # A pilot may not yet have reached the items that carry the study's tags.
            with suppress(InputError):
                by, across = layout.get("by", DEFAULT_BY), layout.get("across")
                return [results.column(key) for key in by], across and results.column(across)
        return DEFAULT_BY if self.by is None else self.by, self.across


def main_sections(results: Results, view: View) -> list[Section]:
    """The accuracy table, and a section for each kind of experiment that the results hold."""
    modules = [import_module(f"{topics.__name__}.{each.name}") for each in pkgutil.iter_modules(topics.__path__)]
    own = [section for module in modules for section in module.sections(results)]
    return [accuracy_section(results, *view.on(results)), *own]


def all_sections(results: Results, view: View) -> list[Section]:
    by, across = view.on(results)
    first, *own = main_sections(results, view)
    # Items that a stage picked by their results would bend a plain curve, so they have sections of their own.
    plain = unselected(results)
    curves = sweep_sections(results if view.against else plain, view.against)
    return [first, *curves, *own, *breakdown_section(plain, [*by, across])]
