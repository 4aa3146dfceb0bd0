"""Normalize a file into another of the same format."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from io import BufferedIOBase
from pathlib import Path

from bytenorm.errors import BytenormError, needs_extra
from bytenorm.files.blocks import Block, Format, Job
from bytenorm.files.delimited import delimited_blocks
from bytenorm.files.norm import norm_blocks
from bytenorm.files.plain import jsonl_blocks, text_blocks
from bytenorm.files.work import Rewriter, Tally, Work
from bytenorm.files.workers import run_blocks
from bytenorm.files.xlsx import xlsx_blocks
from bytenorm.infer.normalizer import Normalizer
from bytenorm.io.lines import compressed_as, format_of, open_bytes
from bytenorm.io.saving import check_free, whole_file

STANDARD_STREAM = "-"


def _parquet_blocks(job: Job) -> Iterator[Block]:
    with needs_extra("parquet"):
        from bytenorm.files.parquet import parquet_blocks
    return parquet_blocks(job)


FORMATS: dict[str, Format] = {
    "text": text_blocks,
    "csv": partial(delimited_blocks, delimiter=","),
    "tsv": partial(delimited_blocks, delimiter="\t"),
    "jsonl": jsonl_blocks,
    "parquet": _parquet_blocks,
    "xlsx": xlsx_blocks,
    "norm": norm_blocks,
}
_ENDINGS = {f".{name}": name for name in FORMATS} | {
    ".txt": "text",
    ".ndjson": "jsonl",
    ".xlsm": "xlsx",
    ".pq": "parquet",
}
_NOT_READ = (".xls", ".ods", ".json", ".doc", ".docx", ".pdf", ".zip", ".zst")


def normalize_file(
    source: str | os.PathLike[str],
    output: str | os.PathLike[str],
    normalizer: Rewriter | None = None,
    *,
    column: str | None = None,
    into: str | None = None,
    edits: bool = False,
    only_diacritics: bool = False,
    format: str | None = None,
    encoding: str = "utf-8",
    sheet: str | None = None,
    overwrite: bool = False,
    unresolved: bool = False,
    workers: int = 1,
    progress: Callable[[Tally, int, int], object] | None = None,
) -> Tally:
    """Write `source` to `output` with its text normalized. "-" is standard input or output.

    Given a `Speaker` for `normalizer`, it writes the spoken form.
    `progress` is called with the tally so far, the bytes read and the bytes in all.
    """
    source_path, output_path = Path(source), Path(output)
    kind = _format(source_path, output_path, format, column, edits)
    if workers < 1:
        raise BytenormError("workers must be at least 1")
    cells, tokens = kind in ("csv", "tsv"), kind == "norm"
    work = Work(normalizer or Normalizer(), only_diacritics, edits, cells, unresolved, tokens)
    tally = Tally()
    with ExitStack() as stack:
        sink: BufferedIOBase = sys.stdout.buffer  # type: ignore[assignment]
        if output != STANDARD_STREAM:
            check_free(output_path, overwrite)
            plain = stack.enter_context(whole_file(output_path))
            if (sink := compressed_as(output_path, plain, "wb")) is not plain:
                stack.enter_context(sink)
        raw: BufferedIOBase
        if source == STANDARD_STREAM:
            # Not sys.stdin, which Python closes at exit even if a thread is waiting on it.
            raw, name = open(0, "rb", closefd=False), "standard input"  # noqa: SIM115
        else:
            raw, name = stack.enter_context(open_bytes(source_path)), str(source)
        size = os.fstat(raw.fileno()).st_size if raw.seekable() else 0
        writers = stack.enter_context(ExitStack())
        unpacked = compressed_as(source_path, raw, "rb")
        job = Job(name, unpacked, sink, writers, column, into, edits, encoding, sheet, work.suffix)
        done = stack.enter_context(closing(run_blocks(FORMATS[kind](job), work, workers, size)))
        for block, (results, more) in done:
            block.write(results)
            tally.add(more)
            if progress:
                progress(tally, os.lseek(raw.fileno(), 0, os.SEEK_CUR) if size else 0, size)
    return tally


def _format(source: Path, output: Path, named: str | None, column: str | None, edits: bool) -> str:
    if named not in (None, *FORMATS):
        raise BytenormError(f"no format is called {named!r}; try {', '.join(FORMATS)}")
    if not named and format_of(source) in _NOT_READ:
        raise BytenormError(
            f"{source}: can't read {format_of(source)} files; save it as {', '.join(FORMATS)}"
        )
    kind = named or _ENDINGS.get(format_of(source), "text")
    if kind in ("text", "norm") and column is not None:
        raise BytenormError("plain text has no columns; if it is a table, say which --format")
    written = "jsonl" if kind == "text" and edits else kind
    if not named and _ENDINGS.get(format_of(output), written) not in (written, "text"):
        raise BytenormError(
            f"the output will be {written}, like the input; don't call it {output.name}"
        )
    return kind
