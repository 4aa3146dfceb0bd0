"""The repairs of garbled text, in the order that they are tried."""

import html
import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import regex

from bytenorm.text.edits import Edit, apply_edits
from bytenorm.text.garbled import fonts, mojibake, viqr
from bytenorm.text.garbled.votes import Change
from bytenorm.text.markup import BLANK, Markup, blanked, markup_spans, stands_for
from bytenorm.text.repair import compositions, nfc
from bytenorm.text.stacking import stacked
from bytenorm.text.stops import LINE

_ENTITY_HINT = re.compile(r"&[#A-Za-z]")
_WORD_WITH_BLANKS = regex.compile(rf"[\p{{L}}\p{{M}}{BLANK}]+")
_NOT_ASCII_LETTERS = regex.compile(r"(?:(?!\p{ASCII})[\p{L}\p{M}])+")


class _Encoding(NamedTuple):
    hint: re.Pattern[str]
    """A quick test, which text that isn't in this encoding nearly always fails."""
    decode: Callable[[str], Iterable[Change]]
    """The changes to one line, if it is plainly in this encoding."""


_ANY_LANGUAGE = [_Encoding(mojibake.HINT, mojibake.decode)]
_VIETNAMESE = [
    *_ANY_LANGUAGE,
    _Encoding(fonts.HINT, fonts.decode),
    _Encoding(viqr.HINT, viqr.decode),
]


def repairs(text: str, *, vietnamese: bool) -> list[Edit]:
    """The edits that repair an NFC text, one for each garbled word. The result is NFC.

    >>> [edit.replacement for edit in repairs("kh&ocirc;ng, khÃ´ng", vietnamese=True)]
    ['không', 'không']
    """
    edits = character_edits(text, _entities(text)) if _ENTITY_HINT.search(text) else []
    repaired = apply_edits(text, edits) if edits else text
    for encoding in _VIETNAMESE if vietnamese else _ANY_LANGUAGE:
        if encoding.hint.search(repaired):
            more = character_edits(repaired, _decoded(repaired, encoding))
            edits = stacked(text, edits, repaired, more)
            repaired = apply_edits(repaired, more)
    if not edits:
        return []
    return stacked(text, edits, repaired, character_edits(repaired, compositions(repaired)))


def character_edits(text: str, changes: Iterable[Change]) -> list[Edit]:
    return [
        Edit(start, end, text[start:end], replacement, "characters", 1.0, "rules")
        for start, end, replacement in changes
        if replacement != text[start:end]
    ]


def _entities(text: str) -> Iterator[Change]:
    """Each word that has entities for letters."""
    entities = [
        span
        for span in markup_spans(text)
        if span.kind == "entity" and _is_marked_letter(stands_for(text[span.start : span.end]))
    ]
    for word in _WORD_WITH_BLANKS.finditer(blanked(text, entities)):
        if BLANK in word[0]:
            yield *word.span(), nfc(html.unescape(text[word.start() : word.end()]))


def _is_marked_letter(characters: str | None) -> bool:
    """Entities for ASCII letters stay as they are, since those could spell a tag's name."""
    return characters is not None and _NOT_ASCII_LETTERS.fullmatch(characters) is not None


def _decoded(text: str, encoding: _Encoding) -> Iterator[Change]:
    """The changes to each line, outside its markup."""
    markup = [span for span in markup_spans(text) if not _may_be_words(text, span)]
    for line in LINE.finditer(blanked(text, markup)):
        if encoding.hint.search(line[0]):
            for start, end, replacement in encoding.decode(line[0]):
                yield line.start() + start, line.start() + end, replacement


def _may_be_words(text: str, span: Markup) -> bool:
    """A hashtag is garbled along with its sentence, and "ho.c" is VIQR as well as a file."""
    if span.kind == "file":
        return text.endswith((".c", ".m"), span.start, span.end)
    return span.kind in ("mention", "hashtag")
