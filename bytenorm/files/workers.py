"""Run blocks through worker processes, in order and with a bounded number in hand."""

import gc
import multiprocessing
import os
import signal
import sys
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from queue import SimpleQueue
from threading import Event, Semaphore, Thread

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Shape
from bytenorm.files.work import Done, Work

_WORTH_WORKERS = 250_000  # characters; less is done before a worker could start
_MOST_ON_WINDOWS = 61  # it can wait on no more processes at once
_work: Work


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_blocks(
    blocks: Iterator[Block], work: Work, workers: int, size: int
) -> Generator[tuple[Block, Done], None, None]:
    """`size` is the input's length in bytes, if that is known, and otherwise 0."""
    while workers == 1 or size < _WORTH_WORKERS:
        if (block := next(blocks, None)) is None:
            return
        yield block, work(block.texts, block.shape)
        size += sum(map(len, block.texts))
    yield from _in_parallel(blocks, work, workers)


def _in_parallel(blocks: Iterator[Block], work: Work, workers: int) -> Iterator[tuple[Block, Done]]:
    pool = start_pool(workers, work)
    ahead: SimpleQueue[tuple[Block, Future[Done]] | Exception | None] = SimpleQueue()
    room, stopped = Semaphore(3 * workers), Event()

    def feed() -> None:
        # In its own thread, so that results are written while it waits on `tail -f`.
        # Workers start from this thread and inherit its mask, so Ctrl-C can't catch one starting.
        if hasattr(signal, "pthread_sigmask"):
            signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            for block in blocks:
                room.acquire()
                if stopped.is_set():
                    return
                ahead.put((block, pool.submit(_run, block.texts, block.shape)))
            ahead.put(None)
        except Exception as error:
            ahead.put(error)

    feeder = Thread(target=feed, daemon=True)
    feeder.start()
    try:
        while item := ahead.get():
            if isinstance(item, Exception):
                raise item
            yield item[0], item[1].result()
            room.release()
    except BrokenProcessPool:
        raise BytenormError(
            "a worker was killed, perhaps for lack of memory; try fewer",
            "worker_killed",
            option="workers",
        ) from None
    finally:
        stopped.set()
        room.release()
        feeder.join(1)
        pool.shutdown(cancel_futures=True)


def start_pool(workers: int, work: Work | None = None) -> ProcessPoolExecutor:
    if sys.platform == "win32":
        workers = min(workers, _MOST_ON_WINDOWS)
    return ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _start, (work,))


def _start(work: Work | None) -> None:
    global _work
    if work:
        _work = work
    gc.freeze()  # the model is here to stay, and the collector needn't look through it
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C means
    Thread(target=_leave_with_parent, daemon=True).start()


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run(texts: list[str], shape: Shape) -> Done:
    return _work(texts, shape)
