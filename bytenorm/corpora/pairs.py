"""Read labelled pairs from CSV, TSV, JSONL and MultiLexNorm's `.norm`."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from bytenorm.corpora.named import locate
from bytenorm.errors import BytenormError
from bytenorm.io.lines import file_lines, format_of, read_lines
from bytenorm.io.tables import Table, find_columns, no_such_columns

COLUMNS = ("original", "normalized")
FORMATS = (".csv", ".tsv", ".jsonl", ".norm")


@dataclass(frozen=True)
class Pair:
    original: str
    normalized: str
    words: tuple[tuple[str, str], ...] | None = None
    """The file's own word alignment, if it has one."""
    line: int = field(default=0, compare=False)


def read_pairs(
    source: str | Path, columns: Sequence[str] = COLUMNS, encoding: str = "utf-8"
) -> list[Pair]:
    """The pairs in a file, or in a named set such as "vilexnorm/train"."""
    if len(columns) != 2:
        raise BytenormError("name two columns: the original text, and the normalized")
    path = locate(source)
    match format_of(path):
        case ".norm":
            pairs = list(_read_norm(path, encoding))
        case ".csv" | ".tsv":
            table = Table(file_lines(path, encoding), str(path), columns)
            pairs = _pairs(path, table.records(), columns)
        case ".jsonl":
            pairs = _pairs(path, _read_jsonl(path, columns, encoding), columns)
        case _:
            raise BytenormError(f"{path}: a pair file's name ends in .csv, .tsv, .jsonl or .norm")
    if not pairs:
        raise BytenormError(f"{path} holds no pairs")
    return pairs


def on_lines(path: Path, lines: Sequence[int]) -> str:
    """
    >>> on_lines(Path("pairs.csv"), [3, 7])
    'pairs.csv, lines 3, 7'
    """
    more = f" and {len(lines) - 50} more" * (len(lines) > 50)
    return f"{path}, line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:50]))}{more}"


def _pairs(
    path: Path, rows: Iterable[tuple[int, Sequence[object]]], columns: Sequence[str]
) -> list[Pair]:
    pairs = []
    empty: dict[str, list[int]] = {}
    for line, cells in rows:
        for column, cell in zip(columns, cells, strict=True):
            if not isinstance(cell, str) or not cell.strip():
                empty.setdefault(column, []).append(line)
        pairs.append(Pair(str(cells[0]), str(cells[1]), line=line))
    if empty:
        faults = [f"{on_lines(path, at)}: no text in '{column}'" for column, at in empty.items()]
        raise BytenormError("; ".join([*faults, "fill or drop those rows"]))
    return pairs


def norm_token(line: str, where: str) -> tuple[str, str]:
    """A line of a `.norm` file: the typed token, and its standard form."""
    raw, _, normal = line.rstrip("\t \r\n").partition("\t")
    if "\t" in normal or ("\t" not in line and " " in raw):
        raise BytenormError(f"{where}: expected raw<TAB>normal")
    return raw.strip(" "), normal.strip(" ")


def format_norm(typed: Iterable[str], standard: Iterable[str]) -> str:
    """One sentence, with the blank line after it."""
    return "".join(f"{raw}\t{normal}\n" for raw, normal in zip(typed, standard, strict=True)) + "\n"


def _read_norm(path: Path, encoding: str) -> Iterator[Pair]:
    numbered = enumerate(read_lines(path, encoding), 1)
    for filled, lines in groupby(numbered, lambda row: bool(row[1].strip())):
        if not filled:
            continue
        words = [norm_token(line, f"{path}, line {number}") for number, line in lines]
        raws, normals = zip(*words, strict=True)
        yield Pair(" ".join(raws), " ".join(filter(None, normals)), tuple(words))


def json_record(line: str, where: str) -> dict[str, object]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise BytenormError(f"{where}: not JSON ({error}); each line must be one object") from None
    if not isinstance(record, dict):
        raise BytenormError(f"{where}: each line must be one JSON object")
    return record


def _read_jsonl(
    path: Path, columns: Sequence[str], encoding: str
) -> Iterator[tuple[int, list[object]]]:
    for number, line in enumerate(read_lines(path, encoding), 1):
        if line.strip():
            record = json_record(line, where := f"{path}, line {number}")
            if not (places := find_columns(list(record), columns, where)):
                raise no_such_columns(where, columns, [list(record)])
            values = list(record.values())
            yield number, [values[at] for at in places]
