"""A small table that people edit in a spreadsheet: TSV, CSV or xlsx, by the file's name."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.files.sheets import open_workbook
from bytenorm.files.workbook import NewWorkbook
from bytenorm.io.headers import NO_HEADER, fitting_rows
from bytenorm.io.lines import compressed_as, file_lines, format_of, open_bytes
from bytenorm.io.saving import whole_file
from bytenorm.io.tables import Row, check_quotes, read_top, split_rows

Cells = Sequence[str | float]

_OTHER_FORMATS = (".json", ".jsonl", ".parquet", ".xls", ".xlsm", ".ods", ".html", ".pdf", ".docx")
_FORMULA = re.compile(r"'*[=+@-]")
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff\ufffe\uffff]")


def read_sheet(path: Path, names: Sequence[str], encoding: str = "utf-8") -> list[Row]:
    """The rows that aren't blank. A header that has `names` settles the sheet or delimiter."""
    if format_of(path) == ".xlsx":
        return _read_workbook(path, names)
    lines = list(file_lines(path, encoding))
    declaration, top = read_top(iter(lines), names, "\t;", NO_HEADER)
    skipped = 1 if declaration else 0
    rows = []
    for row in split_rows(lines[skipped:], top.delimiter, 1 + skipped):
        check_quotes(str(path), row)
        if "".join(row.cells).strip():
            rows.append(row._replace(cells=list(map(_unguarded, row.cells))))
    return rows


def _read_workbook(path: Path, names: Sequence[str]) -> list[Row]:
    with open_bytes(path) as stream, open_workbook(stream, str(path)) as book:
        tops = {name: top for name in book.sheets if (top := book.top(name))}
        sheets = [name for name, top in tops.items() if fitting_rows(top, names)] or list(tops)
        if len(sheets) > 1:
            raise BytenormError(
                f"{path} has several sheets, {' and '.join(sheets)}; save one on its own",
                "which_sheet",
                sheets=sheets,
            )
        rows = (Row(row.number, "", row.shown()) for name in sheets for row in book.rows(name))
        return [row for row in rows if "".join(row.cells).strip()]


def check_ending(path: Path) -> None:
    if format_of(path) in _OTHER_FORMATS:
        raise BytenormError(
            f"can't write {path}: its name must end in .tsv, .csv or .xlsx",
            "unsupported_format",
            ending=format_of(path),
        )


def write_sheet(path: Path, rows: Iterable[Cells], wide: Iterable[int] = ()) -> None:
    """`wide` are the columns that hold sentences, from 0."""
    with whole_file(path) as file:
        if format_of(path) == ".xlsx":
            with NewWorkbook(file, str(path), wide) as book:
                for row in rows:
                    book.add(list(map(_printable, row)))
            return
        text = format_sheet(rows, "," if format_of(path) == ".csv" else "\t")
        packed = compressed_as(path, file, "wb")
        packed.write(text.encode("utf-8-sig"))  # the mark is for Excel
        if packed is not file:
            packed.close()


def format_sheet(rows: Iterable[Cells], delimiter: str = "\t") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([_guarded(_printable(cell)) for cell in row] for row in rows)
    return text.getvalue()


def _printable(cell: str | float) -> str | float:
    return _UNPRINTABLE.sub("\ufffd", cell) if isinstance(cell, str) else cell


def _guarded(cell: str | float) -> str | float:
    """An apostrophe before "=))" keeps a spreadsheet from taking it for a formula."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _unguarded(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell
