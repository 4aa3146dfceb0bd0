"""Which files a run reads, and where each one's result goes."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.io.lines import format_of

Place = str | os.PathLike[str]

STANDARD_STREAM = "-"
ENDINGS = {
    ending: name
    for name, endings in {
        "text": ".txt .text",
        "csv": ".csv",
        "tsv": ".tsv",
        "json": ".json",
        "jsonl": ".jsonl .ndjson",
        "parquet": ".parquet .pq",
        "xlsx": ".xlsx .xlsm",
        "norm": ".norm",
        "conll": ".conll .conllu .bio .iob .iob2",
    }.items()
    for ending in endings.split()
}
"""The format that each ending stands for."""

_NOT_DATA = (".", "_", "~$")  # hidden files, Spark's markers, and Excel's locks


class Route(NamedTuple):
    source: Place
    output: Place
    size: int
    """The source's length in bytes, or 0 if that isn't known."""
    in_folder: bool = False


def plan_routes(sources: Place | Iterable[Place], output: Place) -> tuple[list[Route], list[str]]:
    """The routes, and the files in folders that are in no known format."""
    if isinstance(sources, str | os.PathLike):
        if sources == STANDARD_STREAM or not Path(sources).is_dir():
            return [Route(sources, output, _size(sources))], []
        sources = [sources]
    folder = Path(output)
    if output == STANDARD_STREAM or folder.is_file() or _is_named_as_file(folder):
        raise BytenormError(
            "several files, or a folder, need a folder to be written into",
            "bad_option",
            option="output",
        )
    routes: dict[Path, Route] = {}
    skipped = []
    for source in map(Path, sources):
        if not source.exists():
            raise BytenormError(f"can't read {source}: there is no such file", "cant_read")
        for path in _files_in(source, folder.resolve()) if source.is_dir() else [source]:
            if path != source and format_of(path) not in ENDINGS:
                skipped.append(str(path))
                continue
            target = folder / (path.name if path == source else path.relative_to(source))
            if target in routes:
                raise BytenormError(
                    f"{routes[target].source} and {path} would both be written to {target}; "
                    "give the folder that holds both",
                    "bad_option",
                )
            routes[target] = Route(path, target, _size(path), in_folder=True)
    if not routes:
        raise BytenormError(f"found no file that ends in {', '.join(ENDINGS)}", "cant_read")
    return list(routes.values()), skipped


def _is_named_as_file(path: Path) -> bool:
    return format_of(path) in ENDINGS and not path.is_dir()


def _files_in(folder: Path, output: Path) -> Iterator[Path]:
    """At any depth, but not in the output folder, which holds the results of an earlier run."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith(_NOT_DATA) or path.resolve() == output:
            continue
        if not path.is_dir():
            yield path
        elif not folder.resolve().is_relative_to(path.resolve()):  # a link back up has no end
            yield from _files_in(path, output)


def _size(source: Place) -> int:
    if source == STANDARD_STREAM:
        return os.fstat(0).st_size if os.path.isfile(0) else 0
    return os.path.getsize(source) if os.path.isfile(source) else 0
