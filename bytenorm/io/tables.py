"""CSV and TSV as people save them, read a row at a time, with each row's text kept as it was."""

import csv
import unicodedata
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from bytenorm.errors import BytenormError

HEADER_WITHIN = 50
"""Rows of titles and blanks that may stand above a header."""
_DELIMITERS = ",;\t|"
_LONGEST_CELL = 1 << 24
_TSV_CELL_LINES = 200


class Row(NamedTuple):
    line: int
    raw: str
    cells: list[str]


def column_name(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def find_columns(header: Sequence[str], wanted: Sequence[str], where: str) -> list[int] | None:
    """Where each wanted column is, in any case or spacing; None if one is missing."""
    places = []
    for name in wanted:
        found = [at for at, cell in enumerate(header) if cell == name]
        found = found or [
            at for at, cell in enumerate(header) if column_name(cell) == column_name(name)
        ]
        if len(found) > 1:
            raise BytenormError(
                f"{where}: {len(found)} columns are called {name!r}; rename all but one"
            )
        places += found
    return places if len(places) == len(wanted) else None


def no_such_columns(
    name: str, wanted: Sequence[str], rows: Iterable[Sequence[str]]
) -> BytenormError:
    header = max(([cell for cell in row if cell.strip()] for row in rows), key=len, default=[])
    return BytenormError(
        f"{name}: no header has {' and '.join(map(repr, wanted))}; "
        "name the right column or add a header "
        f"(its widest first row is {', '.join(header)!r:.200})"
    )


def likely_header(top: Sequence[str]) -> list[str]:
    """When no column is named: the first full row, by the delimiter that most rows agree on."""
    best, header = 0, [next((line.strip(' "\r\n') for line in top if line.strip()), "")]
    for delimiter in _DELIMITERS:
        with suppress(csv.Error):
            rows = [row for row in csv.reader(top, delimiter=delimiter) if len(row) > 1]
            for width, count in Counter(map(len, rows)).most_common(1):
                if count > best:
                    full = (row for row in rows if len(row) == width)
                    best, header = count, max(full, key=lambda row: min(sum(map(bool, row)), 2))
    return header


class Table:
    """The first row that names the wanted columns is the header, and settles the delimiter."""

    def __init__(
        self, lines: Iterable[str], name: str, wanted: Sequence[str], delimiter: str = ","
    ) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        self.name, self._lines = name, iter(lines)
        top = list(islice(self._lines, HEADER_WITHIN))
        self.above, self.header, self.delimiter, self.places = self._find_header(
            top, wanted, delimiter
        )
        self._ahead = deque(top[len(self.above) + len(self.header.raw.splitlines()) :])

    def _find_header(
        self, top: list[str], wanted: Sequence[str], usual: str
    ) -> tuple[list[str], Row, str, list[int]]:
        tried, found = [], []
        for number in range(len(top)):
            for delimiter in dict.fromkeys(usual + _DELIMITERS):
                reader = csv.reader(
                    top[number : number + 5], delimiter=delimiter, skipinitialspace=True
                )
                try:
                    tried.append(cells := next(reader))
                except csv.Error:
                    continue
                if places := find_columns(cells, wanted, f"{self.name}, line {number + 1}"):
                    header = Row(number + 1, "".join(top[number : number + reader.line_num]), cells)
                    found.append((top[:number], header, delimiter, places))
                    break
        if not found:
            raise no_such_columns(self.name, wanted, tried[:40])
        # A title may be the column's name alone, above a header that has other columns too.
        return next((each for each in found if sum(map(bool, each[1].cells)) > 1), found[0])

    def __iter__(self) -> Iterator[Row]:
        number, width = self.header.line + len(self.header.raw.splitlines()), len(self.header.cells)
        while (
            line := self._ahead.popleft() if self._ahead else next(self._lines, None)
        ) is not None:
            lines, cells = [line], line.rstrip("\r\n").split(self.delimiter)
            if '"' in line:
                lines, cells = self._quoted(line, cells, number)
            if width == 1 and len(cells) > 1 and '"' not in line[:1] and any(cells[1:]):
                cells = [line.rstrip("\r\n")]  # with one column, a comma is only a comma
            if len(cells) > width and "".join(cells[width:]).strip():
                raise BytenormError(
                    f"{self.name}, line {number}: {len(cells)} cells under a header of {width}; "
                    f"put text that has {self.delimiter!r} in quotes"
                )
            yield Row(number, "".join(lines), cells)
            number += len(lines)

    def _quoted(self, line: str, plain: list[str], number: int) -> tuple[list[str], list[str]]:
        lines, tabs = [line], self.delimiter == "\t"

        def more() -> Iterator[str]:
            while not tabs or len(lines) < _TSV_CELL_LINES:
                if (
                    following := self._ahead.popleft() if self._ahead else next(self._lines, None)
                ) is None:
                    return
                lines.append(following)
                yield following

        spaced = f"{self.delimiter} " in self.header.raw
        try:
            cells = next(
                csv.reader(
                    chain([line], more()),
                    delimiter=self.delimiter,
                    strict=True,
                    skipinitialspace=spaced,
                )
            )
        except csv.Error as error:
            if not tabs:
                raise BytenormError(
                    f"{self.name}, line {number}: {error}; "
                    "close the quote, or double a quote inside a cell"
                ) from None
        else:
            # Spreadsheets quote cells in TSV. Scripts don't, and a comment may start with a quote.
            rows_as_they_are = all(each.count("\t") == len(self.header.cells) - 1 for each in lines)
            if not (tabs and len(lines) > 1 and rows_as_they_are):
                return lines, cells
        self._ahead.extendleft(reversed(lines[1:]))
        return [line], plain

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and wanted cells, less blank rows and repeats of the header."""
        for row in self:
            if "".join(row.cells).strip() and row.cells != self.header.cells:
                yield row.line, [row.cells[at] if at < len(row.cells) else "" for at in self.places]
