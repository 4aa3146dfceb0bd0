"""Normalize a file into another of the same format, or many files into a folder."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from io import BufferedIOBase
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.files.audit import Audit
from bytenorm.files.blocks import Block, Job, Request, step
from bytenorm.files.formats import choose_format
from bytenorm.files.places import STANDARD_STREAM, Place, Route, plan_routes
from bytenorm.files.work import Rewriter, Tally, Work
from bytenorm.files.workers import run_blocks
from bytenorm.infer.normalizer import Normalizer
from bytenorm.io.headers import Column
from bytenorm.io.lines import compressed_as, open_bytes
from bytenorm.io.saving import check_free, whole_file


def normalize_file(
    source: Place | Iterable[Place],
    output: Place,
    normalizer: Rewriter | None = None,
    *,
    column: Column | Sequence[Column] | None = None,
    into: str | Sequence[str] | None = None,
    edits: bool = False,
    only_diacritics: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    header_row: int | None = None,
    overwrite: bool = False,
    audit: bool = False,
    workers: int = 1,
    progress: Callable[[Tally, int, int], object] | None = None,
) -> Tally:
    """Write `source` to `output` with its text normalized. "-" is standard input or output.

    Args:
        source: A file. Or a folder or a list of files, and then `output` is a folder.
        normalizer: Given a `Speaker`, it writes the spoken form.
        column: One or several, each by its name, its position from 1, or a dotted path into JSON.
        header_row: From 1, or 0 if there is no header. By default it is found.
        audit: Fill the tally's `audit`.
        progress: Called after each block with the tally, the bytes done and the bytes in all.
            An exception that it raises ends the run, and the unfinished file is not left behind.
    """
    if workers < 1:
        raise BytenormError("workers must be at least 1", "bad_option")
    work = Work(normalizer or Normalizer(), only_diacritics, edits, audit)
    request = Request(
        columns=(column,) if isinstance(column, Column) else tuple(column or ()),
        into=(into,) if isinstance(into, str) else tuple(into or ()),
        edits=edits,
        format=format,
        encoding=encoding,
        sheet=sheet,
        header_row=header_row,
        suffix="normalized" if work.normalizer else "spoken",
        segmented=bool(work.normalizer and work.normalizer.segmented),
    )
    routes, skipped = plan_routes(source, output)
    for route in routes:
        choose_format(route, request)
        if route.output != STANDARD_STREAM:
            check_free(Path(route.output), overwrite)
    size = sum(route.size for route in routes)
    tally, found = Tally(skipped=skipped), Audit()
    with ExitStack() as stack:
        blocks = _all_blocks(routes, request, stack)
        for block, done in stack.enter_context(closing(run_blocks(blocks, work, workers, size))):
            block.write(done.results)
            tally.add(done.tally)
            found.add(done.audit)
            if progress:
                progress(tally, round((block.share or 0) * size), size)
    tally.audit = found.findings(work.normalizer.guess if work.normalizer else lambda _: [])
    return tally


def _all_blocks(routes: list[Route], request: Request, stack: ExitStack) -> Iterator[Block]:
    """One stream for all the files, so that workers stay busy when each file is small.

    A block's share is here that of the whole run. `stack` cleans up after an unfinished file.
    """
    size, done = sum(route.size for route in routes), 0
    for route in routes:
        files = stack.enter_context(ExitStack())
        raw, job = _open(route, request, files)
        for block in choose_format(route, request)(job):
            if route.size:
                place = os.lseek(raw.fileno(), 0, os.SEEK_CUR)
                read = place if block.share is None else block.share * route.size
                block = block._replace(share=(done + read) / size)
            yield block
        done += route.size
        yield step(files.close, done / max(size, 1))


def _open(route: Route, request: Request, files: ExitStack) -> tuple[BufferedIOBase, Job]:
    """The source's own bytes, and the job, which reads and writes through any compression."""
    raw: BufferedIOBase
    if route.source == STANDARD_STREAM:
        # Not sys.stdin, which Python closes at exit even if a thread is waiting on it.
        raw, name = open(0, "rb", closefd=False), "standard input"  # noqa: SIM115
    else:
        raw, name = open_bytes(Path(route.source)), str(route.source)
    sink: BufferedIOBase = sys.stdout.buffer  # type: ignore[assignment]
    # The source is closed first, since Windows can't replace a file that is open.
    try:
        if route.output != STANDARD_STREAM:
            if route.in_folder:
                Path(route.output).parent.mkdir(parents=True, exist_ok=True)
            plain = files.enter_context(whole_file(Path(route.output)))
            if (sink := compressed_as(Path(route.output), plain, "wb")) is not plain:
                files.enter_context(sink)
    finally:
        if route.source != STANDARD_STREAM:
            files.enter_context(raw)
    return raw, Job(name, compressed_as(Path(route.source), raw, "rb"), sink, files, request)
