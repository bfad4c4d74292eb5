"""Labels: numbers or letters in cells, given or written, that say what kind of region each lies in."""

from collections.abc import Callable
from functools import lru_cache

from stumper.pencil.constraints.kinds import Check, Fault, Faults
from stumper.pencil.grid import mask_of, members
from stumper.pencil.puzzle import Puzzle

Labels = dict[str, int]
"""The cells that have each label."""
Kind = Callable[[int], str | None]
"""The label that a whole region calls for."""


def labels_of(p: Puzzle, on: int) -> Labels:
    return _labels(p, on & p.notes) if p.genre.marks else {}


@lru_cache(maxsize=16)
def _labels(p: Puzzle, written: int) -> Labels:
    planes = ((name, p.marks.plane(written | p.marks.printed, index)) for name, index in p.marks.index.items())
    return {name: cells for name, cells in planes if cells}


def labels_in(labels: Labels, cells: int) -> list[str]:
    return [name for name, labelled in labels.items() if labelled & cells]


def written_in(p: Puzzle, on: int, cells: int) -> int:
    return on & p.notes & p.marks.stack * cells if on & p.notes else 0


def with_labels(p: Puzzle, check: Callable[[Labels], Check]) -> Check:
    """A check that reads the labels in the cells that it blames."""

    def find(on: int, off: int, near: int) -> Faults:
        for fault in check(labels_of(p, on)).find(on, off, near):
            yield fault._replace(on=fault.on | written_in(p, on, fault.where))

    return Check(find)


def unlike_neighbours_of(p: Puzzle, kind: Kind, settled: Callable[[int, Labels], object]) -> Check:
    """No border has the same kind of region on both sides.

    Cells that borders surround are a whole region once nothing in them is undecided, or sooner if they are `settled`:
    other rules forbid dividing them.
    """
    edges, grid = p.edges, p.grid

    def find(on: int, off: int, near: int) -> Faults:
        labels, joins = labels_of(p, on), edges.split(edges.all & ~on)
        undecided, near = edges.touched(edges.all & ~on & ~off), sum(grid.parts(near & edges.mask, *joins))
        known, region_of = dict(labels), dict[int, int]()
        for region in grid.parts(grid.grown(near) & edges.mask, *joins):
            if (not region & undecided or settled(region, labels)) and (name := kind(region)):
                known[name] = known.get(name, 0) | region
                region_of |= dict.fromkeys(members(region), region)
        for name, cells in known.items():
            for border in members(edges.inside(cells) & on):
                a, b = (region_of.get(cell, 1 << cell) for cell in edges.ends(border))
                if a != b:
                    ends, proof = mask_of(edges.ends(border)), 0
                    for cell in members(ends & ~labels.get(name, 0)):
                        proof |= edges.boundary(region_of[cell]) | edges.inside(region_of[cell]) & off
                    yield Fault(a | b, 1 << border | proof & on | written_in(p, on, a | b), proof & off)

    return Check(find)


def implied_borders(size: Callable[[str], int]) -> Callable[[Puzzle, int, int], tuple[int, int]]:
    """Different labels are parted, equal ones are joined, and a group that has reached its size is closed."""

    def implied(p: Puzzle, on: int, off: int) -> tuple[int, int]:
        edges, labels = p.edges, labels_of(p, on)
        labelled, alike = sum(labels.values()), 0
        for name, cells in labels.items():
            alike |= (inside := edges.inside(cells))
            for group in p.grid.parts(cells, *edges.split(inside & ~on & ~p.printed)):
                if group.bit_count() == size(name):
                    on |= edges.boundary(group)
        on |= edges.inside(labelled) & ~alike
        return on, (off | alike) & ~on

    return implied


def true_labels(p: Puzzle, solution: int, kind: Kind) -> int:
    """The label of every cell of a solution, as facts."""
    regions = p.grid.parts(p.edges.mask, *p.edges.split(~solution))
    named = ((region, p.marks.index.get(kind(region) or "")) for region in regions)
    return sum(region << p.marks.fact(0, value) for region, value in named if value is not None) & ~p.marks.printed
