"""CSV and TSV. New cells are appended to each row's own text, so the rest stays as it was."""

import codecs
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice

from bytenorm.files.blocks import Block, Job, Results, is_full
from bytenorm.files.plain import write_text
from bytenorm.io.lines import line_blocks
from bytenorm.io.tables import HEADER_WITHIN, Row, Table, likely_header

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def open_table(job: Job, delimiter: str) -> Table:
    lines = chain.from_iterable(line_blocks(job.source, job.name, job.encoding))
    top = list(islice(lines, HEADER_WITHIN))
    return Table(chain(top, lines), job.name, [job.text_column(likely_header(top))], delimiter)


def row_blocks(table: Table) -> Iterator[tuple[list[Row], list[str]]]:
    """Rows, with the text of each."""
    [place] = table.places
    rows, texts, size = [], [], 0
    for row in table:
        rows.append(row)
        texts.append(row.cells[place] if place < len(row.cells) else "")
        size += len(texts[-1]) + len(row.raw) // 20
        if is_full(len(rows), size):
            yield rows, texts
            rows, texts, size = [], [], 0
    yield rows, texts


def delimited_blocks(job: Job, delimiter: str) -> Iterator[Block]:
    # Output is UTF-8. Excel needs the byte order mark to see that, so it stays if there was one.
    marked = job.source.peek(3).startswith(_MARKS)  # type: ignore[attr-defined]
    table = open_table(job, delimiter)
    header = table.header
    names = job.new_columns(header.cells, header.cells[table.places[0]])
    write_text(
        job, "\ufeff" * marked + "".join(table.above) + _extended(table, header, names, names)
    )

    def write(rows: list[Row], results: Results) -> None:
        write_text(
            job,
            "".join(
                _extended(table, row, new, names) for row, new in zip(rows, results, strict=True)
            ),
        )

    for rows, texts in row_blocks(table):
        yield Block(texts, partial(write, rows))


def _extended(table: Table, row: Row, new: Sequence[str], names: Sequence[str]) -> str:
    delimiter, width, [place] = table.delimiter, len(table.header.cells), table.places
    body = row.raw.rstrip("\r\n")
    end = row.raw[len(body) :]
    if not body:
        return row.raw
    if row.cells == table.header.cells:
        new = names
    if width == 1 and row.cells[0] == body and delimiter in body:
        body = _quoted(body)
    # Empty cells are added to a short row and taken from a long one, to line the new ones up.
    body += delimiter * (width - len(row.cells))
    for _ in range(len(row.cells) - width):
        body = body.rpartition(delimiter)[0]
    # TSV that a script wrote has no quoting: there, a quote in the text is only a quote.
    literal = delimiter == "\t" and place < len(row.cells) and row.cells[place] in body.split("\t")
    special = "\t\r\n" if literal else f'{delimiter}"\r\n'
    cells = [_quoted(cell) if any(each in cell for each in special) else cell for cell in new]
    return delimiter.join([body, *cells]) + end


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'
