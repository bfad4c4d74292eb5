"""The default stage: items × models × conditions × repeats."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Literal

from pydantic import Field

from stumper.core.errors import InputError
from stumper.core.item import Tag
from stumper.study.part import Several
from stumper.study.stages.base import Cast, Pick, Scene, Stage, has_tags, named


class Solve(Stage):
    kind: Literal["solve"] = "solve"
    name: str = "solve"
    models: Several[str] = ()
    conditions: Several[str] = ()
    where: dict[str, Several[Tag]] = Field(default_factory=dict)
    """Only the items with one of these values of each tag."""
    repeats: int | None = Field(default=None, ge=1, le=100_000)

    @property
    def fixed(self) -> bool:
        return True

    def check(self, cast: Cast) -> None:
        named("model", self.models, cast.models)
        named("condition", self.conditions, cast.conditions)
        if not cast.has_items:
            raise InputError("there are no items. Add an [[items]] table with a family or a file.")

    def rounds(self, scene: Scene) -> Iterator[Iterable[Pick]]:
        yield self._picks(scene)

    def _picks(self, scene: Scene) -> Iterator[Pick]:
        models = named("model", self.models, scene.cast.models)
        conditions = named("condition", self.conditions, scene.cast.conditions)
        repeats = range(1, 1 + (self.repeats or scene.cast.repeats))
        idle = {condition.name for condition in conditions}
        for item, place in scene.items():
            if has_tags(item, self.where):
                suited = [condition for condition in conditions if condition.suits(item)]
                idle -= {condition.name for condition in suited}
                for condition, model, repeat in product(suited, models, repeats):
                    yield Pick(item, model, condition, repeat, priority=repeat + place)
        if idle:
            raise InputError(
                f"stage {self.name!r} has no item for the condition {min(idle)!r}. Check the stage's `where`, "
                "and that the items have any hint or solution that it asks for, or are pencil puzzles if it is agentic."
            )
