"""HTTP to one server: one try for each request, and no cap on how many run at once or for how long."""

import socket
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import httpx2

from stumper.core.call import CallError
from stumper.core.version import VERSION
from stumper.providers.hosted.address import is_loopback
from stumper.providers.hosted.events import Json, Lines, encode, parse
from stumper.providers.hosted.failures import ServerError, http_date, read_error

_CONNECT_SECONDS = 30
# Servers commonly close an idle connection after 5 s, and a request sent just then is lost.
_LIMITS = httpx2.Limits(keepalive_expiry=3)
# Routers forget a connection that stays silent while a model thinks, unless it is probed.
_PROBES = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
    (socket.IPPROTO_TCP, getattr(socket, option), 60)
    for option in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL")
    if hasattr(socket, option)
]


class Connection:
    """Requests raise `ServerError` for an error status, and `CallError` when the network fails."""

    def __init__(self, base_url: str, headers: Mapping[str, str], timeout: float) -> None:
        base = httpx2.URL(base_url)
        self._url = cache(lambda path: base.copy_with(path=base.path.rstrip("/") + path) if path else base)
        self._headers = httpx2.Headers({"accept": "application/json", "user-agent": f"stumper/{VERSION}"})
        self._headers.update(headers)
        self._headers.pop("content-type", None)
        self._json_headers = httpx2.Headers([*self._headers.raw, (b"content-type", b"application/json")])
        self._timeout = timeout
        self._limits = {"timeout": httpx2.Timeout(timeout, connect=_CONNECT_SECONDS).as_dict()}
        self._proxy = None if is_loopback(base_url) else _proxy_for(base)
        # Loading the certificates takes as long as twenty calls, so it is done once, and only for TLS.
        self._tls = httpx2.create_ssl_context() if base.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # A pool looks over all its connections for each request, so each call in flight gets a pool to itself.
        self._idle = [self._new_pool()]
        self._closed = False
        self.clock: float | None = None
        """The server's time at its last JSON answer."""

    def _new_pool(self) -> httpx2.AsyncHTTPTransport:
        return httpx2.AsyncHTTPTransport(verify=self._tls, proxy=self._proxy, limits=_LIMITS, socket_options=_PROBES)

    @asynccontextmanager
    async def exchange(
        self, path: str, body: Mapping[str, Any] | None = None, query: Json | None = None, **form: Any
    ) -> AsyncIterator[httpx2.Response]:
        """POST a body or a form, or else GET, and give the response while it is still arriving."""
        url = self._url(path).copy_merge_params(query) if query else self._url(path)
        headers, content = (self._json_headers, encode(body)) if body else (self._headers, None)
        method = "POST" if body or form else "GET"
        request = httpx2.Request(method, url, headers=headers, content=content, extensions=self._limits, **form)
        pool = self._idle.pop() if self._idle else self._new_pool()
        try:
            response = await pool.handle_async_request(request)
            try:
                if not response.is_success:
                    raise await _server_error(response)
                yield response
            finally:
                await response.aclose()
        except (httpx2.RequestError, ssl.SSLError) as error:
            raise self._network_error(error) from None
        finally:
            if self._closed:
                await pool.aclose()
            else:
                self._idle.append(pool)

    async def json(self, path: str, body: Json | None = None, query: Json | None = None, **form: Any) -> Any:
        async with self.exchange(path, body, query, **form) as response:
            self.clock = http_date(response.headers.get("date"))
            return parse(await response.aread())

    async def json_lines(self, path: str) -> list[Json]:
        """Download a file of results. It may be kept on another host, which is not given the key."""
        try:
            return await self._json_lines(path)
        except ServerError as error:
            if not error.moved_to:
                raise
            here = self._url(path)
            there = here.join(error.moved_to)
        is_home = (there.scheme, there.netloc) == (here.scheme, here.netloc)
        storage = Connection(str(there), self._headers if is_home else {}, self._timeout)
        try:
            return await storage._json_lines("")
        finally:
            await storage.close()

    async def _json_lines(self, path: str) -> list[Json]:
        lines, rows = Lines(), []
        async with self.exchange(path) as response:
            async for piece in response.aiter_bytes():
                rows += [parse(line) for line in lines.feed(piece) if line.strip()]
        return rows + [parse(line) for line in lines.feed(b"\n") if line.strip()]

    async def close(self) -> None:
        self._closed = True
        while self._idle:
            await self._idle.pop().aclose()

    def _network_error(self, error: Exception) -> CallError:
        cause = str(error).rstrip(".") or type(error).__name__
        if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
            if "certificate" in cause.lower():
                return CallError(f"is not trusted ({cause}). Point SSL_CERT_FILE at its certificate.", "model")
            return CallError(f"cannot be reached ({cause}). Check base_url, and that the server is up.", "transient")
        if isinstance(error, httpx2.TimeoutException):
            message = f"was silent for {self._timeout:g} s. If the model needs longer, raise its timeout."
            return CallError(message, "transient", billed=True)
        return CallError(f"dropped the connection ({cause}).", "transient", billed=True)


async def _server_error(response: httpx2.Response) -> ServerError:
    try:
        said = read_error(await response.aread())
    except httpx2.RequestError:
        said = None  # The status says enough.
    if response.has_redirect_location:
        said = f"moved to {response.headers['location']}"
    return ServerError(said, response.status_code, response.headers)


def _proxy_for(url: httpx2.URL) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
