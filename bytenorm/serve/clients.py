"""Work lasts only as long as its client waits for it."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

from starlette.requests import ClientDisconnect
from starlette.responses import StreamingResponse
from starlette.types import Receive, Scope, Send

from bytenorm.serve.refusals import Refusal, json_bytes
from bytenorm.serve.workers import Progress

T = TypeVar("T")


async def while_connected(receive: Receive, work: Awaitable[T]) -> T:
    """The request's body must have been read."""

    async def departure() -> None:
        while (await receive())["type"] != "http.disconnect":
            pass

    working, leaving = asyncio.ensure_future(work), asyncio.ensure_future(departure())
    try:
        await asyncio.wait((working, leaving), return_when=asyncio.FIRST_COMPLETED)
        if not working.done():
            raise ClientDisconnect
        return working.result()
    finally:
        working.cancel()
        leaving.cancel()


def in_own_thread(function: Callable[[], T]) -> Awaitable[T]:
    """For a wait on another server. Python waits for a pool's threads at exit, but not for this."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(function())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(outcome)


class WithProgress(StreamingResponse):
    """Lines of JSON: {"done": a share} now and then, and last {"result": ...} or {"error": ...}."""

    media_type = "application/x-ndjson"

    def __init__(self, work: Callable[[Progress], Awaitable[bytes]]) -> None:
        """`work` gives its result as JSON."""
        self._work = work
        self._lines: asyncio.Queue[bytes] = asyncio.Queue()
        super().__init__(self._taken())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The work doesn't wait for the sending, so a client that stops reading holds no worker.
        making = asyncio.create_task(self._make())
        try:
            await while_connected(receive, self.stream_response(send))
            await making
        finally:
            making.cancel()

    async def _make(self) -> None:
        put = self._lines.put_nowait
        try:
            result = await self._work(lambda share: put(b'{"done": %.3f}' % share))
            put(b'{"result": %s}' % result)
        except Refusal as refusal:  # too late for a status
            put(json_bytes({"error": refusal.to_dict()}))
        finally:
            put(b"")

    async def _taken(self) -> AsyncIterator[bytes]:
        while line := await self._lines.get():
            yield line + b"\n"
