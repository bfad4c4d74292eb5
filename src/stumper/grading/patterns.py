"""Regular expressions that are compiled on first use. Compiling them all would double the time to import."""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._recipe = source, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(*self._recipe), name)
        setattr(self, name, value)
        return value


def pattern(source: str, flags: int = 0) -> re.Pattern[str]:
    return cast("re.Pattern[str]", _Deferred(source, flags))
