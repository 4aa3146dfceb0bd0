"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BufferedIOBase
from pathlib import Path

from bytenorm.errors import BytenormError

_STANDARD_OUTPUTS = (1, 2)


def _descriptor(path: Path) -> int | None:
    """The open stream that a name such as /dev/stdout stands for. It may lead to a real file."""
    if str(path.parent) in ("/dev/fd", "/proc/self/fd") and path.name.isdecimal():
        return int(path.name)
    for descriptor in _STANDARD_OUTPUTS if path.is_symlink() else ():
        with suppress(OSError):
            if os.path.samestat(path.stat(), os.fstat(descriptor)):
                return descriptor
    return None


def check_free(path: Path, overwrite: bool) -> None:
    if path.is_file() and not overwrite and _descriptor(path) is None:
        raise BytenormError(
            f"{path} is already there; name another file", "file_exists", option="overwrite"
        )


@contextmanager
def whole_file(path: Path) -> Iterator[BufferedIOBase]:
    if (descriptor := _descriptor(path)) is not None:
        with open(descriptor, "wb", closefd=False) as stream:
            yield stream
        return
    if path.exists() and not path.is_file() and not path.is_dir():  # /dev/null, a named pipe
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name[:80]}.{secrets.token_hex(4)}.partial")
    try:
        if path.is_dir():
            raise BytenormError(f"{path} is a folder; name a file to write", "cant_write")
        with partial.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise BytenormError(f"can't write {path}: {error.strerror}", "cant_write") from None
    finally:
        partial.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with whole_file(path) as file:
        file.write(text.encode())
