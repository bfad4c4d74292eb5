"""How a model solved it: prompts, judges' labels and the experiments built on them."""

from dataclasses import replace

from stumper.analysis.judging import Judging, judging, repeated_labels
from stumper.analysis.results import Results
from stumper.analysis.reviews import reviews
from stumper.report.section import Section
from stumper.report.topics.judged import brute_force, experiments, judges, labels, prompts
from stumper.report.topics.judged.auditors import review_section
from stumper.store.database import reading


def sections(results: Results) -> list[Section]:
    found = judging(results) if _has_opinions(results) else Judging((), {}, ())
    results = _labels_first(results, found)
    every = [
        prompts.accuracy_section(results, found),
        prompts.population_section(results),
        brute_force.section(results, found),
        labels.steps_section(results, found),
        experiments.correction_section(results, found),
        experiments.rewriting_section(results, found),
        experiments.summary_section(results, found),
        labels.pick_section(found),
        labels.other_section(results, found),
        review_section(reviews(results, found)) if results.databases else None,
        judges.section(found),
        _idle_section(results),
    ]
    return [section for section in every if section]


def _idle_section(results: Results) -> Section | None:
    """A later stage picks from earlier results, and may find none."""
    idle = []
    for path in results.databases:
        with reading(path) as db:
            query = "SELECT name FROM stages WHERE NOT EXISTS (SELECT 1 FROM plan WHERE stage = name) ORDER BY rowid"
            idle += [name for (name,) in db.execute(query)]
    finding = f"These stages have had nothing to work on: {', '.join(dict.fromkeys(idle))}."
    return Section("Idle stages", [finding]) if idle else None


def _labels_first(results: Results, found: Judging) -> Results:
    """A label that shares its name with a tag, such as steps, takes the name in these tables."""
    hidden = {name: f"labels.{name}" for name in found.said if {name, f"labels.{name}"} <= set(results.tags)}
    return replace(results, everything=results.everything.with_columns(**hidden)) if hidden else results


def _has_opinions(results: Results) -> bool:
    if (results.everything["role"] == "judge").any() or repeated_labels(results):
        return True
    for path in results.databases:
        with reading(path) as db:
            if db.execute("SELECT 1 FROM labels WHERE kind = 'person'").fetchone():
                return True
    return False
