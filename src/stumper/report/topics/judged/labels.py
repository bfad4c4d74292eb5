"""Step counts, picks among candidates, and a table for any other label."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from stumper.analysis.judging import Judging
from stumper.analysis.matching import parts
from stumper.analysis.results import Results
from stumper.report.section import Section, Table, label, percent, whole
from stumper.report.topics.judged import cells
from stumper.report.topics.judged.cells import has, mean_and_spread, share, spelled, trust
from stumper.stats.intervals import accuracy_interval
from stumper.store.labels import JUDGED_CORRECT
from stumper.store.votes import Vote

_STEPS = ("steps", "creative_steps", "rudimentary_steps")
_SHOWN_ELSEWHERE = {*_STEPS, *(f"reference_{name}" for name in _STEPS), JUDGED_CORRECT, "brute_force", "adequate"}
_SHOWN_ELSEWHERE |= {"correction", "confession", "gold_ok", "wording_ok", "format_ok"}


def steps_section(results: Results, judging: Judging) -> Section | None:
    def row(names: Sequence[str], which: str, counts: pl.DataFrame) -> list[str]:
        total, *kinds = (mean_and_spread(counts[name], 1) for name in _STEPS)
        return [*names, which, whole(len(counts)), total, f"{counts.select(pl.median('steps')).item():.1f}", *kinds]

    frame = cells.originals(results)
    keys, rows, notes, findings = cells.solver_keys(frame), [], [], []
    reference = [judging.of_items(f"reference_{name}") for name in _STEPS]
    counted = [[each[item] for each in reference] for item in reference[0] if all(item in each for each in reference)]
    if counted:
        counts = pl.DataFrame(counted, dict.fromkeys(_STEPS, pl.Float64), orient="row")
        rows.append(row(["the reference", *[""] * (len(keys) - 1)], "all", counts))
        notes.append(trust(judging, "reference_steps"))
        findings.append(_steps_finding("A reference solution", counts))
    if "steps" in judging.said and all(has(frame, name) for name in _STEPS):
        for place, part in parts(frame.drop_nulls(_STEPS), keys):
            sides = {"all": part, "correct": part.filter("correct")}
            rows += [row(spelled(place), which, side) for which, side in sides.items() if len(side)]
        notes.append(trust(judging, "steps"))
        findings.insert(0, _steps_finding("A model's solution", frame))
    headings = [*keys, "solutions", "labelled", "steps", "median", "creative", "rudimentary"]
    table = Table("Step counts", headings, rows, note=" ".join(["Means and standard deviations.", *notes]))
    return Section("Steps", findings, [table]) if rows else None


def pick_section(judging: Judging) -> Section | None:
    picks: dict[tuple[str, str], list[Vote]] = defaultdict(list)
    for vote in judging.votes:
        if vote.right:
            picks[vote.stage, vote.judge].append(vote)
    letters = sorted({str(vote.right) for cast in picks.values() for vote in cast})
    rows, findings = [], []
    for (stage, judge), cast in picks.items():
        marks = [(vote, all(vote.labels.values())) for vote in cast if vote.state == "labelled"]
        figures = ["–"] * (3 + len(letters))
        if marks:
            sizes = Counter(vote.subject.item for vote, _ in marks)
            hits = Counter(vote.subject.item for vote, right in marks if right)
            figures = [
                percent(hits.total() / len(marks)),
                cells.span(*accuracy_interval([hits[item] for item in sizes], list(sizes.values()))),
                percent(sum(1 / vote.candidates for vote, _ in marks) / len(marks)),
                *(
                    share(pl.Series([right for vote, right in marks if vote.right == at], dtype=pl.Boolean))
                    for at in letters
                ),
            ]
            findings.append(f"{judge} picks the right candidate {figures[0]} of the time; chance is {figures[2]}.")
        rows.append([stage, judge, whole(len(cast)), whole(len(marks)), *figures])
    headings = [
        "stage",
        "judge",
        "asked",
        "labelled",
        "right",
        "95% interval",
        "chance",
        *(f"at {at}" for at in letters),
    ]
    note = "The last columns give accuracy by the place of the right candidate, which shows a bias to a place."
    return Section("Picking the right answer", findings, [Table("Picks", headings, rows, note=note)]) if rows else None


def other_section(results: Results, judging: Judging) -> Section | None:
    """A judge of the user's own gets its table with no code."""
    asked = {name: vote for vote in judging.votes if not vote.right for name in vote.names}
    tables, of_items = [], []
    for name in (name for name in asked if name not in _SHOWN_ELSEWHERE):
        subjects = {vote.subject for vote in judging.votes if name in vote.names}
        column = f"labels.{name}" if f"labels.{name}" in results.tags else name
        if not asked[name].subject.attempt:
            values = pl.Series(name, list(judging.of_items(name).values()), strict=False)
            of_items.append((name, len(subjects), values))
        elif column in results.tags:
            frame = results.everything.filter(pl.col("attempt").is_in([subject.attempt for subject in subjects]))
            if has(frame, column):
                tables.append(label_table(frame, column, cells.solver_keys(frame), name, trust(judging, name)))
    for name, count, values in of_items:
        if len(values):
            headings, figures = _figures(values, values)
            row = [whole(count), whole(len(values)), *figures]
            tables.append(Table(f"Items: {name}", ["items", "labelled", *headings], [row], note=trust(judging, name)))
    return Section("Other labels", tables=tables) if tables else None


def label_table(
    frame: pl.DataFrame, column: str, keys: Sequence[str], title: str, note: str, classes: Sequence[str] = ()
) -> Table:
    """The share of each class among those labelled, or the mean of a count."""
    every = pl.Series([*classes, *frame[column].drop_nulls()]) if classes else frame[column]
    truth = frame[column].dtype == pl.Boolean
    rows = [
        [
            *(*spelled(place), whole(len(part)), whole(part[column].count())),
            *(*_figures(part[column], every)[1], *[cells.interval(part, column) if truth else ""] * truth),
        ]
        for place, part in parts(frame, keys)
    ]
    headings = [*keys, "attempts", "labelled", *_figures(every, every)[0], *["95% interval"] * truth]
    return Table(title, headings, rows, note=f"Of those labelled. {note}")


def _figures(values: pl.Series, every: pl.Series) -> tuple[list[str], list[str]]:
    if every.dtype == pl.Boolean:
        return ["true"], [share(values)]
    if every.dtype.is_numeric():
        return ["mean"], [mean_and_spread(values, 1)]
    classes = every.drop_nulls().unique(maintain_order=True)
    return [label(each).replace("_", " ") for each in classes], [share(values == each) for each in classes]


def _steps_finding(subject: str, counts: pl.DataFrame) -> str:
    steps, creative = counts.select(pl.mean("steps", "creative_steps")).row(0)
    return f"{subject} has {steps:.1f} steps on average, {creative:.1f} of them creative."
