"""Stages pick the cells to run. Each kind is a subclass of `Stage` in a module here, and is found by its `kind`."""

import pkgutil
from functools import reduce
from importlib import import_module
from operator import or_
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from stumper.study.stages.base import Stage

if TYPE_CHECKING:
    AnyStage = Stage
else:
    for _module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{_module.name}")
    AnyStage = Annotated[reduce(or_, Stage.__subclasses__()), Field(discriminator="kind")]
