"""CoNLL: a token and its labels on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results, in_blocks
from bytenorm.text.labels import spread_tag

_TAGGED = re.compile(
    r"[^\t]+(?:\t\S+)*\t(?:O|[BIESLU]-\S+)(?:\t\S+)*|\S+(?: \S+){0,3} (?:O|[BIESLU]-\S+)"
)
_NOT_A_TOKEN = re.compile(
    r"# [^\t]*=|#[^\t]* [^\t]*$|-DOCSTART-"
)  # comments, and a document's start
_RANGE = re.compile(r"\d+[-.]\d+")  # CoNLL-U's lines for a contraction or a word that isn't there


class _Line(NamedTuple):
    fields: list[str]
    separator: str
    end: str
    place: int | None
    """Which field is the token. None on a line that is only copied."""


def looks_like_conll(lines: Sequence[str]) -> bool:
    filled = [line.strip() for line in lines if line.strip() and not _NOT_A_TOKEN.match(line)]
    has_entity = any(re.search(r"\s[BSU]-\w", line) for line in filled)
    return has_entity and all(map(_TAGGED.fullmatch, filled))


def conll_blocks(job: Job) -> Iterator[Block]:
    def write(sentences: list[list[_Line]], results: Results) -> None:
        rows = zip(sentences, results, strict=True)
        job.write_text("".join(_written(job, lines, new) for lines, (new,) in rows))

    def size(lines: list[_Line]) -> int:
        return len(_tokens(lines))

    for sentences in in_blocks(_sentences(job), size):
        yield Block(list(map(_tokens, sentences)), partial(write, sentences), "labelled tokens")


def _tokens(lines: list[_Line]) -> str:
    return "\t".join(line.fields[line.place] for line in lines if line.place is not None)


def _sentences(job: Job) -> Iterator[list[_Line]]:
    """Each sentence's lines, and the blank lines between two as a sentence with no tokens."""
    named = _named_place(job)
    for _, group in groupby(enumerate(job.lines(), 1), lambda row: not row[1].strip()):
        numbers, texts = zip(*group, strict=True)
        lines = list(map(_cut, texts))
        firsts = [line.fields[0] for line in lines if line.place is not None]
        is_numbered = [first for first in firsts if not _RANGE.fullmatch(first)] == [
            str(at) for at in range(1, sum(not _RANGE.fullmatch(first) for first in firsts) + 1)
        ]
        for at, line in enumerate(lines):
            if line.place is None:
                continue
            place = named if named is not None else int(is_numbered and len(line.fields) > 2)
            if place >= len(line.fields):
                raise BytenormError(
                    f"{job.name}, line {numbers[at]}: there is no column {place + 1}",
                    "no_such_column",
                    wanted=[place + 1],
                    columns=line.fields,
                )
            lines[at] = line._replace(place=place)
        yield lines


def _named_place(job: Job) -> int | None:
    match [str(column) for column in job.request.columns]:
        case []:
            return None
        case [number] if number.isdecimal() and int(number) > 0:
            return int(number) - 1
    raise BytenormError(
        "CoNLL has one column of tokens; give its number, from 1", "bad_option", option="column"
    )


def _cut(text: str) -> _Line:
    body = text.rstrip("\r\n")
    end = text[len(body) :]
    if not body.strip() or _NOT_A_TOKEN.match(body):
        return _Line([body], "", end, None)
    if "\t" in body:
        return _Line(body.split("\t"), "\t", end, 0)
    return _Line(body.split(), " ", end, 0)


def _written(job: Job, lines: list[_Line], result: str) -> str:
    pieces, results = [], iter(result.split("\t"))
    for fields, separator, end, place in lines:
        rows = [fields]
        if place is not None and (new := next(results)) != fields[place]:
            rows = _rows(fields, place, new, separator, job.request.segmented)
        pieces.append((end or "\n").join(map(separator.join, rows)) + end)
    return "".join(pieces)


def _rows(
    fields: list[str], place: int, new: str, separator: str, segmented: bool
) -> list[list[str]]:
    """A token that became several words gets a line for each, and its entity goes on over them."""
    # Other lines refer to a numbered line, and a token with a space in it is a whole word.
    if place > 0 or " " in fields[place]:
        word = new.replace(" ", "_") if segmented or separator == " " else new
        return [[*fields[:place], word, *fields[place + 1 :]]]
    words = new.split(" ")
    labels = [spread_tag(label, len(words)) for label in fields[1:]]
    return [list(row) for row in zip(words, *labels, strict=True)]
