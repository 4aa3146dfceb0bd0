"""CoNLL: a token and its labels on each line, and a blank line after each sentence."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple

from bytenorm.errors import BytenormError
from bytenorm.files.blocks import Block, Job, Results, in_blocks
from bytenorm.text.labels import spread_tag

_TAG = r"(?:O|[BIESLU]-\S+)"
_TAGGED = re.compile(
    rf"[^\t]+(?:\t\S+)*\t{_TAG}(?:\t\S+)*"  # with tabs, a tag in any column
    rf"|\S+(?: \S+){{0,3}} {_TAG}"  # with spaces, in the last of a few
)
_NOT_A_TOKEN = re.compile(r"#[^\t]* [^\t]*$|# \w+ = |-DOCSTART-")  # comments; a document's start
_RANGE = re.compile(r"\d+[-.]\d+")  # CoNLL-U's lines for a contraction or a word that isn't there


class _Line(NamedTuple):
    number: int
    text: str
    fields: list[str]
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
    named, is_numbered = _named_place(job), True
    for _, group in groupby(enumerate(job.lines(), 1), lambda row: not row[1].strip()):
        lines = [_cut(number, text) for number, text in group]
        # Of all sentences so far, since a sentence may be no more than the token "1".
        is_numbered = is_numbered and _is_numbered(lines)
        place = named if named is not None else int(is_numbered)
        for line in lines:
            if line.fields and place >= len(line.fields):
                raise BytenormError(
                    f"{job.name}, line {line.number}: there is no column {place + 1}",
                    "no_such_column",
                    wanted=[place + 1],
                    columns=line.fields,
                )
        yield [line._replace(place=place) if line.fields else line for line in lines]


def _is_numbered(lines: list[_Line]) -> bool:
    rows = [line.fields for line in lines if line.fields and not _RANGE.fullmatch(line.fields[0])]
    return all(len(row) > 2 and row[0] == str(number) for number, row in enumerate(rows, 1))


def _named_place(job: Job) -> int | None:
    match [str(column) for column in job.request.columns]:
        case []:
            return None
        case [number] if number.isdecimal() and int(number) > 0:
            return int(number) - 1
    raise BytenormError(
        "CoNLL has one column of tokens; give its number, from 1", "bad_option", option="column"
    )


def _cut(number: int, text: str) -> _Line:
    body = text.rstrip("\r\n")
    if not body.strip() or _NOT_A_TOKEN.match(body):
        return _Line(number, text, [], None)
    return _Line(number, text, body.split("\t" if "\t" in body else None), None)


def _written(job: Job, lines: list[_Line], result: str) -> str:
    pieces, results = [], iter(result.split("\t"))
    for _, text, fields, place in lines:
        if place is not None and (new := next(results)) != fields[place]:
            separator, end = "\t" if "\t" in text else " ", text[len(text.rstrip("\r\n")) :]
            rows = _rows(fields, place, new, separator, job.request.segmented)
            text = (end or "\n").join(map(separator.join, rows)) + end
        pieces.append(text)
    return "".join(pieces)


def _rows(
    fields: list[str], place: int, new: str, separator: str, segmented: bool
) -> list[list[str]]:
    """A token that became several words gets a line for each, and its entity goes on over them."""
    # Other lines refer to a numbered line, and a token with a space in it is a whole word.
    if place > 0 or " " in fields[place]:
        word = new.replace(" ", "_") if segmented or separator == " " else new
        return [[*fields[:place], word, *fields[place + 1 :]]]
    words = new.split()
    labels = [spread_tag(label, len(words)) for label in fields[1:]]
    return [list(row) for row in zip(words, *labels, strict=True)]
