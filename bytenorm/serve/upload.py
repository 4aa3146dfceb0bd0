"""A dropped CSV or xlsx, normalized into xlsx."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from zipfile import BadZipFile, ZipFile

import xlsxwriter

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results
from bytenorm.files.delimited import open_table, row_blocks
from bytenorm.files.work import Work
from bytenorm.files.xlsx import check_fits, xlsx_blocks
from bytenorm.io.tables import Row

LARGEST_UNPACKED = 200 << 20


class TooLargeError(BytenormError):
    pass


def to_xlsx(work: Work, name: str, content: bytes, column: str | None, sheet: str | None) -> bytes:
    ending = Path(name).suffix.lower()
    if ending not in (".csv", ".tsv", ".xlsx"):
        raise BytenormError("the file's name must end in .csv, .tsv or .xlsx")
    with suppress(BadZipFile), ZipFile(io.BytesIO(content)) as book:
        if sum(entry.file_size for entry in book.infolist()) > LARGEST_UNPACKED:
            raise TooLargeError(
                f"it unpacks to over {LARGEST_UNPACKED >> 20} MiB; use the command line"
            )
    sink = io.BytesIO()
    with ExitStack() as closing:
        job = Job(name, io.BytesIO(content), sink, closing, column, sheet=sheet, suffix=work.suffix)
        for block in xlsx_blocks(job) if ending == ".xlsx" else _table_blocks(job):
            block.write([result[:1] for result in work(block.texts)[0]])
    return sink.getvalue()


def _table_blocks(job: Job) -> Iterator[Block]:
    """Every cell is a string, so "=))" is no formula and "007" keeps its zeros."""
    table = open_table(job, ",")
    header = table.header.cells
    names = job.new_columns(header, header[table.places[0]])
    sheet = job.closing.enter_context(
        xlsxwriter.Workbook(job.sink, {"constant_memory": True})
    ).add_worksheet()
    for at in (table.places[0], len(header)):
        sheet.set_column(at, at, 60)
    number = 0

    def add(cells: list[str]) -> None:
        nonlocal number
        for at, cell in enumerate(cells):
            check_fits(job, number + 1, cell)
            # The library takes a string of this form for its own markup, and writes it unescaped.
            if cell.startswith("<r>") and cell.endswith("</r>"):
                failed = sheet.write_rich_string(number, at, cell[:1], cell[1:2], cell[2:])
            else:
                failed = cell and sheet.write_string(number, at, cell)
            if failed:
                raise TooLargeError(
                    "it has more rows or columns than xlsx holds; use the command line"
                )
        number += 1

    def write(rows: list[Row], results: Results) -> None:
        for row, new in zip(rows, results, strict=True):
            add([*(row.cells + [""] * len(header))[: len(header)], *new])

    for line in table.above:
        add([line.rstrip("\r\n" + table.delimiter)])
    add(header + names)
    for rows, texts in row_blocks(table):
        yield Block(texts, partial(write, rows))
