"""`stumper grade`: marks a file of anyone's responses."""

import json
import sys
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stumper.cli.job import Cluster, Jobs, writing
from stumper.core.errors import InputError, StumperError

if TYPE_CHECKING:
    from stumper.formats.rows import Row
    from stumper.grading import Policy

app = typer.Typer()

_USUAL = {
    "id": "id item_id item problem_idx problem_id question_id unique_id idx",
    "gold": "gold gold_answer ground_truth correct_answer expected_answer reference_answer target expected reference",
    "response": "response model_response model_output completion output generation prediction",
    "question": "question problem prompt",
    "options": "options choices",
    "candidates": "candidates",
    "finish_reason": "finish_reason stop_reason",
    "correct": "correct is_correct",
    "answer": "answer",
}
_ALIASES = {field: names.split() for field, names in _USUAL.items()}
_SHOWN = 10


@app.command("grade")
def grade_file(
    file: Annotated[str, typer.Argument(help="A table with the columns gold and response, or - for standard input.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each row.")] = False,
    output: Annotated[str | None, typer.Option("-o", "--output", help="Write those lines to this file.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Count only one marked answer, as a reward does.")] = False,
    evaluated: Annotated[bool, typer.Option("--evaluated", help="Refuse a formula in place of its value.")] = False,
    modulo: Annotated[int | None, typer.Option(help="Compare answers modulo this.")] = None,
    rounding: Annotated[
        int, typer.Option(min=0, help="The significant digits that a rounded decimal needs; 0 allows no rounding.")
    ] = 3,
    thinking: Annotated[bool, typer.Option("--thinking", help="The prompts opened a thinking block.")] = False,
    jobs: Jobs = 1,
    cluster: Cluster = None,
) -> None:
    """Mark a file of responses against their golds, with no model call.

    Optional columns: id, question, options, candidates, finish_reason, and correct for marks to compare with.
    """
    from stumper.grading import Policy
    from stumper.grading.marking import VERSION

    policy = Policy(strict=strict, evaluated=evaluated, modulo=modulo, rounding=rounding or None, thinking=thinking)
    as_json, tally = as_json or output == "-", Tally()
    with writing(jobs, cluster, output, ["grade", VERSION, repr(policy)], prints=as_json) as (job, stream):
        for result, gold in job.watched("grading", job.map(partial(_graded, policy), read_cases(file))):
            tally.add(gold, result)
            if as_json or output:
                stream.write(json.dumps(result, ensure_ascii=False) + "\n")
    if not as_json:
        tally.show()
    elif tally.labelled:
        print(tally.agreement(), file=sys.stderr)
    if faults := tally.outcomes["error"]:
        raise InputError(f"{tally.first_fault} {faults:,} of {tally.outcomes.total():,} rows could not be read.")


def read_cases(file: str) -> Iterator[dict[str, Any]]:
    """Each row as plain values. A row that cannot be read has an `error`, so that the rest are not lost."""
    from stumper.formats.tables import read_rows

    count, seen_sound = 0, False
    for count, row in enumerate(read_rows(file, [*_ALIASES, *_ALIASES["gold"]], keep_going=True), 1):
        columns = _columns(tuple(row.cells))
        if not row.error and not seen_sound and ("response" not in columns or ("gold" not in columns and count == 1)):
            _refuse_columns(row, columns)
        seen_sound |= not row.error
        try:
            yield _case(row, columns, count)
        except StumperError as error:
            yield {"id": _id(row, columns, count), "error": str(error)}
    if not count:
        raise InputError(f"{file}: there are no rows. Each row needs a gold and a response.")


def _graded(policy: "Policy", case: Mapping[str, Any]) -> tuple[dict[str, Any], object]:
    return grade_case(case, policy), case.get("gold")


def grade_case(case: Mapping[str, Any], policy: "Policy") -> dict[str, Any]:
    from stumper.grading import grade

    if "error" in case:
        return {
            "id": case["id"],
            "correct": False,
            "outcome": "error",
            "answer": None,
            "rule": "unreadable_row",
            **case,
        }
    terms = {name: case[name] for name in ("options", "candidates", "finish_reason")}
    verdict = grade(case["response"], case["gold"], case["question"], policy=policy, **terms)
    found = {name: getattr(verdict, name) for name in ("correct", "outcome", "answer", "rule", "span", "review")}
    return {"id": case["id"], **found} | ({} if case["label"] is None else {"label": case["label"]})


@lru_cache(maxsize=64)
def _columns(names: tuple[str, ...]) -> dict[str, str]:
    from stumper.formats.choices import option_columns
    from stumper.formats.rows import find_columns

    columns = find_columns(names, _ALIASES)
    # "answer" is the gold beside a response, and the response beside a gold.
    if (answer := columns.pop("answer", None)) and len(absent := {"gold", "response"} - set(columns)) == 1:
        columns[absent.pop()] = answer
    return option_columns(names) | columns


def _refuse_columns(row: "Row", columns: Mapping[str, str]) -> None:
    from stumper.formats.rows import listed

    absent = " and no ".join(name for name in ("gold", "response") if name not in columns)
    raise row.fault(f"there is no {absent} column among {listed(row.cells)}. Name the columns gold and response.")


def _id(row: "Row", columns: Mapping[str, str], count: int) -> object:
    from stumper.formats.cells import Numeral, written

    cell = row.cells.get(columns.get("id", ""))
    if isinstance(cell, Numeral) and cell.removeprefix("-").isdecimal() and len(cell) < 600:
        return int(cell)
    return written(cell).strip() or count


def _case(row: "Row", columns: Mapping[str, str], count: int) -> dict[str, Any]:
    from stumper.formats import choices, golds
    from stumper.formats.cells import missing, truth, with_point, written

    if row.error:
        raise InputError(row.error)
    options = choices.options_of(row, columns)
    candidates = choices.parsed(row.cells.get(columns.get("candidates", ""))) or []
    if not isinstance(candidates, list):
        raise row.fault('the candidates are not a list. Write them as ["Ann", "Bob"].')
    label = row.text(columns.get("correct"))
    if not missing(label) and truth(label) is None:
        raise row.fault(f"correct is {label!r:.40}. Write true or false, or leave it blank.")
    response = row.text(columns.get("response")) and written(row.cells[columns["response"]])
    return {
        "id": _id(row, columns, count),
        "gold": choices.gold_of(row, columns) if options else golds.gold_of(row, columns.get("gold")),
        "response": with_point(response) if response and row.decimal_comma else response,
        "question": row.text(columns.get("question")),
        "options": options,
        "candidates": [written(each) for each in candidates],
        "finish_reason": row.text(columns.get("finish_reason")),
        "label": None if missing(label) else truth(label),
    }


class Tally:
    """Counts, and the first few rows that a person should see. Its size does not grow with the file."""

    def __init__(self) -> None:
        self.outcomes: Counter[str] = Counter()
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, list[tuple[str, ...]]] = {"accepted": [], "rejected": [], "review": []}
        self.labelled = 0
        self.first_fault = ""

    def add(self, gold: object, result: Mapping[str, Any]) -> None:
        self.outcomes[result["outcome"]] += 1
        self.first_fault = self.first_fault or result.get("error", "")
        kinds = ["review"] if result.get("review") else []
        if "label" in result and result["outcome"] != "ungraded":
            self.labelled += 1
            self.counts["right" if result["label"] else "wrong"] += 1
            if result["label"] != result["correct"]:
                kinds.append("accepted" if result["correct"] else "rejected")
        for kind in kinds:
            self.counts[kind] += 1
            if self.counts[kind] <= _SHOWN:
                why = result["review"] if kind == "review" else result["rule"]
                self.examples[kind].append((str(result["id"]), _short(gold), _short(result["answer"]), why))

    def agreement(self) -> str:
        counts = self.counts
        agreed = self.labelled - counts["accepted"] - counts["rejected"]
        return (
            f"The file's own marks agree on {agreed:,} of {self.labelled:,} ({agreed / self.labelled:.1%}). "
            f"stumper accepts {counts['accepted']:,} of the {counts['wrong']:,} marked wrong, "
            f"and rejects {counts['rejected']:,} of the {counts['right']:,} marked right."
        )

    def show(self) -> None:
        from stumper.core.verdict import OUTCOMES, UNSCORED
        from stumper.report.section import Section, Table
        from stumper.report.tables import print_sections

        total, correct = self.outcomes.total(), self.outcomes["correct"]
        scored = total - sum(self.outcomes[outcome] for outcome in UNSCORED)
        findings = [
            f"{correct:,} of {scored:,} scored responses are correct"
            + (f" ({correct / scored:.1%})." if scored else ".")
        ]
        findings += [self.agreement()] if self.labelled else []
        counted = [(outcome, f"{self.outcomes[outcome]:,}") for outcome in OUTCOMES if self.outcomes[outcome]]
        tables = [Table("Outcomes", ("outcome", "rows"), counted)]
        titles = {
            "accepted": "Correct here, but marked wrong in the file",
            "rejected": "Not correct here, but marked right in the file",
            "review": "Flagged for review",
        }
        for kind, rows in self.examples.items():
            note = (
                f"The first {_SHOWN} of {self.counts[kind]:,}; --json lists all." if self.counts[kind] > _SHOWN else ""
            )
            tables += [Table(titles[kind], ("id", "gold", "answer", "why"), rows, note=note)] if rows else []
        print_sections([Section("Grades", findings=findings, tables=tables)])


def _short(cell: object) -> str:
    text = " ".join(("" if cell is None else str(cell))[:200].split())
    return text if len(text) <= 32 else text[:31] + "…"
