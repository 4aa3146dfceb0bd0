"""Write a new workbook of one sheet, a row at a time, in which text stays text."""

import re
from collections.abc import Iterable, Sequence
from io import BufferedIOBase
from tempfile import TemporaryDirectory
from typing import Self

from bytenorm.errors import BytenormError

LONGEST_CELL = 32_767
TEXT_WIDTH = 60
"""Of a column of sentences, in characters."""

# A spreadsheet shows a longer number as 1E+11. With three decimals, 1.250 may mean 1,250.
_PLAIN_NUMBER = re.compile(
    r"0|-?[1-9][0-9]{0,10}|-?(?:0|[1-9][0-9]{0,4})\.(?![0-9]{3}$)[0-9]{0,4}[1-9]"
)


def as_number(cell: str) -> str | float:
    """A number, if a spreadsheet would show it just as it is written.

    >>> [as_number(cell) for cell in ("12", "4.5", "007", "1.50", "1.234")]
    [12.0, 4.5, '007', '1.50', '1.234']
    """
    return float(cell) if _PLAIN_NUMBER.fullmatch(cell) else cell


def check_fits(name: str, row: int, text: str) -> None:
    if len(text) > LONGEST_CELL:
        raise BytenormError(
            f"{name}, row {row}: an xlsx cell holds only {LONGEST_CELL:,} characters; use CSV",
            "cell_too_long",
            row=row,
            limit=LONGEST_CELL,
        )


def no_room(name: str) -> BytenormError:
    return BytenormError(f"{name} needs more rows or columns than xlsx holds; use CSV", "no_room")


class NewWorkbook:
    def __init__(self, sink: BufferedIOBase, name: str, wide: Iterable[int] = ()) -> None:
        """`wide` are the columns that hold sentences, from 0."""
        import xlsxwriter  # slow to import, and most runs don't need it

        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        options = {"constant_memory": True, "use_zip64": True, "tmpdir": self._scratch.name}
        self._book = xlsxwriter.Workbook(sink, options)
        self._sheet, self._name, self._rows = self._book.add_worksheet(), name, 0
        for at in wide:
            self._sheet.set_column(at, at, TEXT_WIDTH)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: type[BaseException] | None, *_: object) -> None:
        with self._scratch:
            if error:  # packing a workbook that will be thrown away would only delay the stop
                self._sheet.row_data_fh.close()
            else:
                self._book.close()

    def add(self, cells: Sequence[str | float]) -> None:
        for at, cell in enumerate(cells):
            if cell != "" and self._write(at, cell) != 0:
                raise no_room(self._name)
        self._rows += 1

    def _write(self, at: int, cell: str | float) -> object:
        """0 if the cell is on the sheet."""
        if not isinstance(cell, str):
            return self._sheet.write_number(self._rows, at, cell)
        check_fits(self._name, self._rows + 1, cell)
        # The library takes a string of this form for its own markup, and writes it unescaped.
        if cell.startswith("<r>") and cell.endswith("</r>"):
            return self._sheet.write_rich_string(self._rows, at, cell[:1], cell[1:2], cell[2:])
        return self._sheet.write_string(self._rows, at, cell)
