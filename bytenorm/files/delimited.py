"""CSV and TSV. New cells are appended to each row's own text, so the rest stays as it was."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from bytenorm.files.blocks import Block, Job, Results, Shape, by_row, in_blocks
from bytenorm.files.workbook import NewWorkbook, as_number
from bytenorm.io.lines import BYTE_ORDER_MARKS, first_bytes
from bytenorm.io.tables import Row, Table

_OTHER_CELLS_WEIGHT = 20  # so many characters that only pass through cost as much as one of text


def delimited_blocks(job: Job, delimiter: str) -> Iterator[Block]:
    # Output is UTF-8. Excel needs the byte order mark to see that, so it stays if there was one.
    marked = first_bytes(job.source, job.name).startswith(BYTE_ORDER_MARKS)
    table, names = _open(job, delimiter)
    top = [table.declaration, *(row.raw for row in table.above)]
    job.write_text(
        "".join(["\ufeff" if marked else "", *top, _extended(table, table.header, names)])
    )

    def write(rows: list[tuple[Row, Sequence[str]]]) -> None:
        job.write_text("".join(_extended(table, row, new) for row, new in rows))

    return _blocks(table, names, write, "cells")


def workbook_blocks(job: Job, delimiter: str) -> Iterator[Block]:
    """Into a new workbook, where "=))" is no formula and "007" keeps its zeros."""
    table, names = _open(job, delimiter)
    width = len(table.header.cells)
    wide = [*table.places, *range(width, width + len(names))]
    book = job.closing.enter_context(NewWorkbook(job.sink, job.name, wide))
    for row in table.above:
        book.add(row.cells)
    if table.has_header:
        book.add([*table.header.cells, *names])

    def write(rows: list[tuple[Row, Sequence[str]]]) -> None:
        for row, new in rows:
            cells = enumerate(row.cells[:width] + [""] * (width - len(row.cells)))
            book.add([*(cell if at in wide else as_number(cell) for at, cell in cells), *new])

    return _blocks(table, names, write, "texts")


def _open(job: Job, delimiter: str) -> tuple[Table, list[str]]:
    table = Table(job.lines(), job.name, job.request.columns, delimiter, job.request.header_row)
    return table, job.new_columns(table.header.cells, table.places)


def _blocks(
    table: Table,
    names: list[str],
    write: Callable[[list[tuple[Row, Sequence[str]]]], None],
    shape: Shape,
) -> Iterator[Block]:
    def write_rows(rows: list[Row], results: Results) -> None:
        paired = zip(rows, by_row(results, len(table.places)), strict=True)
        write([(row, names if table.repeats_header(row) else new) for row, new in paired])

    def size(row: Row) -> int:
        return sum(map(len, table.wanted(row))) + len(row.raw) // _OTHER_CELLS_WEIGHT

    for rows in in_blocks(table, size):
        texts = [text for row in rows for text in table.wanted(row)]
        yield Block(texts, partial(write_rows, rows), shape)


def _extended(table: Table, row: Row, new: Sequence[str]) -> str:
    delimiter, width = table.delimiter, len(table.header.cells)
    body = row.raw.rstrip("\r\n")
    end = row.raw[len(body) :]
    if not body:
        return row.raw
    if width == 1 and row.cells[0] == body and delimiter in body:
        body = _quoted(body)
    # Empty cells are added to a short row and taken from a long one, to line the new ones up.
    body += delimiter * (width - len(row.cells))
    for _ in range(len(row.cells) - width):
        body = body.rpartition(delimiter)[0]
    # TSV that a script wrote has no quoting: there, a quote in the text is only a quote.
    literal = delimiter == "\t" and set(table.wanted(row)) <= {"", *body.split("\t")}
    special = "\t\r\n" if literal else f'{delimiter}"\r\n'
    cells = [_quoted(cell) if any(each in cell for each in special) else cell for cell in new]
    return delimiter.join([body, *cells]) + end


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
