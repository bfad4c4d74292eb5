"""The statistical sections of the page: each analysis that the results can bear."""

from contextlib import suppress

import polars as pl

from stumper.analysis.abilities import irt
from stumper.analysis.auditing import audit
from stumper.analysis.comparing import compare
from stumper.analysis.results import Results
from stumper.analysis.selection import unselected
from stumper.core.errors import InputError
from stumper.report.abilities import abilities_section
from stumper.report.audits import audit_section
from stumper.report.comparisons import comparison_section
from stumper.report.section import Section

_ALL_PAIRS = 6
"""With more sides than this, the best is set against each of the rest."""
_MOST_SIDES, _FEWEST_MODELS, _FEWEST_ITEMS = 150, 3, 10


def sections(results: Results) -> list[Section]:
    results = unselected(results)
    scored, found = results.attempts.filter("scored"), []
    for between in ("model", "cohort", "condition", "form"):
        if between in scored.columns and (between != "cohort" or not scored["cohort"].equals(scored["model"])):
            means = scored.drop_nulls(between).group_by(between).agg(pl.mean("correct"))
            sides = means.sort("correct", between, descending=[True, False])[between].cast(pl.String).to_list()
            if 2 <= len(sides) <= _MOST_SIDES:
                with suppress(InputError):  # The sides have nothing in common.
                    compared = compare(results, between, sides if len(sides) <= _ALL_PAIRS else sides[:1])
                    found.append(comparison_section(compared, most_rows=70))
    models, items = scored["model"].n_unique(), scored["item"].n_unique()
    if models >= _FEWEST_MODELS and items >= _FEWEST_ITEMS:
        roles = results.everything.filter("scored")["role"].n_unique()
        with suppress(InputError):  # The matrix is over the size limit.
            found.append(
                abilities_section(irt(results, "2pl" if models >= 20 else "rasch", by="role" if roles > 1 else None))
            )
            found.append(audit_section(audit(results), top=10))
    return found
