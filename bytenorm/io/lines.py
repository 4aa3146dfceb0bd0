"""Lines of text from a file or stream, compressed or not."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import Any

import webencodings

from bytenorm.errors import BytenormError

BYTE_ORDER_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)

_CODECS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")
_CHUNK_BYTES = 1 << 16
_NULS_IN_UTF16 = 0.2  # of the bytes: each ASCII character has one
_DAMAGE = (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error)
_BINARY = {
    b"PK\x03\x04": ("xlsx", "an xlsx workbook or another zip file"),
    b"\xd0\xcf\x11\xe0": ("xls", "an old xls workbook, or one with a password"),
    b"PAR1\x15": ("parquet", "a Parquet file"),
    b"%PDF-": ("pdf", "a PDF file"),
    b"\x1f\x8b": ("gzip", "a gzip file"),
}


def format_of(path: Path) -> str:
    """
    >>> format_of(Path("pairs.CSV.gz")), format_of(Path("test.norm.masked"))
    ('.csv', '.norm')
    """
    if path.suffix.lower() in _CODECS:
        path = Path(path.stem)
    # MultiLexNorm hands out its test sets under such names.
    return ".norm" if path.name.lower().endswith(".norm.masked") else path.suffix.lower()


def compressed_as(path: Path, stream: Any, mode: str) -> Any:
    """`stream`, through the compression that `path` is named for."""
    codec = _CODECS.get(path.suffix.lower())
    return codec(stream, mode) if codec else stream


def open_bytes(path: Path) -> BufferedIOBase:
    try:
        return path.open("rb")
    except OSError as error:
        raise BytenormError(f"can't read {path}: {error.strerror}", "cant_read") from None


def first_bytes(stream: Any, name: str) -> bytes:
    """Some of them, which are left to be read."""
    try:
        return bytes(stream.peek(_CHUNK_BYTES))
    except _DAMAGE as error:
        raise _damaged(name, error) from None


def _damaged(name: str, error: Exception) -> BytenormError:
    return BytenormError(f"can't read {name}: {error}", "damaged_file")


def empty_file(name: str) -> BytenormError:
    return BytenormError(f"{name} is empty", "empty_file")


def wrong_format(name: str, start: bytes, expected: str) -> BytenormError:
    """For a file that is not what it should be. Its first bytes may say what it is."""
    if not start:
        return empty_file(name)
    found, described = next(
        (kind for signature, kind in _BINARY.items() if start.startswith(signature)),
        ("other", "some other kind of file"),
    )
    return BytenormError(
        f"{name} is not {expected}, but {described}; name it for what it is, or save it again",
        "wrong_format",
        found=found,
    )


def _check_is_text(start: bytes, name: str, encoding: str) -> None:
    if start.startswith(tuple(_BINARY)):
        raise wrong_format(name, start, "text")
    is_wide = start.startswith(BYTE_ORDER_MARKS) or "a".encode(encoding).count(0) > 0
    if not is_wide and start.count(0) > max(_NULS_IN_UTF16 * len(start), 1):
        raise BytenormError(
            f"{name} is full of NUL bytes, as UTF-16 (utf-16-le) with no byte order mark is; "
            "save it as UTF-8",
            "unmarked_utf16",
            option="encoding",
        )


def text_chunks(stream: BufferedIOBase, name: str, encoding: str = "utf-8") -> Iterator[str]:
    """The text, as much at a time as has arrived.

    A byte order mark says which Unicode encoding this is. Without one, `encoding` does.
    """
    line = 1
    try:
        "".encode(encoding)
        fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
        start = stream.read1(_CHUNK_BYTES)
        _check_is_text(start, name, encoding)
        more = iter(lambda: stream.read1(_CHUNK_BYTES), b"") if start else ()
        for text in webencodings.iter_decode(chain([start], more), fallback, errors="strict")[0]:
            line += text.count("\n")
            yield text
    except LookupError:
        raise BytenormError(
            f"no text encoding is called {encoding!r}; try utf-8 or cp1258",
            "unknown_encoding",
            encoding=encoding,
        ) from None
    except UnicodeDecodeError as error:
        line += error.object[: error.start].count(b"\n")
        raise BytenormError(
            f"{name}, line {line}: not valid {error.encoding}; save it as UTF-8",
            "wrong_encoding",
            option="encoding",
            line=line,
            encoding=error.encoding,
        ) from None
    except _DAMAGE as error:
        raise _damaged(name, error) from None


def line_blocks(stream: BufferedIOBase, name: str, encoding: str = "utf-8") -> Iterator[list[str]]:
    """Whole lines with their ends, as many at a time as have arrived."""
    unfinished: list[str] = []
    for text in text_chunks(stream, name, encoding):
        # A last CR may be half of CRLF.
        end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
        if end:
            lines = _LINE.findall("".join([*unfinished, text[:end]]))
            unfinished.clear()
            yield lines
        unfinished.append(text[end:])
    if lines := _LINE.findall("".join(unfinished)):
        yield lines


def file_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines, with their ends."""
    with open_bytes(path) as stream:
        for block in line_blocks(compressed_as(path, stream, "rb"), str(path), encoding):
            yield from block


def read_lines(path: Path, encoding: str = "utf-8") -> Iterator[str]:
    """A file's lines, without their ends."""
    return (line.rstrip("\r\n") for line in file_lines(path, encoding))
