"""Write a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

from bytenorm.errors import BytenormError


def check_free(path: Path, overwrite: bool) -> None:
    if path.is_file() and not overwrite:
        raise BytenormError(f"{path} is already there; name another file, or pass --overwrite")


@contextmanager
def whole_file(path: Path) -> Iterator[BufferedIOBase]:
    if path.exists() and not path.is_file() and not path.is_dir():  # /dev/null, a named pipe
        with path.open("wb") as stream:
            yield stream
        return
    path = path.resolve()
    partial = path.with_name(f".{path.name[:80]}.{secrets.token_hex(4)}.partial")
    try:
        if path.is_dir():
            raise BytenormError(f"{path} is a folder; name a file to write")
        with partial.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, partial)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        partial.replace(path)
    except OSError as error:
        raise BytenormError(f"can't write {path}: {error.strerror}") from None
    finally:
        partial.unlink(missing_ok=True)
