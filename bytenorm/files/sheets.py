"""Read an xlsx worksheet a row at a time, with each row's XML as it was.

Spreadsheet libraries load a workbook whole and drop what they don't model (charts, images, pivot
tables), or stream it and drop the formatting. Here everything but the new cells is copied.
"""

import lzma
import os
import posixpath
import re
import struct
import tempfile
import zlib
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from io import BufferedIOBase
from itertools import islice
from typing import IO
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

from bytenorm.errors import BytenormError
from bytenorm.io.headers import HEADER_WITHIN
from bytenorm.io.lines import first_bytes, wrong_format

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_PLACE = struct.Struct("qq")
_CHUNK_BYTES = 1 << 16
_TEXT_KINDS = ("s", "str", "inlineStr")
_DAMAGE = (
    BadZipFile,
    LookupError,  # a missing part, or a string that isn't there
    ValueError,
    OverflowError,
    EOFError,
    OSError,
    RuntimeError,  # an encrypted part, or one packed in an unknown way
    expat.ExpatError,
    ElementTree.ParseError,
    lzma.LZMAError,
    zlib.error,
    struct.error,
)


@dataclass(slots=True)
class SheetRow:
    """Its cells are by column, from 0."""

    number: int
    prefix: str = ""
    is_first: bool = False
    xml: bytes = b""
    """From the end of the row before, up to this row's closing tag."""
    starts: dict[int, int] = field(default_factory=dict)
    """Where in `xml` each cell starts."""
    styles: dict[int, int] = field(default_factory=dict)
    texts: dict[int, str] = field(default_factory=dict)
    values: dict[int, tuple[str, str]] = field(default_factory=dict)
    """The type and value of the other cells that aren't empty."""
    formulas: dict[int, bool] = field(default_factory=dict)
    """For each, whether it has been calculated to be a text, which may be empty."""

    def shown(self) -> list[str]:
        cells = {at: value for at, (_, value) in self.values.items()} | self.texts
        return [cells.get(at, "") for at in range(max(cells, default=-1) + 1)]

    def with_cells(self, new: Mapping[int, str]) -> bytes:
        """`xml` with these cells, each in its place in the order, and instead of any old one."""
        if not new or min(new) > max(self.starts):
            return self.xml + "".join(new[at] for at in sorted(new)).encode()
        starts = list(self.starts.values())
        pieces = map(slice, starts, [*starts[1:], None])
        cells = {at: self.xml[piece] for at, piece in zip(self.starts, pieces, strict=True)}
        cells |= {at: cell.encode() for at, cell in new.items()}
        return self.xml[: starts[0]] + b"".join(cells[at] for at in sorted(cells))


@contextmanager
def open_workbook(stream: BufferedIOBase, name: str) -> Iterator["Workbook"]:
    """Errors in reading it, at any time while it is open, are reported as damage."""
    if not (start := first_bytes(stream, name)).startswith(b"PK"):
        raise wrong_format(name, start, "an xlsx workbook")
    with tempfile.TemporaryFile() as texts, tempfile.TemporaryFile() as places:
        try:
            with ZipFile(stream) as archive:
                yield Workbook(archive, name, texts, places)
        except (BytenormError, BrokenPipeError):
            raise
        except _DAMAGE as error:
            raise BytenormError(
                f"{name} is not a whole xlsx workbook ({error}); save or copy it again",
                "damaged_file",
            ) from None


class Workbook:
    def __init__(self, archive: ZipFile, name: str, texts: IO[bytes], places: IO[bytes]) -> None:
        self.zip, self.name = archive, name
        [self.part] = self._linked("", "officeDocument").values()
        root = ElementTree.fromstring(archive.read(self.part))
        parts = self._linked(self.part, "worksheet")
        self.sheets: dict[str, str] = {}
        """The part that holds each visible worksheet, by name."""
        for sheet in root.iterfind(".//{*}sheet"):
            [link] = [value for key, value in sheet.items() if key.endswith("}id")]
            if link in parts and sheet.get("state", "visible") == "visible":
                self.sheets[sheet.attrib["name"]] = parts[link]
        self._uncalculated = any(
            each.get("fullCalcOnLoad") in ("1", "true") for each in root.iterfind("{*}calcPr")
        )
        # Some programs link to shared strings, and write none if there are none.
        linked = self._linked(self.part, "sharedStrings").values()
        shared = next((part for part in linked if part in archive.namelist()), None)
        self._strings = SharedStrings(archive.open(shared) if shared else None, texts, places)

    def rows(self, sheet: str, columns: Container[int] | None = None) -> "Sheet":
        """Text is looked up only in `columns`, if they are given, since that takes time."""
        return Sheet(self.zip.open(self.sheets[sheet]), self._strings, columns)

    def top(self, sheet: str, header_row: int | None = None) -> dict[int, list[str]]:
        """The first rows that aren't blank, by number."""
        rows = ((row.number, row.shown()) for row in self.rows(sheet))
        filled = ((number, cells) for number, cells in rows if "".join(cells).strip())
        return dict(islice(filled, HEADER_WITHIN + (header_row or 0)))

    def tables(self, sheet: str) -> list[str]:
        return list(self._linked(self.sheets[sheet], "table").values())

    def lacks_value(self, row: SheetRow, at: int) -> bool:
        """A script that writes a formula leaves its value out, or puts 0 and asks for another."""
        if at in row.values:
            return self._uncalculated and row.values[at] == ("n", "0")
        return at not in row.texts and not row.formulas[at]

    def _linked(self, part: str, kind: str) -> dict[str, str]:
        """The parts of one kind that a part links to, by the link's id."""
        folder, name = posixpath.split(part)
        links = posixpath.join(folder, "_rels", f"{name}.rels")
        if kind == "table" and links not in self.zip.namelist():  # a sheet may link to nothing
            return {}
        return {
            link.attrib["Id"]: posixpath.normpath(
                posixpath.join("/", folder, link.attrib["Target"])
            ).lstrip("/")
            for link in ElementTree.fromstring(self.zip.read(links))
            if link.attrib["Type"].endswith(f"/{kind}")
        }


class _Reader:
    """Collects the text of `<t>` and `<v>` elements, less phonetic hints."""

    def __init__(self) -> None:
        self.parser = expat.ParserCreate()
        self.parser.buffer_text = True
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.StartDoctypeDeclHandler = self._refuse
        self._pieces: list[str] = []
        self._reading = self._hint = False

    def _text(self, text: str) -> None:
        if self._reading:
            self._pieces.append(text)

    def _refuse(self, *_: object) -> None:
        raise ValueError("it declares a document type")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        prefix, colon, name = tag.rpartition(":")
        if name in ("t", "v"):
            self._reading = not self._hint
        elif name == "rPh":
            self._hint = True
        self.opened(prefix + colon, name, attributes)

    def _end(self, tag: str) -> None:
        name = tag.rpartition(":")[2]
        if name in ("t", "v"):
            self._reading = False
        elif name == "rPh":
            self._hint = False
        else:
            self.closed(name)

    def take(self) -> str:
        text, self._pieces = "".join(self._pieces), []
        return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text

    def opened(self, prefix: str, name: str, attributes: dict[str, str]) -> None: ...

    def closed(self, name: str) -> None: ...


class SharedStrings(_Reader):
    """Read as they are needed, into scratch files, so that they never all sit in memory."""

    def __init__(self, stream: IO[bytes] | None, texts: IO[bytes], places: IO[bytes]) -> None:
        super().__init__()
        self._stream, self._texts, self._places = stream, texts, places
        self._count = 0

    def closed(self, name: str) -> None:
        if name == "si":
            start, size = (
                self._texts.tell(),
                self._texts.write(self.take().encode(errors="surrogatepass")),
            )
            self._places.write(_PLACE.pack(start, size))
            self._count += 1

    def __getitem__(self, number: int) -> str:
        while number >= self._count:
            if not (self._stream and (chunk := self._stream.read(_CHUNK_BYTES))):
                raise IndexError("a cell's text is missing")
            self._texts.seek(0, os.SEEK_END)
            self._places.seek(0, os.SEEK_END)
            self.parser.Parse(chunk)
        self._places.seek(number * _PLACE.size)
        start, size = _PLACE.unpack(self._places.read(_PLACE.size))
        self._texts.seek(start)
        return self._texts.read(size).decode(errors="surrogatepass")


class Sheet(_Reader):
    def __init__(
        self, stream: IO[bytes], strings: SharedStrings, columns: Container[int] | None
    ) -> None:
        super().__init__()
        self._stream, self._strings, self._columns = stream, strings, columns
        self._row, self._column, self._kind = SheetRow(0), -1, ""
        self._done: list[SheetRow] = []
        self._offset = 0
        self.rest = bytearray()
        """What has been read since the last row."""

    def __iter__(self) -> Iterator[SheetRow]:
        """The rows that have cells."""
        while True:
            self.rest += (chunk := self._stream.read(_CHUNK_BYTES))
            self.parser.Parse(chunk, not chunk)
            yield from self._done
            self._done.clear()
            if not chunk:
                return

    def opened(self, prefix: str, name: str, attributes: dict[str, str]) -> None:
        row = self._row
        if name == "c":
            letters = attributes.get("r", "").rstrip("0123456789")
            self._column = column_number(letters) if letters else self._column + 1
            row.starts[self._column] = self.parser.CurrentByteIndex - self._offset
            row.styles[self._column] = int(attributes.get("s") or 0)
            self._kind = attributes.get("t") or "n"
            self._pieces.clear()
        elif name == "row":
            number = int(attributes.get("r") or row.number + 1)
            self._row, self._column = SheetRow(number, prefix, is_first=self._offset == 0), -1
        elif name == "f" and not row.xml:  # rules after the last row have formulas too
            row.formulas[self._column] = False
        elif name == "v" and self._column in row.formulas:
            row.formulas[self._column] = self._kind == "str"

    def closed(self, name: str) -> None:
        row = self._row
        if name == "c" and (value := self.take()):
            is_wanted = self._columns is None or self._column in self._columns
            if self._kind not in _TEXT_KINDS or not is_wanted:
                row.values[self._column] = self._kind, value
            elif text := self._strings[int(value)] if self._kind == "s" else value:
                row.texts[self._column] = text
        elif name == "row" and row.starts:
            size = self.parser.CurrentByteIndex - self._offset
            row.xml = bytes(self.rest[:size])
            del self.rest[:size]
            self._offset += size
            self._done.append(row)


@cache
def column_number(letters: str) -> int:
    """
    >>> column_number("A"), column_number("AB")
    (0, 27)
    """
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError(f"no column is called {letters!r:.20}")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters))) - 1


@cache
def column_letters(number: int) -> str:
    """
    >>> column_letters(0), column_letters(27)
    ('A', 'AB')
    """
    return ("" if number < 26 else column_letters(number // 26 - 1)) + chr(65 + number % 26)
