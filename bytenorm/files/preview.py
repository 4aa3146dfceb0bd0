"""A table's sheets and first rows, for a person to say where the text is."""

import os
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bytenorm.files.formats import DELIMITERS, unsupported
from bytenorm.files.places import ENDINGS
from bytenorm.files.sheets import open_workbook
from bytenorm.io.headers import NO_HEADER, Rows, guess_header, reads_like_data
from bytenorm.io.lines import empty_file, file_lines, format_of, open_bytes
from bytenorm.io.tables import read_top

_LONGEST_CELL = 200
_MOST_COLUMNS = 100


@dataclass(frozen=True)
class SheetPreview:
    name: str | None
    """None for CSV and TSV."""
    rows: dict[int, list[str]]
    """The first that aren't blank, by their numbers from 1."""
    header_row: int
    """A guess. It is 0 if there seems to be no header."""
    text_column: int
    """The one with most words, from 1."""
    words: int
    """How many it has in these rows."""


def preview_file(
    source: str | os.PathLike[str], *, encoding: str = "utf-8", rows: int = 20
) -> list[SheetPreview]:
    """Each visible sheet that holds something. `normalize_file` takes the same numbers."""
    path = Path(source)
    kind = ENDINGS.get(format_of(path), "")
    tops: dict[str | None, Rows]
    if kind in DELIMITERS:
        _, top = read_top(file_lines(path, encoding), (), DELIMITERS[kind], None)
        tops = {None: (top.as_one_column() if top.is_one_column(None) else top).cells}
    elif kind == "xlsx":
        with open_bytes(path) as stream, open_workbook(stream, str(path)) as book:
            tops = {name: book.top(name) for name in book.sheets}
    else:
        raise unsupported(path, [*DELIMITERS, "xlsx"])
    if not any(tops.values()):
        raise empty_file(str(path))
    return [_preview(name, top, rows) for name, top in tops.items() if top]


def _preview(name: str | None, top: Rows, count: int) -> SheetPreview:
    header = guess_header(top)
    if reads_like_data(top[header]):
        header = NO_HEADER
    shown = dict(islice(top.items(), count))
    width = min(max(map(len, top.values())), _MOST_COLUMNS)
    words: Counter[int] = Counter()
    for number, cells in top.items():
        if number > header:
            words.update({at: _words(cell) for at, cell in enumerate(cells[:width])})
    column = max(range(width), key=words.__getitem__)
    rows = {
        number: [cell[:_LONGEST_CELL] for cell in cells[:width]] + [""] * (width - len(cells))
        for number, cells in shown.items()
    }
    return SheetPreview(name, rows, header, column + 1, words[column])


def _words(cell: str) -> int:
    return sum(word[0].isalpha() for word in cell.split())
