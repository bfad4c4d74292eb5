"""The samples that lm-evaluation-harness writes with `--log_samples`."""

import json
import re
from collections.abc import Iterator
from typing import Any

from stumper.core.item import Item
from stumper.core.record import Record
from stumper.formats.cells import number, written
from stumper.formats.layouts.base import Table, outcome_of, required
from stumper.formats.rows import NotATable, Row
from stumper.formats.sources import Source
from stumper.formats.text import read_text

COLUMNS = ("doc_id", "doc", "resps", "filtered_resps")

_NAME = re.compile(r"(?:samples_)?(.+?)(?:_(\d{4}-\d\d-\d\dT[\d.-]+))?")
_METRICS = ("exact_match", "acc", "acc_norm", "math_verify", "em", "prompt_level_strict_acc", "pass@1", "pass_at_1")


def recognises(table: Table) -> bool:
    return table.has(*COLUMNS)


def read(table: Table) -> Iterator[Record]:
    """Each filter marks the same responses again, so each is a condition and never a repeat."""
    named = _NAME.fullmatch(table.source.stem)
    task, date = named.groups() if named else ("task", None)
    model = _model(table.source, date)
    for row in table.rows:
        metric, *others = _metrics(row)
        item = Item(
            id=f"{task}/{required(row, 'doc_id', 'doc_id')}",
            question=_question(row.cells.get("doc")),
            gold=row.text("target"),
            tags={"task": task},
        )
        condition = "plain" if (name := row.text("filter")) in (None, "none") else str(name)
        answer, response = _answer(row)
        yield Record(
            item=item,
            model=model,
            outcome=outcome_of(row.cells[metric], row, metric),
            condition=condition,
            repeat=table.repeats.take(model, item.id, condition),
            answer=answer,
            response=response,
            labels={name: value for name in others if (value := number(row.cells[name])) is not None},
        )


def _model(source: Source, date: str | None) -> str:
    """The name in the run's summary, else that of the folder, where the harness writes `__` for `/`."""
    folder = source.path.absolute().parent
    if (summary := folder / f"results_{date}.json").is_file():
        try:
            if name := json.loads(read_text(summary)).get("model_name"):
                return str(name)
        except (ValueError, AttributeError):
            pass
    return "model" if source.stem == "stdin" else folder.name.replace("__", "/")


def _metrics(row: Row) -> list[str]:
    declared = row.cells.get("metrics")
    names = dict.fromkeys([*_METRICS, *map(written, declared if isinstance(declared, list) else [])])
    if found := [name for name in names if isinstance(row.cells.get(name), str | bool)]:
        return found
    raise NotATable(f"{row.place}: the sample has no mark such as acc or exact_match. Use a task that gives one.")


def _question(doc: Any) -> str:
    fields = {name.lower(): value for name, value in doc.items()} if isinstance(doc, dict) else {}
    names = ("question", "problem", "query", "prompt", "input")
    return next((str(fields[name]) for name in names if isinstance(fields.get(name), str)), "")


def _answer(row: Row) -> tuple[str | None, str | None]:
    """The filtered text and the whole text, or for multiple choice the index of the likeliest option."""
    match row.cells.get("filtered_resps"), row.cells.get("resps"):
        case [str() as answer], [[str() as response, *_]]:
            return None if answer == "[invalid]" else answer.strip(), response
        case [[_, _], [_, _], *_] as options, _:
            likelihoods = [
                value for each in options if isinstance(each, list) and (value := number(each[0])) is not None
            ]
            if len(likelihoods) == len(options):
                return str(likelihoods.index(max(likelihoods))), None
    return None, None
