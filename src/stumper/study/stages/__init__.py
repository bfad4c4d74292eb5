"""Stages pick the cells to run. Each kind is one module."""

from typing import Annotated

from pydantic import Field

from stumper.study.stages.solve import Solve

AnyStage = Annotated[Solve, Field(discriminator="kind")]
