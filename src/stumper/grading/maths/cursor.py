"""A place in a list of tokens."""

from stumper.grading.maths.tokens import Token
from stumper.grading.maths.tree import TooBig, Unreadable

DEEPEST = 60
_END = Token("", "", 0, 0, False)


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.place = 0
        self.depth = 0

    def peek(self, ahead: int = 0) -> Token:
        place = self.place + ahead
        return self.tokens[place] if place < len(self.tokens) else _END

    def at(self, *kinds: str) -> bool:
        """Whether the next tokens are of these kinds, in this order."""
        if self.peek().kind != kinds[0]:
            return False
        return len(kinds) == 1 or all(self.peek(ahead).kind == kind for ahead, kind in enumerate(kinds))

    def next(self) -> Token:
        token = self.peek()
        self.place += 1
        return token

    def accept(self, *kinds: str) -> bool:
        """Step over the next tokens if they are of these kinds."""
        found = self.at(*kinds)
        self.place += len(kinds) * found
        return found

    def expect(self, *choices: str) -> str:
        kind = self.next().kind
        if kind not in choices:
            raise Unreadable(f"{choices[0]!r} is missing")
        return kind

    def descend(self) -> None:
        self.depth += 1
        if self.depth > DEEPEST:
            raise TooBig("it is nested too deeply")
