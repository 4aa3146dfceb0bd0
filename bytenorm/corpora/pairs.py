"""Read labelled pairs from CSV, TSV, JSON, JSONL and MultiLexNorm's `.norm`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from bytenorm.corpora.named import locate
from bytenorm.errors import BytenormError
from bytenorm.io.headers import find_columns, no_such_columns
from bytenorm.io.lines import file_lines, format_of
from bytenorm.io.records import Record, json_records, line_record
from bytenorm.io.tables import Table

COLUMNS = ("original", "normalized")
FORMATS = (".csv", ".tsv", ".json", ".jsonl", ".norm")

_MOST_LISTED = 50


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
    name, lines = str(path), file_lines(path, encoding)
    match format_of(path):
        case ".norm":
            pairs = list(map(_aligned_pair, norm_sentences(lines, name)))
        case ".csv" | ".tsv":
            pairs = _pairs(path, Table(lines, name, columns).records(), columns)
        case ".json":
            pairs = _pairs(path, _values(json_records(lines, name), name, columns), columns)
        case ".jsonl":
            records = (line_record(line, name, number) for number, line in enumerate(lines, 1))
            pairs = _pairs(path, _values(records, name, columns), columns)
        case _:
            raise BytenormError(
                f"{path}: a pair file's name ends in {', '.join(FORMATS)}",
                "unsupported_format",
                ending=format_of(path),
            )
    if not pairs:
        raise BytenormError(f"{path} holds no pairs")
    return pairs


def on_lines(path: Path, lines: Sequence[int]) -> str:
    """
    >>> on_lines(Path("pairs.csv"), [3, 7])
    'pairs.csv, lines 3, 7'
    """
    listed = ", ".join(map(str, lines[:_MOST_LISTED]))
    if len(lines) > _MOST_LISTED:
        listed += f" and {len(lines) - _MOST_LISTED} more"
    return f"{path}, {'lines' if len(lines) > 1 else 'line'} {listed}"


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


def norm_sentences(lines: Iterable[str], name: str) -> Iterator[list[tuple[str, str]]]:
    """Each sentence of a `.norm` file: its typed tokens, each with its standard form."""
    for filled, group in groupby(enumerate(lines, 1), lambda row: bool(row[1].strip())):
        if not filled:
            continue
        rows = [(number, line.rstrip("\t \r\n").split("\t"), line) for number, line in group]
        # A token may hold a space. When most do, and there is no tab, the lines aren't tokens.
        spaced = [number for number, cells, line in rows if "\t" not in line and " " in cells[0]]
        wrong = [number for number, cells, _ in rows if len(cells) > 2]
        if wrong := wrong or (spaced if 2 * len(spaced) > len(rows) else []):
            raise BytenormError(f"{name}, line {wrong[0]}: expected raw<TAB>normal")
        yield [(cells[0].strip(" "), "".join(cells[1:]).strip(" ")) for _, cells, _ in rows]


def format_norm(typed: Iterable[str], standard: Iterable[str]) -> str:
    """One sentence, with the blank line after it."""
    return "".join(f"{raw}\t{normal}\n" for raw, normal in zip(typed, standard, strict=True)) + "\n"


def _aligned_pair(words: list[tuple[str, str]]) -> Pair:
    raws, normals = zip(*words, strict=True)
    return Pair(" ".join(raws), " ".join(filter(None, normals)), tuple(words))


def _values(
    records: Iterable[Record], name: str, columns: Sequence[str]
) -> Iterator[tuple[int, list[object]]]:
    for line, _, record in records:
        if record is not None:
            keys, where = list(record), f"{name}, line {line}"
            if not (places := find_columns(keys, columns, where)):
                raise no_such_columns(where, columns, keys)
            yield line, [record[keys[at]] for at in places]
