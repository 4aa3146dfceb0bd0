"""Public data sets by name: a pinned address, a checksum and a cache."""

import hashlib
import os
from functools import cache
from pathlib import Path

from bytenorm.errors import BytenormError
from bytenorm.io.saving import whole_file

HOST = "https://raw.githubusercontent.com"
_VILEXNORM = "ngxtnhi/ViLexNorm/1070c6b9b00830fad278f48d9797df9ae1c942ac"
_MULTILEXNORM = "WeerayutBu/MultiLexNorm2/0281e9eed5ed6b4924fa8ccad2210772555e3f18"
_NEW_LANGUAGES = ("id", "ja", "ko", "th", "vi")


@cache
def named_sets() -> dict[str, tuple[str, str]]:
    """Each name, such as "multilexnorm/vi/dev", with its file and that file's SHA-256."""
    rows = Path(__file__).with_name("checksums.tsv").read_text("ascii").splitlines()
    return {file.partition(".")[0]: (file, digest) for file, digest in map(str.split, rows)}


def is_named_set(path: Path) -> bool:
    """Whether the file is, byte for byte, one of the published ones."""
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return any(digest == known for _, known in named_sets().values())


def address(name: str) -> str:
    match name.split("/"):
        case ["multilexnorm", language, split]:
            group = "new" if language in _NEW_LANGUAGES else "original"
            return f"{HOST}/{_MULTILEXNORM}/data/{split}/{group}_languages/{language}/{split}.norm"
        case parts:
            return f"{HOST}/{_VILEXNORM}/data/{parts[-1]}.csv"


def locate(source: str | Path) -> Path:
    """The file of a named set, fetched if need be; or a path, here or under `BYTENORM_DATA`."""
    local = os.environ.get("BYTENORM_DATA")
    if isinstance(source, str) and source in named_sets():
        return _named(source, local)
    for path in [Path(source).expanduser(), *([Path(local, source)] if local else [])]:
        if path.exists():
            return path
    raise BytenormError(
        f"{source} is not a file, here or under BYTENORM_DATA, nor a set in `bytenorm corpora`"
    )


def _named(name: str, local: str | None) -> Path:
    file, digest = named_sets()[name]
    if local:
        path = Path(local, file)
        if not path.is_file():
            raise BytenormError(f"{path} is missing; put it there, or unset BYTENORM_DATA to fetch")
        if not _matches(path.read_bytes(), digest):
            raise BytenormError(f"{path} is not the published {name}; give it by path to use it")
        return path
    path = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "bytenorm", file)
    if not (path.is_file() and _matches(path.read_bytes(), digest)):
        _fetch(address(name), digest, path)
    return path


def _matches(content: bytes, digest: str) -> bool:
    return hashlib.sha256(content).hexdigest() == digest


def _fetch(url: str, digest: str, path: Path) -> None:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(url, timeout=60) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise BytenormError(
            f"can't fetch {url} ({error}); point BYTENORM_DATA at a local copy"
        ) from None
    if not _matches(content, digest):
        raise BytenormError(f"{url} has the wrong checksum; point BYTENORM_DATA at a local copy")
    path.parent.mkdir(parents=True, exist_ok=True)
    with whole_file(path) as file:
        file.write(content)
