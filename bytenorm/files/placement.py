"""Where a worksheet's new columns go, so that they are seen, and are sorted with their rows."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import count
from typing import NamedTuple
from xml.dom import minidom

from bytenorm.errors import BytenormError
from bytenorm.files.sheets import Workbook, column_letters, column_number
from bytenorm.files.workbook import TEXT_WIDTH, no_room
from bytenorm.io.headers import Header, column_name

_MOST_COLUMNS, _MOST_ROWS = 16_384, 1_048_576
_AREA = re.compile(r"\$?([A-Z]+)\$?(\d*)(?::\$?([A-Z]+)\$?(\d*))?")
_MERGES = re.compile(rb"<(?:\w+:)?mergeCell\b[^>]*?\sref=[\"']([^\"']*)")
_FILTERS = re.compile(rb"(<(?:\w+:)?(?:autoFilter|sortState)\b[^>]*?\sref=[\"'])([^\"']*)")
_FILTER_NAMES = re.compile(rb"(_FilterDatabase[^>]*>)([^<]*!)([^<!]*)")
_DIMENSION = re.compile(rb"(<(?:\w+:)?dimension\b[^>]*?\sref=[\"'])([^\"']*)")
_WIDTHS = re.compile(rb"<(?:\w+:)?cols\b(?:[^>]*/>|.*?</(?:\w+:)?cols>)", re.DOTALL)
_WIDTH = re.compile(rb"<(?:\w+:)?col\s([^>]*?)/?>")
_BOUND = re.compile(rb"\b(min|max)=[\"'](\d+)[\"']")
_DATA = re.compile(rb"<((?:\w+:)?)sheetData\b")


class Area(NamedTuple):
    """Columns count from 0, and rows from 1."""

    left: int
    top: int
    right: int
    bottom: int

    @classmethod
    def of(cls, reference: str | bytes) -> "Area":
        text = reference if isinstance(reference, str) else reference.decode()
        if not (match := _AREA.fullmatch(text)):
            raise ValueError(f"{text!r} is no range of cells")
        left, top, right, bottom = match.groups() if match[3] else match.groups()[:2] * 2
        return cls(
            column_number(left), int(top or 1), column_number(right), int(bottom or _MOST_ROWS)
        )

    def __str__(self) -> str:
        return f"{column_letters(self.left)}{self.top}:{column_letters(self.right)}{self.bottom}"

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)


class Placement:
    """The first free columns after the header, with any table or filter widened to hold them."""

    def __init__(
        self,
        book: Workbook,
        sheet: str,
        header: Header,
        names: list[str],
        used: set[int],
        height: int,
        sheet_end: bytes,
    ) -> None:
        """`used` are the columns that hold something in the header or under it."""
        self._book, self._sheet, self._header, self.height = book, sheet, header, height
        tables = {part: minidom.parseString(book.zip.read(part)) for part in book.tables(sheet)}
        areas = {part: Area.of(_root(table).getAttribute("ref")) for part, table in tables.items()}
        blocked = set(used)
        for area in [*map(Area.of, _MERGES.findall(sheet_end)), *areas.values()]:
            if area.bottom >= header.row and area.top <= height:
                blocked.update(area.columns)
        filters = [
            Area.of(reference)
            for _, reference in _FILTERS.findall(sheet_end)
            if _AREA.fullmatch(reference.decode())
        ]
        sorted_together = [area for area in [*areas.values(), *filters] if self._holds_text(area)]
        edge = max((area.right for area in sorted_together), default=_MOST_COLUMNS)
        headed = [at for at, cell in enumerate(header.cells) if cell.strip() and at <= edge]
        starts = count(max(headed + header.places) + 1)
        self.first = next(at for at in starts if blocked.isdisjoint(range(at, at + len(names))))
        self._last = self.first + len(names) - 1
        if self._last >= _MOST_COLUMNS:
            raise no_room(book.name)
        self._names = dict(enumerate(names, self.first))
        self.headings = {header.row: dict(self._names)}
        """The cells to write into the header, and into the first row of each table."""
        self._tables = {
            part: self._widened_table(tables[part], area, list(areas.values()))
            for part, area in areas.items()
            if self._holds_text(area)
        }

    def sheet_start(self, xml: bytes) -> bytes:
        """The sheet's XML up to its first row, with the new columns wide enough and not hidden."""

        def size(match: re.Match[bytes]) -> bytes:
            old = _AREA.fullmatch(match[2].decode()) and Area.of(match[2]).right
            return match[1] + str(Area(0, 1, max(old or 0, self._last), self.height)).encode()

        xml = _DIMENSION.sub(size, xml, count=1)
        old = _WIDTHS.search(xml)
        xml = _WIDTHS.sub(b"", xml, count=1)
        if not (data := _DATA.search(xml)):
            return xml
        x = data[1]
        widths = sorted(self._widths(old[0] if old else b""))
        columns = b"".join(b'<%scol min="%d" max="%d" %s/>' % (x, *width) for width in widths)
        return b"%s<%scols>%s</%scols>%s" % (
            xml[: data.start()],
            x,
            columns,
            x,
            xml[data.start() :],
        )

    def sheet_end(self, xml: bytes) -> bytes:
        return _FILTERS.sub(lambda match: match[1] + self._widened(match[2]), xml)

    def other_parts(self) -> dict[str, bytes]:
        """The parts of the workbook that change with the sheet."""

        def widen(match: re.Match[bytes]) -> bytes:
            sheet = _unquoted(match[2].decode().removesuffix("!"))
            area = self._widened(match[3]).decode()
            if sheet != self._sheet or area == match[3].decode():
                return match[0]
            return match[1] + match[2] + re.sub(r"([A-Z]+)(\d+)", r"$\1$\2", area).encode()

        part = self._book.part
        return self._tables | {part: _FILTER_NAMES.sub(widen, self._book.zip.read(part))}

    def _holds_text(self, area: Area) -> bool:
        under_header = area.bottom >= self._header.row
        return under_header and any(place in area.columns for place in self._header.places)

    def _widened(self, reference: bytes) -> bytes:
        if _AREA.fullmatch(reference.decode()):
            if self._holds_text(area := Area.of(reference)) and area.right < self._last:
                return str(area._replace(right=self._last)).encode()
        return reference

    def _widths(self, xml: bytes) -> Iterator[tuple[int, int, bytes]]:
        """Runs of columns, counted from 1, each with its attributes."""
        first, last = self.first + 1, self._last + 1
        yield first, last, b'width="%d" customWidth="1"' % TEXT_WIDTH
        for attributes in _WIDTH.findall(xml):
            bounds = {name: int(value) for name, value in _BOUND.findall(attributes)}
            low, high, rest = bounds[b"min"], bounds[b"max"], _BOUND.sub(b"", attributes).strip()
            if low < first:
                yield low, min(high, first - 1), rest
            if high > last:
                yield max(low, last + 1), high, rest

    def _widened_table(self, table: minidom.Document, area: Area, areas: list[Area]) -> bytes:
        root, added = _root(table), range(area.right + 1, self._last + 1)
        is_crowded = any(
            other.left in added and other.top <= area.bottom and other.bottom >= area.top
            for other in areas
        )
        if is_crowded or root.getAttribute("tableType") not in ("", "worksheet"):
            name = root.getAttribute("displayName")
            raise BytenormError(
                f"{self._book.name}: the table {name!r} is filled by a query or has another beside "
                "it, so can't take a new column; convert it to a range",
                "table_in_the_way",
                table=name,
            )
        [columns] = root.getElementsByTagNameNS("*", "tableColumns")
        old = columns.getElementsByTagNameNS("*", "tableColumn")
        taken = {column_name(column.getAttribute("name")) for column in old}
        taken.update(map(column_name, self._names.values()))
        ids = count(max(int(column.getAttribute("id")) for column in old) + 1)
        unused = (
            name for number in count(1) if column_name(name := f"Column{number}") not in taken
        )
        for at in added:
            # A column of notes between the table and ours joins the table, and needs a name too.
            name = self._names.get(at) or self._own_name(at, area)
            if at in self._names or not name:
                name = name or next(unused)
                if root.getAttribute("headerRowCount") != "0":
                    self.headings.setdefault(area.top, {})[at] = name
            column = table.createElementNS(columns.namespaceURI, old[0].tagName)
            column.setAttribute("id", str(next(ids)))
            column.setAttribute("name", name.replace("\n", "_x000a_"))
            columns.appendChild(column)
        columns.setAttribute("count", str(len(old) + len(added)))
        root.setAttribute("ref", str(area._replace(right=max(area.right, self._last))))
        return self.sheet_end(table.toxml("utf-8"))

    def _own_name(self, at: int, area: Area) -> str:
        cells = self._header.cells
        return cells[at] if area.top == self._header.row and at < len(cells) else ""


def _root(document: minidom.Document) -> minidom.Element:
    if document.documentElement is None:
        raise ValueError("a table is empty")
    return document.documentElement


def _unquoted(sheet: str) -> str:
    """A sheet's name, from the way that a formula in XML has it."""
    name = unescape(sheet)
    return name[1:-1].replace("''", "'") if name.startswith("'") else name
