"""Plain text and JSONL: a line out for each line in, as soon as it has arrived."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from bytenorm.corpora.pairs import json_record
from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results
from bytenorm.io.lines import line_blocks
from bytenorm.io.tables import find_columns, no_such_columns

_Record = tuple[str, object, list[str]]  # the line, its text, and the keys to add

_KEY_WITHIN = 10_000
_to_json = json.JSONEncoder(ensure_ascii=False).encode


def explained(result: Sequence[str]) -> str:
    return f'{{"text": {_to_json(result[0])}, "edits": {result[1]}}}'


def write_text(job: Job, text: str) -> None:
    job.sink.write(text.encode(errors="backslashreplace"))  # a lone surrogate, as JSON escapes it
    job.sink.flush()


def text_blocks(job: Job) -> Iterator[Block]:
    def write(lines: list[str], texts: list[str], results: Results) -> None:
        rows = zip(lines, texts, results, strict=True)
        write_text(
            job,
            "".join(
                explained(new) + "\n" if job.edits else new[0] + line[len(text) :]
                for line, text, new in rows
            ),
        )

    for lines in line_blocks(job.source, job.name, job.encoding):
        texts = [line.rstrip("\r\n") for line in lines]
        yield Block(texts, partial(write, lines, texts))


def jsonl_blocks(job: Job) -> Iterator[Block]:
    """New keys are spliced into each line, so numbers, escapes and key order stay as they were."""
    number, column, found = 0, job.column, False
    keys: tuple[str, ...] = ()

    @lru_cache(maxsize=256)
    def layout(keys: tuple[str, ...], column: str) -> tuple[str | None, list[str]]:
        places = find_columns(keys, [column], f"{job.name}, line {number}")
        return keys[places[0]] if places else None, list(
            map(_to_json, job.new_columns(keys, column))
        )

    for lines in line_blocks(job.source, job.name, job.encoding):
        rows: list[_Record] = []
        for line in lines:
            number += 1
            value: object = None
            names: list[str] = []
            if line.strip() and (record := json_record(line, f"{job.name}, line {number}")):
                keys = tuple(record)
                column = column or job.text_column(keys)
                key, names = layout(keys, column)
                value, found = (None, found) if key is None else (record[key], True)
            if isinstance(value, list | dict):
                raise BytenormError(
                    f"{job.name}, line {number}: {column!r} holds no text; name a key that does"
                )
            rows.append((line, value, names))
        if keys and not found and number >= _KEY_WITHIN:
            break
        texts = [value if isinstance(value, str) else "" for _, value, _ in rows]
        yield Block(texts, partial(_write_records, job, rows))
    if keys and not found:
        raise no_such_columns(job.name, [str(column)], [keys])


def _write_records(job: Job, rows: list[_Record], results: Results) -> None:
    pieces = []
    for (line, value, names), new in zip(rows, results, strict=True):
        values = [_to_json(new[0] if isinstance(value, str) else value), *new[1:]]
        added = "".join(f", {name}: {each}" for name, each in zip(names, values, strict=False))
        end = line.rfind("}")
        pieces.append(line[:end] + added + line[end:])
    write_text(job, "".join(pieces))
