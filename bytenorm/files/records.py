"""JSON and JSONL. New keys are spliced in, so numbers, escapes and key order stay as they were."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results, in_blocks
from bytenorm.files.plain import to_json
from bytenorm.io.headers import find_columns, no_such_columns, only_column
from bytenorm.io.lines import text_chunks
from bytenorm.io.records import Record, json_records, line_record

_KEY_WITHIN = 10_000  # records
_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_decode = json.JSONDecoder().raw_decode


class _Spot(NamedTuple):
    """A value to normalize, and where in its record's text the keys for its result go."""

    offset: int
    value: object
    names: list[str]


def jsonl_blocks(job: Job) -> Iterator[Block]:
    def batches() -> Iterator[list[Record]]:
        done = 0
        for lines in job.line_blocks():
            yield [line_record(line, job.name, at) for at, line in enumerate(lines, done + 1)]
            done += len(lines)

    return _blocks(job, batches())


def json_blocks(job: Job) -> Iterator[Block]:
    records = json_records(text_chunks(job.source, job.name, job.request.encoding), job.name)
    return _blocks(job, in_blocks(records, lambda record: len(record.text)))


def _blocks(job: Job, batches: Iterable[list[Record]]) -> Iterator[Block]:
    finder = _Finder(job)
    for records in batches:
        spots = list(map(finder.spots, records))
        if finder.records >= _KEY_WITHIN:
            finder.check_all_were_found()
        texts = [each.value for some in spots for each in some if isinstance(each.value, str)]
        yield Block(texts, partial(_write, job, records, spots))
    finder.check_all_were_found()


def _write(job: Job, records: list[Record], spots: list[list[_Spot]], results: Results) -> None:
    pieces, waiting = [], iter(results)
    for record, some in zip(records, spots, strict=True):
        at = 0
        for offset, value, names in some:
            result, *edits = next(waiting) if isinstance(value, str) else (value, "[]")
            values = zip(names, [to_json(result), *edits], strict=False)
            pieces += [record.text[at:offset], *(f", {name}: {each}" for name, each in values)]
            at = offset
        pieces.append(record.text[at:])
    job.write_text("".join(pieces))


class _Step(NamedTuple):
    """What a path means in an object with certain keys."""

    key: str | None
    rest: str | None
    """What is left of the path inside that key's value, if it doesn't end here."""
    names: list[str]


class _Finder:
    """Follows each wanted path into records. A path through an array goes into all its items."""

    def __init__(self, job: Job) -> None:
        self._job, self._paths = job, list(dict.fromkeys(map(str, job.request.columns)))
        self._found: set[int] = set()
        self._keys: list[str] = []
        self._step: Callable[[tuple[str, ...], str, int], _Step] = lru_cache(256)(self._plan)
        self._line = self.records = 0

    def spots(self, record: Record) -> list[_Spot]:
        if not record.value:
            return []
        self.records += 1
        self._line, self._keys = record.line, list(record.value)
        self._paths = self._paths or [only_column(self._job.name, self._keys)]
        text = record.text
        span = text.index("{"), text.rindex("}")
        spots = [
            spot
            for number, path in enumerate(self._paths)
            for spot in self._follow(text, span, record.value, path, number)
        ]
        return sorted(spots, key=lambda spot: spot.offset) if len(spots) > 1 else spots

    def check_all_were_found(self) -> None:
        missing = [path for number, path in enumerate(self._paths) if number not in self._found]
        if missing and self.records:
            raise no_such_columns(self._job.name, missing, self._keys)

    def _follow(
        self, text: str, span: tuple[int, int], value: object, path: str, number: int
    ) -> Iterator[_Spot]:
        """`span` is where the value's opening and closing brackets are."""
        if isinstance(value, list):
            for item, inner in _items(text, span):
                yield from self._follow(text, inner, item, path, number)
        if not (isinstance(value, dict) and value):
            return
        key, rest, names = self._step(tuple(value), path, number)
        if key is not None and rest is not None:
            items = list(_items(text, span))  # keys and values in turn
            spans = {
                name: inner for (name, _), (_, inner) in zip(items[::2], items[1::2], strict=True)
            }
            yield from self._follow(text, spans[key], value[key], rest, number)
        elif names:
            if key is not None:
                self._found.add(number)
            if isinstance(found := value.get(key), list | dict):
                raise BytenormError(
                    f"{self._job.name}, line {self._line}: {key!r} holds no text; "
                    f"name a key that does, such as '{self._paths[number]}.text'",
                    "not_text",
                    column=key,
                )
            end = span[1]
            while text[end - 1].isspace():
                end -= 1
            yield _Spot(end, found, names)

    def _plan(self, keys: tuple[str, ...], path: str, number: int) -> _Step:
        where = f"{self._job.name}, line {self._line}"
        parts = path.split(".")
        for count in range(len(parts), 0, -1):  # a key may have dots of its own
            if places := find_columns(keys, [".".join(parts[:count])], where):
                key = keys[places[0]]
                if count < len(parts):
                    return _Step(key, ".".join(parts[count:]), [])
                return _Step(key, None, self._names(keys, key, number))
        return _Step(None, None, self._names(keys, path, number) if len(parts) == 1 else [])

    def _names(self, keys: tuple[str, ...], key: str, number: int) -> list[str]:
        return list(map(to_json, self._job.new_names(keys, key, number)))


def _items(text: str, span: tuple[int, int]) -> Iterator[tuple[object, tuple[int, int]]]:
    """What stands between two brackets, each with where its first and last characters are."""
    at = span[0] + 1
    while (gap := _BETWEEN_VALUES.match(text, at)) and gap.end() < span[1]:
        item, at = _decode(text, gap.end())
        yield item, (gap.end(), at - 1)
