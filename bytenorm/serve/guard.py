"""What is refused before a request is read: other sites, other hosts, large or stalled bodies."""

import asyncio
from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bytenorm.serve.refusals import Refusal

LARGEST_BODY = 1 << 20
LARGEST_FILE = 20 << 20
LONGEST_SILENCE = 30.0
"""Seconds that a client may send nothing for, in the middle of a body."""

_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]


def is_own_request(headers: Headers) -> bool:
    """Whether it comes from our page or from a program, and not from another site's page."""
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if origin := headers.get("origin"):
        return origin.partition("://")[2] == headers.get("host")
    # Over plain HTTP a browser may say neither, but another site can't add a header of its own.
    return "x-requested-with" in headers or not headers.get("user-agent", "").startswith("Mozilla/")


class Guard:
    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app, self._hosts = app, {"localhost", *map(str.lower, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        limit = LARGEST_FILE if scope["path"].endswith("_file") else LARGEST_BODY
        has_begun = False

        async def marked(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        try:
            self._check(scope, limit)
            await self._app(scope, _limited(receive, limit), marked)
        except Refusal as refusal:
            await refusal.response()(scope, receive, marked)
        except ClientDisconnect:
            pass  # nobody is left to tell, and it is no fault of the server's
        except asyncio.CancelledError:  # the server has waited long enough to stop
            if not has_begun:
                stopping = Refusal(503, "stopping", "the server is stopping")
                await stopping.response()(scope, receive, marked)

    def _check(self, scope: Scope, limit: int) -> None:
        headers = Headers(scope=scope)
        if not self._is_ours(headers.get("host", "")):
            message = "unknown Host; start the server with --allow-host for it"
            raise Refusal(421, "unknown_host", message)
        if scope["method"] not in ("GET", "HEAD") and not is_own_request(headers):
            raise Refusal(403, "other_site", "requests from other sites are refused")
        if int(headers.get("content-length", 0)) > limit:
            raise _too_large(limit)

    def _is_ours(self, host: str) -> bool:
        """Another site can point its own name at this machine, but it can't be an address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ip_address(name))
        except ValueError:
            return False


def _too_large(limit: int) -> Refusal:
    message = f"the body is larger than {limit >> 20} MiB; send less, or use the command line"
    return Refusal(413, "too_large", message)


def _limited(receive: Receive, limit: int) -> Receive:
    size, is_complete = 0, False

    async def limited() -> Message:
        nonlocal size, is_complete
        try:
            async with asyncio.timeout(None if is_complete else LONGEST_SILENCE):
                message = await receive()
        except TimeoutError:
            raise Refusal(408, "stalled", "the rest of the body never came") from None
        size += len(message.get("body", b""))
        is_complete = not message.get("more_body")
        if size > limit:
            raise _too_large(limit)
        return message

    return limited
