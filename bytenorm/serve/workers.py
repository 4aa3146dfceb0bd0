"""Processes for long work. Unlike a pool's, each can be stopped when its client has gone."""

import asyncio
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from traceback import format_exc
from typing import Any, NamedTuple, TypeVar

from bytenorm.errors import BytenormError
from bytenorm.serve.refusals import Refusal

T = TypeVar("T")
Progress = Callable[[float], object]
"""Takes the share that is done. In a worker, it raises an error once the work is abandoned."""

PROCESSES = 2
MOST_IN_HAND = 16
GRACE = 3.0
"""Seconds for abandoned work to end by itself, which saves loading the model again."""


class _Done(NamedTuple):
    share: float


class _AbandonedError(Exception):
    pass


@dataclass
class _Job:
    task: Callable[[Progress], Any]
    listener: Progress
    is_abandoned: bool = False


class Workers:
    """They start when they are first needed, and then keep their model loaded."""

    def __init__(self) -> None:
        self._all = [_Worker() for _ in range(PROCESSES)]
        self._free: asyncio.LifoQueue[_Worker] = asyncio.LifoQueue()
        for worker in self._all:
            self._free.put_nowait(worker)
        self._in_hand = 0

    async def run(self, task: Callable[[Progress], T], listener: Progress | None = None) -> T:
        """Run a task that can be pickled. To cancel this ends the task, or its wait for a turn."""
        if self._in_hand >= MOST_IN_HAND:
            raise Refusal(429, "busy", "too many long requests are waiting; try again soon")
        loop = asyncio.get_running_loop()

        def tell(share: float) -> None:
            if listener:
                loop.call_soon_threadsafe(listener, share)

        job = _Job(task, tell)
        self._in_hand += 1
        try:
            worker = await self._free.get()
            running = worker.start(job)
            running.add_done_callback(lambda _: self._free.put_nowait(worker))
            try:
                outcome: T | Exception = await asyncio.shield(running)
            except asyncio.CancelledError:
                job.is_abandoned = True
                overdue = loop.call_later(GRACE, worker.kill)
                running.add_done_callback(lambda _: overdue.cancel())
                raise
        finally:
            self._in_hand -= 1
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def close(self) -> None:
        for worker in self._all:
            worker.kill()


class _Worker:
    """One process, and the thread that waits on it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1)
        self._process: BaseProcess | None = None
        self._connection: Connection

    def start(self, job: _Job) -> asyncio.Future[Any]:
        """The future gives the task's result, or the error to raise."""
        return asyncio.wrap_future(self._thread.submit(self._run, job))

    def kill(self) -> None:
        if self._process:
            self._process.kill()

    def _run(self, job: _Job) -> object:
        if not self._answers():
            self._restart()
        try:
            self._connection.send(job.task)
            while isinstance(message := self._connection.recv(), _Done):
                job.listener(message.share)
                self._connection.send(job.is_abandoned)
        except (EOFError, OSError):
            cause = "a worker was killed, perhaps for lack of memory; try again"
            return Refusal(503, "worker_killed", cause)
        return message

    def _answers(self) -> bool:
        """A process may have died while it was idle, and that is no fault of the next job's."""
        if not self._process:
            return False
        try:
            self._connection.send(_nothing)
            self._connection.recv()
        except (EOFError, OSError):
            return False
        return True

    def _restart(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._connection.close()
        context = multiprocessing.get_context("spawn")
        self._connection, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
        self._process = process


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server decides what Ctrl-C means
    with suppress(EOFError, OSError):  # the server has gone
        while True:
            connection.send(_outcome(connection.recv(), partial(_report, connection)))


def _outcome(task: Callable[[Progress], object], progress: Progress) -> object:
    try:
        return task(progress)
    except Refusal as refusal:
        return refusal
    except BytenormError as error:
        return Refusal.of(error)
    except Exception:
        return RuntimeError(f"in a worker:\n{format_exc()}")


def _report(connection: Connection, share: float) -> None:
    connection.send(_Done(share))
    if connection.recv():
        raise _AbandonedError


def _nothing(_: Progress) -> None:
    pass
