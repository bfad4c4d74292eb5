"""White and black circles as clues."""

from stumper.pencil.clues import Clues, Look
from stumper.pencil.constraints.kinds import Constraints, Holds
from stumper.pencil.genre import rule
from stumper.pencil.puzzle import Puzzle

WHITE, BLACK = "white", "black"
CIRCLES = Clues(
    values=(WHITE, BLACK),
    url=str,
    file={WHITE: "1", BLACK: "2"}.__getitem__,
    look={WHITE: Look("W", badge="circle"), BLACK: Look("B", badge="disc")}.__getitem__,
    legend="W is a white circle and B is a black one",
)


@rule(
    "A cell with a black circle is shaded, and one with a white circle is not.", "A circle's cell has the wrong colour"
)
def circle_colour(p: Puzzle) -> Constraints:
    for cell, circle in p.clues.items():
        yield Holds(p.shaded(cell) if circle == BLACK else p.unshaded(cell), [cell])
