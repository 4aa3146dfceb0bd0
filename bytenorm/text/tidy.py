"""ViSoLex's finishing: spaces around punctuation, and each sentence's capital and closing mark."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bytenorm.text.case import capitalize
from bytenorm.text.edits import Edit
from bytenorm.text.stops import LINE_ENDS, ends_sentence
from bytenorm.text.tokens import Token, Tokenizer

_CLOSING = re.compile(r"[,;:]|[.!?…]+")
_STOP = re.compile(r"[.!?]|[!?]+")  # after an ellipsis, the writer's case stands
_UNSEEN = re.compile(r"(?:<[^<>]*>|&\w+;)+")
_HYPHENATED = re.compile(r"\w+(?:-\w+){1,2}")


def tidied(text: str, edits: list[Edit], tokenizer: Tokenizer) -> list[Edit]:
    """`edits` to an NFC text, with those that tidy it among them."""
    merged: list[Edit] = []
    waiting = edits[::-1]
    for start, end, replacement in _finishes(text, tokenizer):
        while waiting and waiting[-1].start < end:
            merged.append(waiting.pop())
        if not merged or merged[-1].end <= start:
            merged.append(Edit(start, end, text[start:end], replacement, "tidy", 1.0, "rules"))
        elif merged[-1].start == start and replacement[:1].isalpha():
            others = tuple((capitalize(other), chance) for other, chance in merged[-1].alternatives)
            merged[-1] = replace(
                merged[-1], replacement=capitalize(merged[-1].replacement), alternatives=others
            )
    return merged + waiting[::-1]


def _finishes(text: str, tokenizer: Tokenizer) -> Iterator[tuple[int, int, str]]:
    before: Token | None = None
    end, opens, initial = 0, True, False
    for sentence in tokenizer.sentences(text):
        for token, start in zip(sentence.tokens, sentence.starts, strict=True):
            gap = text[end:start]
            if before and any(each in gap for each in LINE_ENDS):
                yield from _closed(before, end)
                before, opens = None, True
            if before and gap and _CLOSING.fullmatch(token.text) and before.text[-1].isalnum():
                yield end, start, ""
            elif (
                before
                and not gap
                and _CLOSING.fullmatch(before.text)
                and token.editable
                and not initial
            ):
                yield start, start, " "
            typed = text[start : start + token.width]
            if opens and token.editable and capitalize(typed) != typed:
                yield start, start + token.width, capitalize(typed)
            initial = False
            if _STOP.fullmatch(token.text):
                opens = ends_sentence(before.text if before else "", token.text)
                initial = not opens  # the dot of "TP.HCM"
            elif any(map(str.isalnum, token.text)) and not _UNSEEN.fullmatch(typed):
                opens = False
            before, end = token, start + token.width
    if before:
        yield from _closed(before, end)


def _closed(last: Token, end: int) -> Iterator[tuple[int, int, str]]:
    """Not after an emoticon, which closes well enough, or a link, which it would break."""
    if last.editable or last.text[0].isdigit() or _HYPHENATED.fullmatch(last.text):
        yield end, end, "."
