"""Splits of fresh items as Parquet files, in flat memory."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import count
from pathlib import Path
from typing import Any

from stumper.core.digest import digest
from stumper.core.settings import changed
from stumper.families.generating import Mapper, Sweep
from stumper.integrations.drawing import draw, hits
from stumper.integrations.rows import trl_row, verl_row

LAYOUTS = ("trl", "verl")


def dataset_rows(mapped: Mapper, sweeps: Sequence[Sweep], layout: str, split: str, seed: int) -> Iterator[Any]:
    """What `fresh_items` gives for each sweep, made wherever `mapped` does its work."""
    numbers = count()
    for sweep in sweeps:
        for point in sweep.points:
            settings = {**changed(point), **({"form": sweep.forms} if sweep.forms else {})}
            tasks = ((sweep.name, settings, layout, split, seed, index) for index in count())
            with closing(mapped(_row, tasks)) as draws:
                for _, row in sweep.distinct(point, hits(draws, sweep, split), split):
                    if layout == "verl":
                        row["extra_info"]["index"] = next(numbers)
                    yield row


def _row(task: tuple[str, dict[str, object], str, str, int, int]) -> tuple[str, dict[str, Any]] | None:
    name, settings, layout, split, seed, index = task
    sweep = Sweep(name, settings, 0)
    if (item := draw(sweep, sweep.points[0], split, seed, index)) is None:
        return None
    return digest(item.question), trl_row(item) if layout == "trl" else verl_row(item)


def write_parquet(rows: Iterable[dict[str, Any]], path: Path) -> None:
    """The file appears only when it is whole."""
    import polars as pl

    with tempfile.TemporaryFile(dir=path.parent) as lines:
        lines.writelines(json.dumps(row).encode() + b"\n" for row in rows)
        lines.seek(0)
        draft = path.with_name(f"{path.name}.part")
        try:
            pl.scan_ndjson(lines, infer_schema_length=1).sink_parquet(draft, row_group_size=2000)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
