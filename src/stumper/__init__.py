"""Find where a language model's reasoning breaks.

Each name loads its layer on first use, so that grading an answer imports no provider or dataframe.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from stumper.core.version import VERSION

if TYPE_CHECKING:
    from stumper.analysis.abilities import irt as irt
    from stumper.analysis.accuracy import accuracy as accuracy
    from stumper.analysis.auditing import audit as audit
    from stumper.analysis.cascades import cascades as cascades
    from stumper.analysis.comparing import compare as compare
    from stumper.analysis.ensembles import panel as panel
    from stumper.analysis.frontier import frontier as frontier
    from stumper.analysis.insight import insight_gaps as insight_gaps
    from stumper.analysis.planning import sample_size as sample_size
    from stumper.analysis.results import Results as Results
    from stumper.analysis.results import load_results as load_results
    from stumper.analysis.thresholds import thresholds as thresholds
    from stumper.core.errors import InputError as InputError
    from stumper.core.errors import StumperError as StumperError
    from stumper.core.family import Family as Family
    from stumper.core.item import Item as Item
    from stumper.core.model import Model as Model
    from stumper.core.model import Price as Price
    from stumper.core.rng import Rng as Rng
    from stumper.core.settings import setting as setting
    from stumper.core.verdict import Checker as Checker
    from stumper.core.verdict import Response as Response
    from stumper.core.verdict import Verdict as Verdict
    from stumper.families.checking import check as check
    from stumper.families.generating import generate as generate
    from stumper.formats.items import read_items as read_items
    from stumper.grading import Policy as Policy
    from stumper.grading import grade as grade
    from stumper.report.page import write_report as write_report
    from stumper.store.merging import merge as merge
    from stumper.study.conditions import Condition as Condition
    from stumper.study.definition import Study as Study
    from stumper.study.estimate import estimate as estimate
    from stumper.study.exporting import export as export
    from stumper.study.importing import import_results as import_results
    from stumper.study.marking import regrade as regrade
    from stumper.study.runner import run as run
    from stumper.study.sources import Items as Items

__version__ = VERSION

_EXPORTS = {
    "analysis.abilities": ["irt"],
    "analysis.accuracy": ["accuracy"],
    "analysis.auditing": ["audit"],
    "analysis.cascades": ["cascades"],
    "analysis.comparing": ["compare"],
    "analysis.ensembles": ["panel"],
    "analysis.frontier": ["frontier"],
    "analysis.insight": ["insight_gaps"],
    "analysis.planning": ["sample_size"],
    "analysis.results": ["Results", "load_results"],
    "analysis.thresholds": ["thresholds"],
    "core.errors": ["InputError", "StumperError"],
    "core.family": ["Family"],
    "core.item": ["Item"],
    "core.model": ["Model", "Price"],
    "core.rng": ["Rng"],
    "core.settings": ["setting"],
    "core.verdict": ["Checker", "Response", "Verdict"],
    "families.checking": ["check"],
    "families.generating": ["generate"],
    "formats.items": ["read_items"],
    "grading": ["Policy", "grade"],
    "report.page": ["write_report"],
    "store.merging": ["merge"],
    "study.conditions": ["Condition"],
    "study.definition": ["Study"],
    "study.estimate": ["estimate"],
    "study.exporting": ["export"],
    "study.importing": ["import_results"],
    "study.marking": ["regrade"],
    "study.runner": ["run"],
    "study.sources": ["Items"],
}
_HOMES = {name: home for home, names in _EXPORTS.items() for name in names}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'stumper' has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f"stumper.{_HOMES[name]}"), name)
    return value


def __dir__() -> list[str]:
    return __all__
