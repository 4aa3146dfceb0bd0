"""The file formats, and which one a file is in."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from bytenorm.errors import BytenormError, needs_extra
from bytenorm.files.blocks import Block, Format, Job, Request
from bytenorm.files.conll import conll_blocks
from bytenorm.files.delimited import delimited_blocks, workbook_blocks
from bytenorm.files.norm import norm_blocks
from bytenorm.files.places import ENDINGS, Route
from bytenorm.files.plain import text_blocks
from bytenorm.files.records import json_blocks, jsonl_blocks
from bytenorm.files.xlsx import xlsx_blocks
from bytenorm.io.lines import format_of

DELIMITERS = {"csv": ",", "tsv": "\t"}

_NOT_READ = (".xls", ".xlsb", ".ods", ".numbers", ".doc", ".docx", ".pdf", ".zip", ".zst", ".arrow")


def _parquet_blocks(job: Job) -> Iterator[Block]:
    with needs_extra("parquet"):
        from bytenorm.files.parquet import parquet_blocks
    return parquet_blocks(job)


FORMATS: dict[str, Format] = {
    "text": text_blocks,
    **{name: partial(delimited_blocks, delimiter=each) for name, each in DELIMITERS.items()},
    "json": json_blocks,
    "jsonl": jsonl_blocks,
    "parquet": _parquet_blocks,
    "xlsx": xlsx_blocks,
    "norm": norm_blocks,
    "conll": conll_blocks,
}


def unsupported(path: Path, formats: list[str]) -> BytenormError:
    return BytenormError(
        f"{path}: can't use {format_of(path) or 'such'} files; use {', '.join(formats)}",
        "unsupported_format",
        ending=format_of(path),
    )


def choose_format(route: Route, request: Request) -> Format:
    """The route's format, once it is known to go with the request and the output's name."""
    source, output, named = Path(route.source), Path(route.output), request.format
    if named not in (None, *FORMATS):
        raise BytenormError(
            f"no format is called {named!r}; try {', '.join(FORMATS)}", "bad_option"
        )
    if not named and format_of(source) in _NOT_READ:
        raise unsupported(source, list(FORMATS))
    kind = named or ENDINGS.get(format_of(source), "text")
    if kind in ("text", "norm") and (request.columns or request.into):
        raise BytenormError(
            f"{source} is read as {kind}, which has no columns; if it is a table, name its format",
            "bad_option",
            option="format",
        )
    if request.header_row and kind not in (*DELIMITERS, "xlsx"):
        raise BytenormError(f"{source} is read as {kind}, which has no header row", "bad_option")
    if kind in DELIMITERS and format_of(output) == ".xlsx":
        return partial(workbook_blocks, delimiter=DELIMITERS[kind])
    written = "jsonl" if kind == "text" and request.edits else kind
    if not _may_be_called(output, written, source, is_named=bool(named)):
        raise BytenormError(
            f"the output will be of the input's kind, {written}; don't call it {output.name}",
            "bad_option",
        )
    return FORMATS[kind]


def _may_be_called(output: Path, written: str, source: Path, *, is_named: bool) -> bool:
    ending = format_of(output)
    if {ending, format_of(source)} == {".xlsx", ".xlsm"}:
        return False  # Excel opens a workbook with macros under the one ending only
    if is_named or (written, ending) == ("jsonl", ".json"):
        return ending not in _NOT_READ
    return ending not in _NOT_READ and ENDINGS.get(ending, "text") in (written, "text")
