"""xlsx: add string cells to one worksheet, and copy everything else."""

import pickle
import re
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results, by_row, in_blocks, step
from bytenorm.files.placement import Placement
from bytenorm.files.sheets import SheetRow, Workbook, column_letters, open_workbook
from bytenorm.files.workbook import check_fits
from bytenorm.io.headers import Header, Rows, column_name, find_header, fitting_rows, names_among
from bytenorm.io.lines import empty_file

_NOT_XML = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
# A row's hint at which columns it has. After the same in a cell's text, "<" comes before ">".
_SPANS = re.compile(rb' spans="[^"]*"(?=[^<]*>)')
_PACKING = 3  # zlib's level: twice as fast as its default, for a slightly larger file
_XML_WEIGHT = 50  # so many bytes that only pass through cost as much as one character of text
_LARGE_PART, _LARGE_SHEET = 1 << 30, 1 << 27  # bytes past which a part may outgrow plain zip


def xlsx_blocks(job: Job) -> Iterator[Block]:
    # Whatever fails while the workbook is read is reported as damage to it.
    with open_workbook(job.source, job.name) as book:
        yield from _blocks(job, book)


def _blocks(job: Job, book: Workbook) -> Iterator[Block]:
    name, header = _choose_sheet(job, book)
    names = job.new_columns(header.cells, header.places)
    # Any row may hold something where the new cells would go, so the whole sheet is read first.
    # Its rows wait in a scratch file, which is quicker than parsing them again.
    sheet, used, height = book.rows(name, header.places), set[int](), 0
    scratch = job.closing.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    for rows in in_blocks(sheet, partial(_weight, header)):
        for row in rows:
            height = max(height, row.number)
            if row.number >= header.row:
                used.update(row.texts, row.values, row.formulas)
            if row.number > header.row and row.formulas:
                _check_formulas(book, row, header.places)
        pickle.dump(rows, scratch)
        yield step(share=0.0)
    pickle.dump([], scratch)
    scratch.seek(0)
    placement = Placement(book, name, header, names, used, height, bytes(sheet.rest))
    sink = _copy_other_parts(job, book, book.sheets[name], placement.other_parts())

    def texts(row: SheetRow) -> list[str]:
        if row.number <= header.row or row.number in placement.headings:
            return [""] * len(header.places)
        return [row.texts.get(place, "") for place in header.places]

    def write(rows: list[SheetRow], results: Results) -> None:
        pieces = []
        for row, new in zip(rows, by_row(results, len(header.places)), strict=True):
            cells = {}
            if row.number in placement.headings:
                style = row.styles.get(header.places[0])
                headings = placement.headings[row.number].items()
                cells = {at: _text_cell(row, at, style, text) for at, text in headings}
            elif row.number > header.row:
                cells = dict(_new_cells(job, row, header.places, placement.first, new))
            xml = row.with_cells(cells)
            pieces.append(placement.sheet_start(xml) if row.is_first else xml)
        sink.write(_SPANS.sub(b"", b"".join(pieces)))

    while rows := pickle.load(scratch):
        given = [text for row in rows for text in texts(row)]
        yield Block(given, partial(write, rows), share=rows[-1].number / max(height, 1))
    yield step(partial(sink.write, placement.sheet_end(bytes(sheet.rest))), 1.0)


def _copy_other_parts(job: Job, book: Workbook, part: str, replaced: dict[str, bytes]) -> IO[bytes]:
    """Write the output's other parts, and open `part` for writing."""
    output = job.closing.enter_context(ZipFile(job.sink, "w", ZIP_DEFLATED, compresslevel=_PACKING))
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
    return job.closing.enter_context(output.open(part, "w", force_zip64=is_large))


def _weight(header: Header, row: SheetRow) -> int:
    return sum(len(row.texts.get(at, "")) for at in header.places) + len(row.xml) // _XML_WEIGHT


def _check_formulas(book: Workbook, row: SheetRow, places: list[int]) -> None:
    for place in places:
        if place in row.formulas and book.lacks_value(row, place):
            cell = f"{column_letters(place)}{row.number}"
            raise BytenormError(
                f"{book.name}: the formula in {cell} has never been calculated; "
                "open the workbook in a spreadsheet and save it",
                "formula_without_value",
                cell=cell,
            )


def _choose_sheet(job: Job, book: Workbook) -> tuple[str, Header]:
    request = job.request
    sheets = list(book.sheets)
    if request.sheet is not None:
        if not (called := _called(sheets, request.sheet)):
            raise BytenormError(
                f"{job.name} has no visible sheet {request.sheet!r}; it has {', '.join(sheets)}",
                "no_such_sheet",
                sheet=request.sheet,
                sheets=sheets,
            )
        sheets = called
    tops: dict[str, Rows] = {
        name: top for name in sheets if (top := book.top(name, request.header_row))
    }
    if not tops:
        raise empty_file(job.name)
    names = names_among(request.columns)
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
            kind, value = (escape(part, {'"': "&quot;"}) for part in row.values[place])
            content = f"<{row.prefix}v>{value}</{row.prefix}v>"
            yield at, _cell(row, at, row.styles.get(place), kind, content)


def _text_cell(row: SheetRow, at: int, style: int | None, text: str) -> str:
    x = row.prefix
    text = escape(_NOT_XML.sub(lambda letter: f"_x{ord(letter[0]):04X}_", text))
    content = f'<{x}is><{x}t xml:space="preserve">{text}</{x}t></{x}is>'
    return _cell(row, at, style, "inlineStr", content)


def _cell(row: SheetRow, at: int, style: int | None, kind: str, content: str) -> str:
    attributes = f'r="{column_letters(at)}{row.number}" s="{style or 0}" t="{kind}"'
    return f"<{row.prefix}c {attributes}>{content}</{row.prefix}c>"
