"""HTTP to one server: one try for each request, and no cap on how many run at once or for how long."""

import os
import socket
import ssl
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from functools import cache
from typing import Any

import aiohttp
from yarl import URL

from stumper.core.call import CallError
from stumper.core.version import VERSION
from stumper.providers.hosted.address import is_loopback
from stumper.providers.hosted.events import Json, Lines, encode, parse
from stumper.providers.hosted.failures import ServerError, http_date, read_error

_CONNECT_SECONDS = 30
# Servers commonly close an idle connection after 5 s, and a request sent just then is lost.
_IDLE_SECONDS = 3
# Routers forget a connection that stays silent while a model thinks, unless it is probed.
_PROBES = [(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)] + [
    (socket.IPPROTO_TCP, getattr(socket, option), 60)
    for option in ("TCP_KEEPIDLE", "TCP_KEEPALIVE", "TCP_KEEPINTVL")
    if hasattr(socket, option)
]
_JSON = {"content-type": "application/json"}
_NEVER_SENT = aiohttp.ClientConnectorError | aiohttp.ConnectionTimeoutError | aiohttp.ClientHttpProxyError


class Connection:
    """Requests raise `ServerError` for an error status, and `CallError` when the network fails."""

    def __init__(self, base_url: str, headers: Mapping[str, str], timeout: float) -> None:
        base = URL(base_url)
        self._url = cache(lambda path: base.with_path(base.path.rstrip("/") + path, keep_query=True) if path else base)
        given = {name.lower(): value for name, value in headers.items() if name.lower() != "content-type"}
        self._headers = {"accept": "application/json", "user-agent": f"stumper/{VERSION}"} | given
        self._timeout = timeout
        self._proxy = None if is_loopback(base_url) else _proxy_for(base)
        tls = _trusted() if base.scheme == "https" else True
        self._session = self._pooled = _session(tls, timeout, keepalive_timeout=_IDLE_SECONDS)
        self._unpooled = _session(tls, timeout, force_close=True)
        self.clock: float | None = None
        """The server's time at its last JSON answer."""

    @asynccontextmanager
    async def exchange(
        self, path: str, body: Mapping[str, Any] | aiohttp.FormData | None = None, query: Json | None = None
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """POST a body or a form, or else GET, and give the response while it is still arriving."""
        headers, data = (self._headers | _JSON, encode(body)) if isinstance(body, Mapping) else (self._headers, body)
        method, url = "GET" if body is None else "POST", self._url(path)
        try:
            # A redirect is not followed, since it could take the key to another host.
            async with self._session.request(
                method, url, params=query, data=data, headers=headers, proxy=self._proxy, allow_redirects=False
            ) as response:
                # It offers to keep the connection, but closes it after a stream, and the next request would be lost.
                if response.headers.get("server") == "llama.cpp":
                    self._session = self._unpooled
                if not 200 <= response.status < 300:
                    raise await _server_error(response)
                yield response
        except (aiohttp.ClientError, ssl.SSLError, ConnectionError) as error:
            raise self._network_error(error) from None

    async def json(self, path: str, body: Json | None = None, query: Json | None = None) -> Any:
        async with self.exchange(path, body, query) as response:
            self.clock = http_date(response.headers.get("date"))
            return parse(await response.read())

    async def upload(self, path: str, name: str, content: bytes, **fields: str) -> Any:
        form = aiohttp.FormData(fields)
        form.add_field("file", content, filename=name, content_type="application/jsonl")
        async with self.exchange(path, form) as response:
            return parse(await response.read())

    async def json_lines(self, path: str) -> list[Json]:
        """Download a file of results. It may be kept on another host, which is not given the key."""
        try:
            return await self._json_lines(path)
        except ServerError as error:
            if not error.moved_to:
                raise
            here = self._url(path)
            there = here.join(URL(error.moved_to, encoded=True))
        storage = Connection(str(there), self._headers if there.origin() == here.origin() else {}, self._timeout)
        storage._url = cache(lambda _: there)  # A signed address must go back exactly as it came.
        try:
            return await storage._json_lines("")
        finally:
            await storage.close()

    async def _json_lines(self, path: str) -> list[Json]:
        lines, rows = Lines(), []
        async with self.exchange(path) as response:
            async for piece in response.content.iter_any():
                rows += [parse(line) for line in lines.feed(piece) if line.strip()]
        return rows + [parse(line) for line in lines.feed(b"\n") if line.strip()]

    async def close(self) -> None:
        await self._pooled.close()
        await self._unpooled.close()

    def _network_error(self, error: Exception) -> CallError:
        # The text of a response error holds the address asked, and a proxy's may hold a password.
        said = error.message if isinstance(error, aiohttp.ClientResponseError) else str(error)
        cause = said.rstrip(".") or type(error).__name__
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            return CallError(f"is not trusted ({cause}). Point SSL_CERT_FILE at its certificate.", "model")
        if isinstance(error, _NEVER_SENT):
            return CallError(f"cannot be reached ({cause}). Check base_url, and that the server is up.", "transient")
        if isinstance(error, aiohttp.ServerTimeoutError):
            message = f"was silent for {self._timeout:g} s. If the model needs longer, raise its timeout."
            return CallError(message, "transient", billed=True)
        return CallError(f"dropped the connection ({cause}).", "transient", billed=True)


def _session(tls: ssl.SSLContext | bool, timeout: float, **reuse: Any) -> aiohttp.ClientSession:
    # Headers go with each request: a session's own are also shown to the proxy, and ours hold the key.
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0, ssl=tls, socket_factory=_probed, **reuse),
        timeout=aiohttp.ClientTimeout(total=None, sock_connect=_CONNECT_SECONDS, sock_read=timeout),
        cookie_jar=aiohttp.DummyCookieJar(),
    )


async def _server_error(response: aiohttp.ClientResponse) -> ServerError:
    try:
        said = read_error(await response.read())
    except aiohttp.ClientError:
        said = None  # The status says enough.
    if 300 <= response.status < 400 and "location" in response.headers:
        said = f"moved to {response.headers['location']}"
    return ServerError(said, response.status, response.headers)


def _probed(address: aiohttp.AddrInfoType) -> socket.socket:
    made = socket.socket(*address[:3])
    for option in _PROBES:
        made.setsockopt(*option)
    return made


def _trusted() -> ssl.SSLContext:
    """The certificates that the environment names, or else the system's own."""
    if file := os.environ.get("SSL_CERT_FILE"):
        return ssl.create_default_context(cafile=file)
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _proxy_for(url: URL) -> str | None:
    from urllib.request import getproxies, proxy_bypass

    proxies = getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or proxy_bypass(url.raw_authority):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"
