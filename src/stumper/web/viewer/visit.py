"""One request for a page: what was asked, what it may read, and how it links to other pages."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.exceptions import HTTPException

from stumper.core.errors import InputError
from stumper.store.database import Database
from stumper.web.viewer.latest import Result
from stumper.web.viewer.site import Site
from stumper.web.viewer.snapshot import Snapshot

T = TypeVar("T")
Context = dict[str, Any]


class Pager(NamedTuple):
    start: int
    size: int
    total: int
    previous: str | None
    next: str | None

    @property
    def slice(self) -> slice:
        return slice(self.start, self.start + self.size)


@dataclass
class Visit:
    site: Site
    snapshot: Snapshot
    db: Database
    view: str
    query: QueryParams
    address: Callable[[str, str], str]
    """Turns a view's name and a query string into a link."""
    live: bool = True
    """False in a static copy, which can have only the pages that are linked to."""
    author: str = ""
    behind: bool = False
    """Some slow work has not caught up, so the page will ask for itself again."""

    @property
    def writable(self) -> bool:
        return self.live and self.site.writable

    def link(self, view: str, /, **query: Any) -> str:
        """An empty value is left out, and a list repeats its key."""
        return self.address(view, urlencode(sorted((key, it) for key, it in query.items() if it), doseq=True))

    def here(self, **changes: Any) -> str:
        return self.link(self.view, **{key: self.query.getlist(key) for key in self.query} | changes)

    def number(self, key: str, default: int = 1) -> int:
        text = self.query.get(key) or str(default)
        if not (text.isascii() and text.isdecimal() and len(text) < 10):
            raise InputError(f"{key} is {text[:40]!r} in the address. Give a whole number.")
        return int(text)

    def pager(self, total: int, size: int, key: str = "page") -> Pager:
        last = max(-(-total // size), 1)
        page = min(max(self.number(key), 1), last)
        before, after = (
            self.here(**{key: other if other > 1 else None}) if 1 <= other <= last else None
            for other in (page - 1, page + 1)
        )
        return Pager((page - 1) * size, size, total, before, after)

    def slowly(self, name: Hashable, work: Callable[[], T]) -> Result[T]:
        """The newest result of some work on the snapshot. The work must not use this visit's connection."""
        result: Result[T] = self.site.job(name).get(self.snapshot.version, work)
        self.behind |= result.key != self.snapshot.version
        return result


def not_found(kind: str, name: str) -> HTTPException:
    return HTTPException(404, f"This study has no {kind} {name[:80]!r}. The link may belong to another database.")
