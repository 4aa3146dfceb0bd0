"""Carry character spans and token tags over to the normalized text, and spans back."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from bytenorm.text.edits import Edit

OUTSIDE = "O"

_TAG = re.compile(r"([BIESLU])-(.+)")
_CLOSING = {"E": "E", "S": "E", "L": "L", "U": "L"}  # BIOES and BILOU mark an entity's last word


class _Change(NamedTuple):
    """Where an edit lies in the text that the spans are in, and where in the other."""

    start: int
    end: int
    new_start: int
    new_end: int


def carry_spans(
    spans: Iterable[Sequence[Any]], edits: Iterable[Edit], *, back: bool = False
) -> list[tuple[Any, ...]]:
    """Where each `(start, end, ...)` of a text lies after its edits, or with `back`, before them.

    A span that starts or ends inside an edit grows to take in all of it.

    >>> edits = [Edit(2, 4, "hn", "Hà Nội", "abbreviation", 1.0, "user")]  # of "ở hn mưa"
    >>> carry_spans([(2, 4, "LOC"), (5, 8)], edits), carry_spans([(5, 8)], edits, back=True)
    ([(2, 8, 'LOC'), (9, 12)], [(2, 4)])
    """
    changes, shift = [], 0
    for edit in edits:
        typed = edit.start, edit.end
        written = edit.start + shift, edit.start + shift + len(edit.replacement)
        changes.append(_Change(*written, *typed) if back else _Change(*typed, *written))
        shift = written[1] - edit.end
    carried = []
    for start, end, *rest in spans:
        if not 0 <= start <= end:
            raise ValueError(f"({start}, {end}) is not a span")
        new_start = _carry_start(changes, start)
        carried.append((new_start, _carry_end(changes, end) if start < end else new_start, *rest))
    return carried


def _carry_start(changes: list[_Change], start: int) -> int:
    if not (count := bisect_right(changes, start, key=lambda change: change.start)):
        return start
    last = changes[count - 1]
    return last.new_start if start < last.end else start - last.end + last.new_end


def _carry_end(changes: list[_Change], end: int) -> int:
    if not (count := bisect_left(changes, end, key=lambda change: change.start)):
        return end
    last = changes[count - 1]
    return max(end - last.end, 0) + last.new_end


def spread_tag(tag: str, count: int) -> list[str]:
    """The tags of the words that one token became. A label such as `NOUN` is repeated.

    >>> spread_tag("B-LOC", 2), spread_tag("S-LOC", 3), spread_tag("O", 2)
    (['B-LOC', 'I-LOC'], ['B-LOC', 'I-LOC', 'E-LOC'], ['O', 'O'])
    """
    if count < 2 or not (isinstance(tag, str) and (match := _TAG.fullmatch(tag))):
        return [tag] * count
    mark, kind = match.groups()
    marks = ["B" if mark in "BSU" else "I", *["I"] * (count - 2), _CLOSING.get(mark, "I")]
    return [f"{each}-{kind}" for each in marks]


def carry_tags(normalized: Sequence[str], tags: Sequence[str]) -> tuple[list[str], list[str]]:
    """One sentence from `normalize_tokens` as words, each with its tag.

    >>> carry_tags(["ở", "Hà Nội", "chó", ""], ["O", "B-LOC", "O", "O"])
    (['ở', 'Hà', 'Nội', 'chó'], ['O', 'B-LOC', 'I-LOC', 'O'])
    """
    if len(normalized) != len(tags):
        raise ValueError(f"there are {len(normalized)} tokens and {len(tags)} tags")
    if not all(isinstance(tag, str) for tag in tags):
        raise TypeError("tags must be names such as 'B-LOC', not their numbers")
    kept: list[tuple[list[str], str]] = []
    orphan = None  # the start of an entity, on a token that is gone
    for token, tag in zip(normalized, tags, strict=True):
        if words := token.split():
            kept.append((words, _joined(orphan, tag) if orphan else tag))
            orphan = None
        elif kept and kept[-1][1] == OUTSIDE and _TAG.fullmatch(tag):
            kept[-1] = kept[-1][0], tag  # the word that it was merged into is now the entity's
        elif tag.startswith("B-"):
            orphan = tag
        elif kept:
            kept[-1] = kept[-1][0], _joined(kept[-1][1], tag, keep_first=True)
    return (
        [word for words, _ in kept for word in words],
        [each for words, tag in kept for each in spread_tag(tag, len(words))],
    )


def _joined(first: str, second: str, *, keep_first: bool = False) -> str:
    """The tag of two tokens of one entity, made one. Of two that aren't, one of their own."""
    left, right = _TAG.fullmatch(first), _TAG.fullmatch(second)
    if not (left and right and left[2] == right[2] and left[1] in "BI" and right[1] in "IEL"):
        return first if keep_first else second
    if right[1] == "I":
        return first
    return f"{'S' if right[1] == 'E' else 'U'}-{left[2]}" if left[1] == "B" else second
