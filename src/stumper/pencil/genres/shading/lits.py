"""LITS: a tetromino in every room."""

from functools import lru_cache

from stumper.pencil.constraints.connectivity import connected
from stumper.pencil.constraints.kinds import Check, Constraints, Fault, Faults, Fresh, Holds
from stumper.pencil.constraints.terms import all_of, any_of, exactly, implies, not_all
from stumper.pencil.genre import Genre, rule
from stumper.pencil.grid import mask_of, orientations
from stumper.pencil.layers import SHADING
from stumper.pencil.notation.codecs import Walls
from stumper.pencil.notation.sections import MARKS, Rooms
from stumper.pencil.puzzle import Puzzle
from stumper.pencil.rules.shading import no_shaded_block, shaded_connected

TETROMINOES = {
    "L": ((0, 0), (1, 0), (2, 0), (2, 1)),
    "I": ((0, 0), (1, 0), (2, 0), (3, 0)),
    "T": ((0, 0), (0, 1), (0, 2), (1, 1)),
    "S": ((0, 0), (0, 1), (1, 1), (1, 2)),
}
LETTERS = {shape: letter for letter, points in TETROMINOES.items() for shape in orientations(points)}


def placements(p: Puzzle, fresh: Fresh) -> Constraints:
    has = [{letter: fresh() for letter in TETROMINOES} for _ in p.rooms]
    for room, letters in zip(p.rooms, has, strict=True):
        shifted = (
            ([cell + p.grid.cell(*point) for point in shape], letter)
            for cell in room
            for shape, letter in LETTERS.items()
        )
        pieces = [(all_of(map(p.shaded, cells)), cells, letter) for cells, letter in shifted if set(cells) <= set(room)]
        yield Holds(any_of(piece for piece, _, _ in pieces), room)
        for cell in room:
            yield Holds(implies(p.shaded(cell), any_of(piece for piece, cells, _ in pieces if cell in cells)), room)
        yield Holds(all_of(implies(piece, letters[letter]) for piece, _, letter in pieces), room)
    for a, b in p.walls:
        if (here := has[p.room_of[a]]) is not (there := has[p.room_of[b]]):
            yield Holds(all_of(not_all([p.shaded(a), p.shaded(b), here[each], there[each]]) for each in here), [a, b])


@rule("Each room has exactly four shaded cells.", "A room does not have four shaded cells")
def four_per_room(p: Puzzle) -> Constraints:
    for room in p.rooms:
        yield Holds(exactly(4, map(p.shaded, room)), room)


@rule("A room's shaded cells are joined within it, making a tetromino.", "A room's shaded cells are not joined")
def one_piece(p: Puzzle) -> Constraints:
    for room in p.rooms:
        yield connected(p, shaded=True, within=mask_of(room))
    for a, b in p.walls:
        if p.room_of[a] == p.room_of[b]:  # A wall that juts into a room parts its cells too.
            yield Holds(not_all([p.shaded(a), p.shaded(b)]))


@rule(
    "Tetrominoes of one shape, turned or mirrored, never share a side.",
    "Two tetrominoes of one shape touch",
    lemmas=placements,
)
def unlike_neighbours(p: Puzzle) -> Constraints:
    rooms = [mask_of(room) for room in p.rooms]

    @lru_cache(maxsize=1024)
    def letter(piece: int) -> str | None:
        return LETTERS.get(next(iter(p.grid.shapes(piece)))) if piece.bit_count() == 4 else None

    def find(on: int, off: int, near: int) -> Faults:
        for piece in (room & on for room in rooms if room & near):
            if shape := letter(piece):
                beside = p.grid.grown(piece) & ~piece & on
                for other in (room & on for room in rooms if room & beside):
                    if letter(other) == shape and (other > piece or not other & near):
                        yield Fault(piece | other, piece | other)

    yield Check(find)


GENRE = Genre(
    name="lits",
    title="LITS",
    goal="Shade some cells.",
    rules=(no_shaded_block, four_per_room, one_piece, unlike_neighbours, shaded_connected),
    marks=SHADING,
    url=(Walls(),),
    file=(Rooms(), MARKS),
    flags={"c": ""},
    example="4/4/9m023g",
)
