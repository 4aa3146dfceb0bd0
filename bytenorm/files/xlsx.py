"""xlsx: add string cells to one worksheet, and copy everything else."""

import re
import shutil
from collections.abc import Generator, Iterator, Sequence
from functools import partial
from xml.sax.saxutils import escape, quoteattr
from zipfile import ZIP_DEFLATED, ZipFile

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import BLOCK_ROWS, Block, Job, Results, by_row, in_blocks, step
from bytenorm.files.placement import Placement
from bytenorm.files.sheets import SheetRow, Workbook, column_letters, open_workbook
from bytenorm.files.workbook import check_fits
from bytenorm.io.headers import Header, Rows, column_name, find_header, fitting_rows
from bytenorm.io.lines import empty_file

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_SPANS = re.compile(rb'(<(?:\w+:)?row\b[^>]*?) spans="[^"]*"')
_XML_WEIGHT = 50  # so many bytes that only pass through cost as much as one character of text
_LARGE_PART, _LARGE_SHEET = 1 << 30, 1 << 27  # bytes past which a part may outgrow plain zip


def xlsx_blocks(job: Job) -> Iterator[Block]:
    # Whatever fails while the workbook is read is reported as damage to it.
    with open_workbook(job.source, job.name) as book:
        yield from _blocks(job, book)


def _blocks(job: Job, book: Workbook) -> Iterator[Block]:
    name, header = _choose_sheet(job, book)
    names = job.new_columns(header.cells, header.places)
    placement = yield from _survey(job, book, name, header, names)
    part, replaced = book.sheets[name], placement.other_parts()
    output = job.closing.enter_context(ZipFile(job.sink, "w", ZIP_DEFLATED))
    for entry in book.zip.infolist():
        if entry.filename in replaced:
            output.writestr(entry.filename, replaced[entry.filename])
        elif entry.filename != part:
            with (
                book.zip.open(entry) as source,
                output.open(entry.filename, "w", force_zip64=entry.file_size > _LARGE_PART) as copy,
            ):
                shutil.copyfileobj(source, copy)
    is_large = book.zip.getinfo(part).file_size > _LARGE_SHEET
    sink = job.closing.enter_context(output.open(part, "w", force_zip64=is_large))

    def texts(row: SheetRow) -> list[str]:
        if row.number <= header.row or row.number in placement.headings:
            return [""] * len(header.places)
        return [row.texts.get(place, "") for place in header.places]

    def write(rows: list[SheetRow], results: Results) -> None:
        for row, new in zip(rows, by_row(results, len(header.places)), strict=True):
            cells = {}
            if row.number in placement.headings:
                style = row.styles.get(header.places[0])
                headings = placement.headings[row.number].items()
                cells = {at: _text_cell(row, at, style, text) for at, text in headings}
            elif row.number > header.row:
                cells = dict(_new_cells(job, row, header.places, placement.first, new))
            xml = _SPANS.sub(rb"\1", row.with_cells(cells))
            sink.write(placement.sheet_start(xml) if row.is_first else xml)

    sheet = book.rows(name)
    for rows in in_blocks(
        sheet, lambda row: len("".join(texts(row))) + len(row.xml) // _XML_WEIGHT
    ):
        share = rows[-1].number / placement.height
        yield Block(
            [text for row in rows for text in texts(row)], partial(write, rows), share=share
        )
    yield step(partial(sink.write, placement.sheet_end(bytes(sheet.rest))), 1.0)


def _survey(
    job: Job, book: Workbook, name: str, header: Header, names: list[str]
) -> Generator[Block, None, Placement]:
    """Read the whole sheet once, since any row may hold something where the new cells would go."""
    sheet, used, height = book.rows(name), set[int](), 0
    for count, row in enumerate(sheet, 1):
        height = max(height, row.number)
        if row.number >= header.row:
            used.update(row.texts, row.values, row.formulas)
        for place in row.formulas.intersection(header.places):
            if row.number > header.row and book.lacks_value(row, place):
                cell = f"{column_letters(place)}{row.number}"
                raise BytenormError(
                    f"{job.name}: the formula in {cell} has never been calculated; "
                    "open the workbook in a spreadsheet and save it",
                    "formula_without_value",
                    cell=cell,
                )
        if count % BLOCK_ROWS == 0:
            yield step(share=0.0)
    return Placement(book, name, header, names, used, height, bytes(sheet.rest))


def _choose_sheet(job: Job, book: Workbook) -> tuple[str, Header]:
    request = job.request
    sheets = list(book.sheets)
    if request.sheet is not None:
        if not (places := _called(sheets, request.sheet)):
            raise BytenormError(
                f"{job.name} has no visible sheet {request.sheet!r}; it has {', '.join(sheets)}",
                "no_such_sheet",
                sheet=request.sheet,
                sheets=sheets,
            )
        sheets = places
    tops: dict[str, Rows] = {
        name: top for name in sheets if (top := book.top(name, request.header_row))
    }
    if not tops:
        raise empty_file(job.name)
    names = [column for column in request.columns if isinstance(column, str)]
    fitting = [name for name, top in tops.items() if fitting_rows(top, names)]
    if names and not fitting and request.header_row is None:
        fitting = [max(tops, key=lambda name: sum(map(len, tops[name].values())))]  # to list them
    if len(chosen := fitting or list(tops)) > 1:
        raise BytenormError(
            f"{job.name}: the text may be in {' or '.join(map(repr, chosen))}; choose a sheet",
            "which_sheet",
            option="sheet",
            sheets=chosen,
        )
    return chosen[0], find_header(job.name, tops[chosen[0]], request.columns, request.header_row)


def _called(sheets: list[str], name: str) -> list[str]:
    return [name] if name in sheets else [s for s in sheets if column_name(s) == column_name(name)]


def _new_cells(
    job: Job, row: SheetRow, places: list[int], first: int, new: Sequence[str]
) -> Iterator[tuple[int, str]]:
    """Strings, so that "=))" is never a formula. A number or date is copied as one."""
    each = len(new) // len(places)
    for offset, text in enumerate(new):
        place, at = places[offset // each], first + offset
        if place in row.texts:
            check_fits(job.name, row.number, text)
            yield at, _text_cell(row, at, row.styles.get(place), text)
        elif place in row.values and offset % each == 0:
            kind, value = row.values[place]
            content = f"<{row.prefix}v>{escape(value)}</{row.prefix}v>"
            yield at, _cell(row, at, row.styles.get(place), kind, content)


def _text_cell(row: SheetRow, at: int, style: int | None, text: str) -> str:
    x = row.prefix
    text = escape(_NOT_XML.sub(lambda letter: f"_x{ord(letter[0]):04X}_", text))
    content = f'<{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is>'
    return _cell(row, at, style, "inlineStr", content)


def _cell(row: SheetRow, at: int, style: int | None, kind: str, content: str) -> str:
    attributes = f'r="{column_letters(at)}{row.number}" s="{style or 0}" t={quoteattr(kind)}'
    return f"<{row.prefix}c {attributes}>{content}</{row.prefix}c>"
