"""CSV and TSV as people save them, read a row at a time, with each row's text kept as it was."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.io.headers import (
    HEADER_WITHIN,
    NO_HEADER,
    Column,
    find_header,
    fitting_rows,
    guess_header,
    is_usual_name,
    names_among,
    reads_like_data,
)

_DELIMITERS = ",;\t|"
_DECLARATION = re.compile(r'"?sep=([^\r\n])"?[,;\t|]*[\r\n]*', re.IGNORECASE)  # Excel's
_LONGEST_CELL = 1 << 24
_MOST_CELL_LINES = 200  # of a cell in a header, or in TSV


class Row(NamedTuple):
    line: int
    raw: str
    cells: list[str]
    fault: str | None = None
    """Why its quotes make no sense, if they don't. It is then one line, cut at each delimiter."""


def split_rows(
    lines: Iterable[str],
    delimiter: str,
    first_line: int = 1,
    *,
    one_column: bool = False,
    spaced: bool = True,
) -> Iterator[Row]:
    """With `one_column`, a comma is only a comma. If `spaced`, `1, "a, b"` has two cells."""
    source, number = iter(lines), first_line
    ahead: deque[str] = deque()

    def following() -> str | None:
        return ahead.popleft() if ahead else next(source, None)

    for line in iter(following, None):
        taken, cells, fault = [line], line.rstrip("\r\n").split(delimiter), None
        if one_column and not line.startswith('"'):
            cells = [line.rstrip("\r\n")]
        elif '"' in line:
            try:
                cells = _quoted_cells(taken, iter(following, None), delimiter, spaced)
            except csv.Error as error:
                ahead.extendleft(reversed(taken[1:]))
                # Spreadsheets quote cells in TSV. Scripts don't, and a text may start with a quote.
                taken, fault = [line], None if delimiter == "\t" else str(error)
        yield Row(number, "".join(taken), cells, fault)
        number += len(taken)


def _quoted_cells(taken: list[str], more: Iterator[str], delimiter: str, spaced: bool) -> list[str]:
    """The cells of the row that starts in `taken`, which gets the row's other lines too."""

    def lines() -> Iterator[str]:
        yield taken[0]
        for line in islice(more, _MOST_CELL_LINES if delimiter == "\t" else None):
            taken.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
    cells = next(csv.reader(lines(), delimiter=delimiter, strict=True, skipinitialspace=spaced))
    if delimiter == "\t" and len(taken) > 1:
        if all(line.count("\t") == len(cells) - 1 for line in taken):
            raise csv.Error("each line is a whole row")
    return cells


def check_quotes(name: str, row: Row) -> None:
    if row.fault:
        raise BytenormError(
            f"{name}, line {row.line}: {row.fault}; "
            "close the quote, or double a quote inside a cell",
            "open_quote",
            line=row.line,
        )


class Top:
    """A table's first rows, as one delimiter cuts them."""

    def __init__(
        self, lines: list[str], delimiter: str, count: int, *, one_column: bool = False
    ) -> None:
        self.lines, self.delimiter, self._count = lines, delimiter, count
        self.rows = list(islice(split_rows(lines, delimiter, one_column=one_column), count))
        self.cells = {
            number: row.cells
            for number, row in enumerate(self.rows, 1)
            if "".join(row.cells).strip()
        }

    def plausibility(self, header_row: int | None) -> tuple[bool, int]:
        """Whether a cell is a usual name, and how many rows are cut as the header is."""
        if not self.cells:
            return False, 0
        number = header_row if header_row in self.cells else guess_header(self.cells)
        header = self.cells[number]
        alike = sum(len(cells) == len(header) > 1 for cells in self.cells.values())
        is_named = any(map(is_usual_name, chain(*self.cells.values())))
        return is_named and header_row != NO_HEADER, alike

    def is_one_column(self, header_row: int | None) -> bool:
        if header_row is None and self.cells:
            header_row = guess_header(self.cells)
            if reads_like_data(self.cells[header_row]):
                header_row = NO_HEADER
        if header_row in self.cells:
            return len(self.cells[header_row]) == 1
        widths = Counter(map(len, self.cells.values()))
        agreed = 2 * max(widths.values(), default=0) > widths.total()
        return self.delimiter != "\t" and (1 in widths or not agreed)

    def as_one_column(self) -> "Top":
        return Top(self.lines, self.delimiter, self._count, one_column=True)


def read_top(
    lines: Iterator[str], wanted: Sequence[Column], preferred: str, header_row: int | None
) -> tuple[str, Top]:
    """A `sep=` line if there is one, and the likeliest cut of the first lines after it."""
    count = HEADER_WITHIN + (header_row or 0)
    taken = list(islice(lines, count + _MOST_CELL_LINES))
    if taken and (declared := _DECLARATION.fullmatch(taken[0])):
        return taken[0], Top(taken[1:], declared[1], count)
    cuts = [Top(taken, each, count) for each in dict.fromkeys(preferred + _DELIMITERS)]
    names = names_among(wanted)
    fits = [
        (cut.rows[number - 1].line, cut)
        for cut in (cuts if names else ())
        for number in fitting_rows(cut.cells, names)
        if not header_row or header_row == number
    ]
    if not fits:
        return "", max(cuts, key=lambda cut: cut.plausibility(header_row))
    # Every delimiter finds a name that stands alone on its line, so the rows under it decide.
    first_line = min(line for line, _ in fits)
    cuts = [cut for line, cut in fits if line == first_line]
    return "", max(cuts, key=lambda cut: _headed_width(cut, names))


def _headed_width(cut: Top, names: Sequence[str]) -> int:
    return max(len(cut.cells[number]) for number in fitting_rows(cut.cells, names))


class Table:
    """The rows under a header. With no `wanted` column, the table must have only one."""

    def __init__(
        self,
        lines: Iterable[str],
        name: str,
        wanted: Sequence[Column],
        delimiter: str = ",",
        header_row: int | None = None,
    ) -> None:
        lines = iter(lines)
        self.declaration, top = read_top(lines, wanted, delimiter, header_row)
        if header_row == NO_HEADER and top.is_one_column(header_row):
            top = top.as_one_column()
        found = find_header(name, top.cells, wanted, header_row)
        self.name, self.places, self.has_header = name, found.places, found.row != NO_HEADER
        self.delimiter = top.delimiter
        if (one_column := len(found.cells) == 1) and not self.declaration:
            self.delimiter = delimiter
        first_line = 2 if self.declaration else 1
        spaced = self.has_header and f"{self.delimiter} " in top.rows[found.row - 1].raw
        self._rows = split_rows(
            chain(top.lines, lines),
            self.delimiter,
            first_line,
            one_column=one_column,
            spaced=spaced,
        )
        self.above = list(islice(self._rows, max(found.row - 1, 0)))
        self.header = next(self._rows) if self.has_header else Row(0, "", list(found.cells))

    def __iter__(self) -> Iterator[Row]:
        width = len(self.header.cells)
        for row in self._rows:
            check_quotes(self.name, row)
            if len(row.cells) > width and "".join(row.cells[width:]).strip():
                raise BytenormError(
                    f"{self.name}, line {row.line}: {len(row.cells)} cells in a table of {width} "
                    f"columns; put text that has {self.delimiter!r} in quotes",
                    "too_many_cells",
                    line=row.line,
                    cells=len(row.cells),
                    width=width,
                )
            yield row

    def wanted(self, row: Row) -> list[str]:
        return [row.cells[at] if at < len(row.cells) else "" for at in self.places]

    def repeats_header(self, row: Row) -> bool:
        """Files that were joined end to end have the header again."""
        return self.has_header and row.cells == self.header.cells and len(row.cells) > 1

    def records(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's line and wanted cells, less blank rows and repeats of the header."""
        for row in self:
            if "".join(row.cells).strip() and not self.repeats_header(row):
                yield row.line, self.wanted(row)
