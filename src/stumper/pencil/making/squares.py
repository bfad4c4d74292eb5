"""Random numbers in cells, with none repeated in a unit."""

from collections.abc import Sequence

from stumper.pencil.grid import mask_of, members
from stumper.pencil.making.recipe import Canvas


def fill(canvas: Canvas, units: Sequence[Sequence[int]], top: int) -> dict[int, int]:
    """Numbers from 1 to `top`. The tightest cell goes first, and one with no number left takes one from its peers."""
    peers: dict[int, dict[int, None]] = {}
    for unit in units:
        for cell in unit:
            peers.setdefault(cell, {}).update({other: None for other in unit if other != cell})
    every = (2 << top) - 2
    numbers: dict[int, int] = {}
    options = dict.fromkeys(canvas.rng.shuffled(peers), every)
    while options:
        cell = min(options, key=lambda each: options[each].bit_count())
        held = [numbers[other] for other in peers[cell] if other in numbers]
        choices = list(members(options.pop(cell))) or [each for each in members(every) if held.count(each) == 1]
        numbers[cell] = number = canvas.rng.choice(choices or held)
        for other in peers[cell]:
            if other in options:
                options[other] &= ~(1 << number)
            elif numbers[other] == number:
                del numbers[other]
                for freed in (other, *(each for each in peers[other] if each in options)):
                    options[freed] = every & ~mask_of(numbers[each] for each in peers[freed] if each in numbers)
    return numbers


def latin(canvas: Canvas) -> dict[int, int]:
    grid = canvas.grid
    return fill(canvas, [*grid.rows, *grid.columns], max(grid.width, grid.height))
