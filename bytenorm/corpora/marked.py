"""Sentences with their changes marked in place, where several answers, or none, may be right.

A mark is `[typed→answer|answer]`. `=` among the answers says that the typed form is right too, and
`?` that nobody could tell. All that is unmarked must stay.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from bytenorm.corpora.named import locate
from bytenorm.errors import BytenormError
from bytenorm.io.headers import HEADER_WITHIN
from bytenorm.io.lines import file_lines, format_of
from bytenorm.io.tables import Table
from bytenorm.text.examples import Example
from bytenorm.text.repair import nfc
from bytenorm.text.tokens import Tokenizer

AS_TYPED, UNKNOWN = "=", "?"
_MARK = re.compile(r"\[([^\[\]→]+)(?:→|->)([^\[\]→]*)\]")
_BROKEN = re.compile(r"\[[^\[\]]*→|→[^\[\]]*\]")


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    answers: tuple[str, ...]
    """The typed form is among them if it may stay. There are none if nobody could tell."""


@dataclass(frozen=True)
class Marked:
    text: str
    """As typed."""
    marks: tuple[Mark, ...]
    source: str = ""

    @classmethod
    def parse(cls, line: str, source: str = "", where: str = "the sentence") -> "Marked":
        """
        >>> Marked.parse("[ko→không] [ib→=|inbox]").marks[1]
        Mark(start=3, end=5, answers=('ib', 'inbox'))
        """
        first, *pieces = _MARK.split(nfc(line))
        if any(map(_BROKEN.search, [first, *pieces[2::3]])):
            raise BytenormError(f"{where}: a mark is not closed; write it as [typed→answer]")
        text, marks = first, []
        for typed, listed, after in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True):
            answers = [answer.strip() for answer in listed.split("|")]
            if not all(answers):
                raise BytenormError(f"{where}: the mark of {typed!r} has an empty answer")
            answers = [] if UNKNOWN in answers else [typed if a == AS_TYPED else a for a in answers]
            marks.append(Mark(len(text), len(text) + len(typed), tuple(answers)))
            text += typed + after
        return cls(text, tuple(marks), source)

    def example(self, tokenizer: Tokenizer) -> Example:
        """A mark that is not exactly one of the model's tokens leaves its tokens unlabelled."""
        tokens, spans = [], []
        for sentence in tokenizer.sentences(self.text):
            tokens += sentence.tokens
            spans += [
                (at, at + t.width) for at, t in zip(sentence.starts, sentence.tokens, strict=True)
            ]
        targets, others = Example.right(tokens).targets, {}
        for mark in self.marks:
            answers = list(dict.fromkeys(map(tokenizer.key, mark.answers)))
            for at, (start, end) in enumerate(spans):
                if (start, end) == (mark.start, mark.end) and tokens[at].editable and answers:
                    targets[at] = answers[0]
                    if answers[1:]:
                        others[at] = tuple(answers[1:])
                elif start < mark.end and mark.start < end:
                    targets[at] = None
        return Example(tokens, targets, others)


def is_marked(source: str | Path, pair_columns: Sequence[str]) -> bool:
    """Whether it is a table with a `sentence` column, and not one of pairs."""
    path = locate(source)
    if format_of(path) not in (".csv", ".tsv"):
        return False
    return _has_columns(path, ["sentence"]) and not _has_columns(path, pair_columns)


def read_marked(source: str | Path) -> list[Marked]:
    """The `sentence` column, with each one's `source` if that is a column too."""
    path = locate(source)
    if not (sentences := list(_sentences(path))):
        raise BytenormError(f"{path} holds no sentences")
    return sentences


def _sentences(path: Path) -> Iterator[Marked]:
    columns = ["sentence", "source"] if _has_columns(path, ["sentence", "source"]) else ["sentence"]
    for line, (sentence, *source) in Table(file_lines(path), str(path), columns).records():
        if sentence.strip():
            yield Marked.parse(sentence, "".join(source).strip(), f"{path}, line {line}")


def _has_columns(path: Path, columns: Sequence[str]) -> bool:
    top = list(islice(file_lines(path), HEADER_WITHIN))
    try:
        Table(top, str(path), columns)
    except BytenormError:
        return False
    return True
