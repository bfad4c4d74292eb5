"""What differs between operating systems."""

import asyncio
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_MOST_OPEN_FILES = 10_240  # macOS refuses more.

OWN_GROUP: dict[str, Any]
"""Starts a process that Ctrl-C does not reach, so that the runner decides when it ends."""
NEW_LOOP: Callable[[], asyncio.AbstractEventLoop] | None
"""Makes a loop that can start processes. On Windows, Jupyter changes the default to one that cannot."""

if sys.platform == "win32":
    OWN_GROUP, NEW_LOOP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}, asyncio.ProactorEventLoop
else:
    OWN_GROUP, NEW_LOOP = {"start_new_session": True}, None


def allow_many_connections() -> None:
    """Each call in flight is an open file, and a shell allows only 256 on macOS and 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _MOST_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_OPEN_FILES)
        if 0 <= soft < wanted:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
