"""xlsx: add string cells to one worksheet, and copy everything else."""

import re
import shutil
import struct
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results, is_full
from bytenorm.files.sheets import SharedStrings, Sheet, SheetRow, column_letters, parts
from bytenorm.io.tables import HEADER_WITHIN, column_name, find_columns, no_such_columns

LONGEST_CELL = 32_767
_MOST_COLUMNS = 16_384
_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPANS = re.compile(rb'(<(?:\w+:)?row\b[^>]*?) spans="[^"]*"')
_DIMENSION = re.compile(rb'(<(?:\w+:)?dimension ref=")[^"]*"')
_DAMAGE = (
    BadZipFile,
    KeyError,
    ValueError,
    EOFError,
    ExpatError,
    ParseError,
    zlib.error,
    struct.error,
)


def xlsx_blocks(job: Job) -> Iterator[Block]:
    try:
        yield from _blocks(job)
    except BytenormError:
        raise
    except _DAMAGE as error:
        raise BytenormError(
            f"{job.name} is not a whole xlsx workbook ({error}); save it as one, with no password"
        ) from None


def _blocks(job: Job) -> Iterator[Block]:
    keep = job.closing.enter_context
    book = keep(ZipFile(job.source))
    sheets, shared = parts(book)
    strings = SharedStrings(*(keep(tempfile.TemporaryFile()) for _ in range(2)))  # noqa: SIM115
    if shared:
        strings.parser.ParseFile(book.open(shared))
    part, header, place = _find_header(job, book, sheets, strings)
    names = job.new_columns(_texts(header), header.cells[place])
    # Any row may be the widest, and the new cells go to the right of them all.
    first = height = 0
    for row in Sheet(book.open(part), strings):
        first, height = max(first, row.width), row.number
    if first + len(names) > _MOST_COLUMNS:
        raise BytenormError(f"{job.name} has no room for another column; delete the empty ones")

    output = keep(ZipFile(job.sink, "w", ZIP_DEFLATED))
    for entry in book.infolist():
        if entry.filename != part:
            with (
                book.open(entry) as source,
                output.open(entry.filename, "w", force_zip64=entry.file_size > 1 << 30) as copy,
            ):
                shutil.copyfileobj(source, copy)
    sink = keep(output.open(part, "w", force_zip64=book.getinfo(part).file_size > 1 << 27))
    size = f"A1:{column_letters(first + len(names) - 1)}{height}".encode()

    def write(rows: list[SheetRow], results: Results) -> None:
        for row, new in zip(rows, results, strict=True):
            xml = _SPANS.sub(rb"\1", row.xml)
            if row.number <= header.number:
                xml = _DIMENSION.sub(rb"\g<1>" + size + b'"', xml)
                new = tuple(names) if row.number == header.number else ()
            sink.write(xml + _cells(job, row, place, first, new).encode())

    sheet, rows, characters = Sheet(book.open(part), strings), [], 0
    for row in sheet:
        rows.append(row)
        characters += len(row.cells.get(place, "")) + len(row.xml) // 50
        if is_full(len(rows), characters):
            yield Block([each.cells.get(place, "") for each in rows], partial(write, rows))
            rows, characters = [], 0
    yield Block([each.cells.get(place, "") for each in rows], partial(write, rows))
    yield Block([], lambda _: sink.write(sheet.rest))


def _texts(row: SheetRow) -> list[str]:
    return [row.cells.get(at, "") for at in range(row.width)]


def _find_header(
    job: Job, book: ZipFile, sheets: dict[str, str], strings: SharedStrings
) -> tuple[str, SheetRow, int]:
    chosen = [
        name for name in sheets if job.sheet is None or column_name(name) == column_name(job.sheet)
    ]
    if not chosen:
        raise BytenormError(f"{job.name} has no sheet {job.sheet!r}; it has {', '.join(sheets)}")
    tried: list[list[str]] = []
    found, wanted = {}, job.column
    for name in chosen:
        top = [
            row
            for row in islice(Sheet(book.open(sheets[name]), strings), HEADER_WITHIN)
            if row.cells
        ]
        if top:
            wanted = wanted or job.text_column(
                max(map(_texts, top), key=lambda row: sum(map(bool, row)))
            )
            tried += map(_texts, top[:10])
            matches = [
                (row, find_columns(_texts(row), [wanted], f"{job.name}, row {row.number}"))
                for row in top
            ]
            # A title may be the column's name alone, above a header that has other columns too.
            if headers := sorted(
                (len(row.cells) == 1, row.number, places[0], row)
                for row, places in matches
                if places
            ):
                found[name] = sheets[name], headers[0][3], headers[0][2]
    if len(found) > 1:
        raise BytenormError(
            f"{job.name}: {' and '.join(found)} each have {wanted!r}; choose a --sheet"
        )
    if not found:
        raise no_such_columns(job.name, [wanted or "a text column"], tried)
    return next(iter(found.values()))


def _cells(job: Job, row: SheetRow, place: int, first: int, new: Sequence[str]) -> str:
    """Strings, so that "=))" is never a formula. A number or date is copied as one."""
    x, cells = row.prefix, []
    for at, text in enumerate(new):
        style = int(row.styles.get(place, 0))
        start = f'<{x}c r="{column_letters(first + at)}{row.number}" s="{style}"'
        if place in row.cells:
            check_fits(job, row.number, text)
            text = escape(_NOT_XML.sub(lambda letter: f"_x{ord(letter[0]):04X}_", text))
            inline = f'<{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is>'
            cells.append(f'{start} t="inlineStr">{inline}</{x}c>')
        elif place in row.values and at == 0:
            kind, value = (escape(each, {'"': "&quot;"}) for each in row.values[place])
            cells.append(f'{start} t="{kind}"><{x}v>{value}</{x}v></{x}c>')
    return "".join(cells)


def check_fits(job: Job, row: int, text: str) -> None:
    if len(text) > LONGEST_CELL:
        raise BytenormError(
            f"{job.name}, row {row}: an xlsx cell holds only {LONGEST_CELL:,} characters; use CSV"
        )
