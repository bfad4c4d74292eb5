"""What every request passes first: who may ask, from where, and how much."""

import hmac
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MOST_BYTES = 64 * 1024
POLICY = "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; form-action 'self'"
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    # Under `no-referrer` browsers send `Origin: null` with our own forms.
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Guard:
    """Wraps an app. `names` are the host names that it answers to beside loopback's, and None is any name.

    With a `token`, every request needs it: once as `?token=`, and from then on as a cookie.
    """

    def __init__(
        self, app: ASGIApp, *, names: Collection[str] | None = (), token: str = "", most_bytes: int = MOST_BYTES
    ) -> None:
        self.app, self.token, self.most_bytes = app, token, most_bytes
        self.names = None if names is None else {name.lower() for name in names}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        if refusal := self._from_elsewhere(request) or self._without_token(request):
            return await refusal(scope, receive, send_with_headers)
        if (messages := await self._body(request, receive)) is None:
            refusal = PlainTextResponse(f"A request may hold at most {self.most_bytes:,} bytes. Send less.", 413)
            return await refusal(scope, receive, send_with_headers)

        async def replay() -> Message:
            return messages.pop(0) if messages else await receive()

        return await self.app(scope, replay, send_with_headers)

    def _from_elsewhere(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        name = _name(f"//{host}")
        # Another site can point its own name at this address, and would then be allowed to read the pages.
        if not name or (self.names is not None and not is_loopback(name) and name not in self.names):
            return PlainTextResponse("This server does not go by that name. Open the address that it printed.", 421)
        if request.method in ("GET", "HEAD"):
            return None
        origin = request.headers.get("origin", "").lower()
        # A proxy in front may have replaced the Host header.
        ours = not origin or origin.partition("://")[2] == host or _name(origin) in (self.names or ())
        if not ours or request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
            return PlainTextResponse("Only this server's own pages may send changes.", 403)
        return None

    def _without_token(self, request: Request) -> Response | None:
        if not self.token:
            return None
        # Cookies are shared between the ports of a host.
        cookie = f"stumper-{(request.scope.get('server') or ('', ''))[1]}"
        if request.method == "GET" and self._is_token(request.query_params.get("token", "")):
            url = request.url.remove_query_params("token")
            response = RedirectResponse("/" + url.path.lstrip("/\\") + (f"?{url.query}" if url.query else ""), 303)
            response.set_cookie(cookie, self.token, httponly=True, samesite="lax")
            return response
        if self._is_token(request.cookies.get(cookie, "")):
            return None
        return PlainTextResponse("This server needs its token. Open the whole address that it printed.", 401)

    def _is_token(self, given: str) -> bool:
        return hmac.compare_digest(given.encode(errors="replace"), self.token.encode())

    async def _body(self, request: Request, receive: Receive) -> list[Message] | None:
        """The messages that carry the body, or None as soon as it is known to be too large."""
        stated = request.headers.get("content-length", "0")
        if not stated.isdecimal() or len(stated) > 18 or int(stated) > self.most_bytes:
            return None
        messages: list[Message] = []
        size = 0
        while not messages or messages[-1].get("more_body"):
            messages.append(await receive())
            size += len(messages[-1].get("body", b""))
            if size > self.most_bytes:
                return None
        return messages


def _name(url: str) -> str:
    try:
        return urlsplit(url).hostname or ""
    except ValueError:
        return ""
