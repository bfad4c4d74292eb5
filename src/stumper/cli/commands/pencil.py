"""`stumper pencil`: check, solve, hint at and show pencil puzzles."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TextIO

import typer

from stumper.cli.job import Cluster, Jobs, ResumableOutput, writing
from stumper.core.errors import InputError

if TYPE_CHECKING:
    from stumper.pencil import Board

app = typer.Typer()
group = typer.Typer(no_args_is_help=True, help="Check, solve and show pencil puzzles.")
app.add_typer(group, name="pencil")

PUZZLE = "A puzz.link URL, a pzprv3 file, or a table whose rows have board, url or puzzlink_url."
Puzzles = Annotated[list[str], typer.Argument(metavar="PUZZLE...", help=PUZZLE)]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Moves = Annotated[list[str] | None, typer.Option("--move", "-m", help="Play this first. May be repeated.")]
Budget = Annotated[int, typer.Option(min=1, help="The most conflicts that the solver may spend on a puzzle.")]
BUDGET = 500_000
Output = tuple[dict[str, Any], str]
Task = tuple[str, bool, str, bool]
"""Where a puzzle is, whether that is a row of a table, its text, and whether the text is an error instead."""
Answer = tuple[str, bool, bool]
"""What to print, whether it is for a row of a table, and whether it is an error."""


def _tasks(puzzles: list[str]) -> Iterator[Task]:
    from stumper.formats.puzzles import puzzle_texts

    for puzzle in puzzles:
        for place, source in puzzle_texts(puzzle):
            where = place or (puzzle if source != puzzle else "")
            yield where, bool(place), str(source), isinstance(source, InputError)


def _answer(work: Callable[["Board"], Output], moves: list[str] | None, as_json: bool, task: Task) -> Answer:
    from stumper.pencil import Board

    where, is_row, source, is_error = task
    try:
        if is_error:
            raise InputError(source)
        board = Board.load(source)
        for move in moves or ():
            board.play(move)
        row, text = work(board)
    except InputError as error:
        return f"{where}: {error}" if where else str(error), is_row, True
    return json.dumps({"genre": board.genre, **row}) if as_json else text, is_row, False


def _print(answers: Iterable[Answer], several: bool, as_json: bool, file: TextIO) -> str | None:
    """A bad row gives a row with `error` and the rest go on. So does a bad argument; the first is returned."""
    failure = None
    for text, is_row, is_error in answers:
        if not is_error:
            print(text, file=file, flush=True)
            continue
        if as_json and (is_row or several):
            print(json.dumps({"error": text}), file=file)
        elif is_row or failure:
            print(f"stumper: {text}", file=sys.stderr)
        failure = failure or (None if is_row else text)
    return failure


def _each(puzzles: list[str], moves: list[str] | None, as_json: bool, work: Callable[["Board"], Output]) -> None:
    answers = map(partial(_answer, work, moves, as_json), _tasks(puzzles))
    if failure := _print(answers, len(puzzles) > 1, as_json, sys.stdout):
        raise InputError(failure)


@group.command()
def check(
    puzzles: Puzzles,
    move: Moves = None,
    final: Annotated[bool, typer.Option("--final", help="Take undecided places as blank.")] = False,
    show_open: Annotated[bool, typer.Option("--open", help="List what is still to be met.")] = False,
    dead_end: Annotated[bool, typer.Option("--dead-end", help="Ask the solver if the board can be completed.")] = False,
    budget: Budget = BUDGET,
    as_json: Json = False,
) -> None:
    """Say whether each board is solved, broken or unfinished, and where it breaks a rule."""

    def work(board: "Board") -> Output:
        report = board.check(final=final)
        row: dict[str, Any] = {"status": report.status, "violations": [each.as_row() for each in report.violations]}
        lines = [f"{board.genre}: {report.status}", *(f"  {each.rule}: {each.message}" for each in report.violations)]
        if show_open:
            row["open"] = [each.as_row() for each in report.open]
            lines += [f"  open, {each.rule}: {each.message}" for each in report.open]
        if dead_end:
            row["dead_end"] = board.dead_end(budget=budget)
            says = {True: "It cannot be completed.", False: "It can be completed.", None: "The budget ran out."}
            lines.append(f"  {says[row['dead_end']]}")
        return row, "\n".join(lines)

    _each(puzzles, move, as_json, work)


@group.command()
def solve(
    puzzles: Puzzles,
    budget: Budget = BUDGET,
    as_json: Json = False,
    output: ResumableOutput = None,
    jobs: Jobs = 1,
    cluster: Cluster = None,
) -> None:
    """Solve each puzzle from its clues and prove the solution unique, or show two, or say that there is none.

    With -o the results are JSON Lines.
    """
    as_json = as_json or output is not None
    work = partial(_answer, partial(_solved, budget), None, as_json)
    with writing(jobs, cluster, output, ["solve", budget]) as (job, file):
        answers = job.watched("solving", job.map(work, _tasks(puzzles)))
        failure = _print(answers, len(puzzles) > 1, as_json, file)
        if failure and len(puzzles) == 1:
            raise InputError(failure)  # There is nothing to write, so an earlier file stays.
    if failure:
        raise InputError(failure)


def _solved(budget: int, board: "Board") -> Output:
    found = board.solve(budget=budget)
    shown: list[dict[str, Any]] = [{"board": each.pzprv3(), "moves": each.moves()} for each in found.boards]
    row = {"url": board.url, "solutions": found.count, **(shown[0] if shown else {"board": None, "moves": []})}
    says = {0: "no solution", 1: "one solution", 2: "several solutions", None: "the budget ran out: raise --budget"}
    text = "\n\n".join([f"{board.genre}: {says[found.count]}", *(each.text() for each in found.boards)])
    return row | ({"second": shown[1]} if shown[1:] else {}), text


@group.command()
def hint(
    puzzles: Puzzles,
    move: Moves = None,
    stage: Annotated[int, typer.Option(min=1, max=3, help="1 says where, 2 which rule, 3 the move.")] = 3,
    budget: Budget = BUDGET,
    as_json: Json = False,
) -> None:
    """Give the next forced move and what forces it, or point to the mistake."""

    def work(board: "Board") -> Output:
        found = board.hint(budget=budget)
        row = asdict(found)
        row.update(stages=found.stages[:stage], rules=found.rules if stage > 1 else ())
        row.update(move=found.move if stage > 2 else None)
        return row, "\n".join(found.stages[:stage])

    _each(puzzles, move, as_json, work)


@group.command()
def show(
    puzzles: Puzzles,
    move: Moves = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Write a .svg, .png or pzprv3 file.")] = None,
    labels: Annotated[bool, typer.Option("--labels", help="Number a picture's rows and columns.")] = False,
    as_json: Json = False,
) -> None:
    """Print a board as text, or save it as a picture or a pzprv3 file. Further boards go to NAME-2 and so on."""
    written: list[Path] = []

    def work(board: "Board") -> Output:
        row = {"url": board.url, "board": board.pzprv3(), "text": board.text()}
        if output is None:
            return row, f"{board.text()}\n"
        kind = output.suffix.lower()
        if kind not in (".svg", ".png", ".txt", ".pzprv3"):
            raise InputError(f"{output}: its name must end in .svg, .png, or .txt or .pzprv3 for a pzprv3 file.")
        written.append(output.with_stem(f"{output.stem}-{len(written) + 1}") if written else output)
        text = board.svg(labels=labels) if kind == ".svg" else board.pzprv3()
        written[-1].write_bytes(board.png(labels=labels) if kind == ".png" else text.encode())
        return row | {"file": str(written[-1])}, f"Wrote {written[-1]}"

    _each(puzzles, move, as_json, work)


@group.command()
def rules(genre: str) -> None:
    """Print a genre's rules and moves, with a worked example."""
    from stumper.pencil.catalog import find_genre
    from stumper.pencil.items import example_text, moves_text, rules_text
    from stumper.pencil.notation.url import example_of

    p = example_of(find_genre(genre))
    print(rules_text(p), moves_text(p), example_text(p.genre), sep="\n\n")


@group.command()
def genres(as_json: Json = False) -> None:
    """List the genres, by their names on puzz.link."""
    from stumper.families.registry import family_names
    from stumper.pencil.catalog import find_genre, genre_names

    families = family_names()
    rows = [{"name": name, "title": find_genre(name).title, "generates": name in families} for name in genre_names()]
    print(json.dumps(rows) if as_json else "\n".join(f"{row['name']:<12}{row['title']}" for row in rows))
