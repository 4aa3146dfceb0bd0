"""Which of a table's first rows is its header, and where the wanted columns are."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.io.lines import empty_file
from bytenorm.text.syllables import strip_diacritics

Column = str | int
"""A column's name, or its position from 1."""
Rows = Mapping[int, Sequence[str]]
"""The first rows that aren't blank, by their numbers as a spreadsheet shows them."""

HEADER_WITHIN = 50
"""Rows of titles and blanks that may stand above a header."""
NO_HEADER = 0

# What columns of text are usually called, without diacritics.
_NAME_WORD = re.compile(
    r"(?:text|comment|cmt|content|review|body|message|msg|title|sentence|tweet|post|caption"
    r"|description|question|answer|feedback|input|source|original|raw|free|user|customer|data"
    r"|utterance|transcript|query|document|summary|reply|note)s?"
    r"|noi ?dung|binh ?luan|danh ?gia|nhan ?xet|phan ?hoi|y ?kien|van ?ban|tieu ?de|tin ?nhan"
    r"|mo ?ta|bai ?viet|ghi ?chu|cau(?: hoi| tra loi)?|(?:cua )?(?:khach(?: hang)?|nguoi dung)|goc"
)
_IDENTIFIER = re.compile(r"[A-Za-z]+(?:_[A-Za-z\d]+)+|(?i:col|column|field) ?\d+")
_POSITION = re.compile(r"\d{1,3}")


class Header(NamedTuple):
    row: int
    """Its number, or `NO_HEADER`."""
    cells: Sequence[str]
    places: list[int]
    """Where each wanted column is, from 0."""


def column_name(text: str) -> str:
    return unicodedata.normalize("NFC", " ".join(text.split())).casefold()


def names_among(wanted: Sequence[Column]) -> list[str]:
    """Those to look for in a header. A small number is a position, and any row may hold one.

    >>> names_among(["text", "2", 3, "2024"])
    ['text', '2024']
    """
    return [name for name in wanted if isinstance(name, str) and not _POSITION.fullmatch(name)]


def is_usual_name(cell: str) -> bool:
    """
    >>> [is_usual_name(cell) for cell in ("Nội dung bình luận", "raw_text", "nội dung hay")]
    [True, True, False]
    """
    words = strip_diacritics(column_name(cell.replace("_", " ")))
    return bool(words) and not _NAME_WORD.sub("", words).strip()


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
                f"{where}: {len(found)} columns are called {name!r}; rename all but one",
                "duplicate_column",
                column=name,
            )
        places += found
    return places if len(places) == len(wanted) else None


def no_such_columns(name: str, wanted: Sequence[Column], header: Sequence[str]) -> BytenormError:
    return BytenormError(
        f"{name}: no header has {' and '.join(map(repr, wanted))}; "
        f"name the right column or add a header (it seems to have {_listed(header)})",
        "no_such_column",
        wanted=list(wanted),
        columns=_names(header),
    )


def only_column(name: str, header: Sequence[str]) -> str:
    """The column to take when none was named."""
    if len(names := _names(header)) != 1:
        raise BytenormError(
            f"{name}: say which column has the text: {_listed(header)}",
            "which_column",
            option="column",
            columns=names,
        )
    return names[0]


def find_header(name: str, rows: Rows, wanted: Sequence[Column], row: int | None = None) -> Header:
    """The header in `row`, or else the first row that has the wanted names. Doubt is an error."""
    if not rows:
        raise empty_file(name)
    if row is None:
        names = names_among(wanted)
        row = _row_with(name, rows, names) if names else _row_of_names(name, rows, wanted)
    if row == NO_HEADER:
        cells: Sequence[str] = [str(at + 1) for at in range(max(map(len, rows.values())))]
    elif row in rows:
        cells = rows[row]
    else:
        raise BytenormError(f"{name}: row {row} is empty, so is no header", "no_such_row", row=row)
    columns = wanted or [only_column(name, cells)]
    places = [_place(f"{name}, row {row}", cells, column) for column in columns]
    if None in places:
        raise no_such_columns(name, wanted, cells)
    return Header(row, cells, list(dict.fromkeys(at for at in places if at is not None)))


def guess_header(rows: Rows) -> int:
    """The number of the row that looks most like a header, when no name is known."""
    named = [number for number, cells in rows.items() if any(map(is_usual_name, cells))]
    guess = named[0] if named else next(iter(rows))
    for number, cells in rows.items():
        if (number in named or _are_names(cells)) and _heads_more(rows, number, guess):
            guess = number
    return guess


def reads_like_data(header: Sequence[str]) -> bool:
    """Whether a row may be a comment or a record, and not the names of columns."""
    names = _names(header)
    if any(is_usual_name(name) for name in names):
        return False
    if len(names) == 1:
        return not _IDENTIFIER.fullmatch(names[0])
    return not _are_names(names)


def fitting_rows(rows: Rows, names: Sequence[str]) -> list[int]:
    """The rows that have all of these names."""
    wanted = set(map(column_name, names))
    return [number for number, cells in rows.items() if wanted <= set(map(column_name, cells))]


def _row_with(name: str, rows: Rows, names: Sequence[str]) -> int:
    if not (fitting := fitting_rows(rows, names)):
        raise no_such_columns(name, names, rows[guess_header(rows)])
    first, *later = fitting
    # A title may be a column's name alone, or have it between commas, as a comment may.
    is_prose = len(_names(rows[first])) > 1 and not _are_names(rows[first])
    for number in later:
        if (is_prose and _are_names(rows[number])) or _heads_more(rows, number, first):
            raise _unclear(name, rows, [first, number])
    # The name may be only a value, under a header that lacks it.
    start = first
    while start - 1 in rows and len(_names(rows[start - 1])) >= len(_names(rows[first])) > 1:
        start -= 1
    if start < first and _are_names(rows[start]):
        if any(map(is_usual_name, rows[start])) or not _are_names(rows[first]):
            raise _unclear(name, rows, [start, first])
    # Or it may be in the one comment with commas, in a column that has no header.
    others = [cells for number, cells in rows.items() if number != first]
    if min(rows) < first < max(rows) and len(rows[first]) > 1 and max(map(len, others)) == 1:
        raise _unclear(name, rows, [first])
    return first


def _row_of_names(name: str, rows: Rows, positions: Sequence[Column]) -> int:
    guess, top = guess_header(rows), next(iter(rows))
    has_usual_name = any(map(is_usual_name, rows[guess]))
    if guess != top and not (has_usual_name and len(_names(rows[guess])) > 1):
        raise _unclear(name, rows, [top, guess])
    if reads_like_data(rows[guess]) or (positions and not has_usual_name):
        raise _unclear(name, rows, [guess])
    return guess


def _are_names(cells: Sequence[str]) -> bool:
    return len(names := _names(cells)) > 1 and all(map(_may_be_name, names))


def _may_be_name(cell: str) -> bool:
    """Not a number, the ")" of ";)", or what follows a comma of prose."""
    return not cell.startswith(" ") and any(map(str.isalpha, cell))


def _heads_more(rows: Rows, later: int, first: int) -> bool:
    """Whether a later row names columns that the first doesn't, which most rows under it fill."""
    if later <= first or len(_names(rows[later])) <= len(_names(rows[first])):
        return False
    more = _filled(rows[later]) - _filled(rows[first])
    under = [cells for number, cells in rows.items() if number > later]
    return 2 * sum(bool(more & _filled(cells)) for cells in under) > len(under)


def _unclear(name: str, rows: Rows, numbers: list[int]) -> BytenormError:
    shown = " or ".join(f"row {number} ({_listed(rows[number], 60)})" for number in numbers)
    return BytenormError(
        f"{name}: can't tell whether {shown} is the header; say which row is, or that none is",
        "header_unclear",
        option="header_row",
        rows=numbers,
    )


def _place(where: str, header: Sequence[str], column: Column) -> int | None:
    if isinstance(column, str):
        if places := find_columns(header, [column], where):
            return places[0]
        if not column.isdecimal():
            return None
    return int(column) - 1 if 0 < int(column) <= len(header) else None


def _filled(cells: Sequence[str]) -> set[int]:
    return {at for at, cell in enumerate(cells) if cell.strip()}


def _names(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]


def _listed(cells: Sequence[str], longest: int = 200) -> str:
    return repr(", ".join(_names(cells))[:longest])
