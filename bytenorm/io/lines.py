"""Lines of text from a file or stream, compressed or not."""

import bz2
import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import webencodings

from bytenorm.errors import BytenormError

_CODECS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_LINE = re.compile(r"[^\r\n]*+(?:\r\n?|\n)|[^\r\n]++")


def format_of(path: Path) -> str:
    """
    >>> format_of(Path("pairs.CSV.gz"))
    '.csv'
    """
    return (Path(path.stem) if path.suffix.lower() in _CODECS else path).suffix.lower()


def compressed_as(path: Path, stream: Any, mode: str) -> Any:
    """`stream`, through the compression that `path` is named for."""
    codec = _CODECS.get(path.suffix.lower())
    return codec(stream, mode) if codec else stream


def open_bytes(path: Path) -> BufferedIOBase:
    try:
        return path.open("rb")
    except OSError as error:
        raise BytenormError(f"can't read {path}: {error.strerror}") from None


def line_blocks(stream: BufferedIOBase, name: str, encoding: str = "utf-8") -> Iterator[list[str]]:
    """Whole lines with their ends, as many at a time as have arrived.

    A byte order mark says which Unicode encoding this is. Without one, `encoding` does.
    """
    unfinished: list[str] = []
    count = 0
    try:
        "".encode(encoding)
        fallback = webencodings.Encoding(encoding, codecs.lookup(encoding))
        chunks = iter(lambda: stream.read1(1 << 16), b"")
        for text in webencodings.iter_decode(chunks, fallback, errors="strict")[0]:
            # A last CR may be half of CRLF.
            end = max(text.rfind("\n"), text.rfind("\r", 0, -1)) + 1
            if end:
                lines = _LINE.findall("".join([*unfinished, text[:end]]))
                unfinished.clear()
                count += len(lines)
                yield lines
            unfinished.append(text[end:])
    except LookupError:
        raise BytenormError(
            f"no text encoding is called {encoding!r}; try utf-8 or cp1258"
        ) from None
    except UnicodeDecodeError as error:
        line = count + error.object[: error.start].count(b"\n") + 1
        raise BytenormError(
            f"{name}, line {line}: not valid {error.encoding}; "
            "save it as UTF-8, or give its --encoding"
        ) from None
    except (OSError, EOFError, UnicodeError, lzma.LZMAError, zlib.error) as error:
        raise BytenormError(f"can't read {name}: {error}") from None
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
