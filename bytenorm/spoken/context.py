"""What a classifier sees of a span: its neighbours and its shape, as hashed features."""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bytenorm.spoken.cues import Span

SIDE = 8
"""Words, or Mandarin characters, on each side."""
TRAITS = 8
SLOTS = 2 * SIDE + TRAITS
BUCKETS = 1 << 14

_REACH = 6 * SIDE
_TOKEN = re.compile(r"[0-9]+|[A-Za-zÀ-ɏḀ-ỿ][A-Za-zÀ-ɏḀ-ỿʻʼ‘’']*|\S")
_NUMBER = re.compile(r"[0-9]+")
_MIXERS = np.random.RandomState(0).randint(1, 1 << 31, (2, SLOTS), np.int64).astype(np.uint64)
_EDGE = [""] * SIDE


class _Sorts(dict[int, str]):
    """For `str.translate`: the 37 of X-37型 is between A- and 字."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if not character.isalnum():
            return character
        return "0" if character.isdigit() else "字" if code > 0x2000 else "A"


_SORTS = _Sorts()


def _size(digits: str) -> str:
    if digits[0] == "0":
        return f"z{min(len(digits), 3)}"
    if len(digits) == 4:
        return "year" if "1000" < digits < "2100" and digits[2:] != "00" else f"{digits < '2100'}00"
    if len(digits) == 2:
        return "month" if digits <= "12" else "day" if digits <= "31" else "tens"
    return str(min(len(digits), 7))


@lru_cache(maxsize=1 << 16)
def _hashes(token: str) -> tuple[int, int, int]:
    """Of the token, its stem (Uzbek yil, yilda) and its kind of character."""
    word = f"#{_size(token)}" if _NUMBER.fullmatch(token) else token.lower()
    kind = token and unicodedata.category(token[0]) + str(token.isascii())
    whole, stem, sort = (zlib.crc32(s.encode(errors="replace")) for s in (word, word[:3], kind))
    return whole, stem, sort


def _traits(text: str, span: Span) -> list[str]:
    written = text[span.start : span.end][:30]
    numbers = _NUMBER.findall(written)
    shape = _NUMBER.sub(lambda match: _size(match[0]), written)
    if len(numbers) == 2:
        step = int(numbers[1]) - int(numbers[0])
        relation = f"{min(max(step, -4), 4)} {step % 5 == 0}"
    else:
        relation = str(written.endswith("0"))
    allowed = " ".join(span.readings)
    left = text[max(span.start - 2, 0) : span.start].translate(_SORTS)
    right = text[span.end : span.end + 2].translate(_SORTS)
    sorts = [f"[{left}", f"{left[-1:]}|{min(len(written), 4)}|{right[:1]}", f"{right}]"]
    # The shape stands at both ends, so that it pairs with the neighbour on each side.
    return [
        f"<{shape}",
        *sorts,
        f"{span.form} {allowed}",
        f"~{relation}",
        f"={written}",
        f">{shape}",
    ]


def has_context(text: str, span: Span) -> bool:
    around = text[max(span.start - _REACH, 0) : span.start] + text[span.end : span.end + _REACH]
    return any(map(str.isalnum, around))


def features(places: Sequence[tuple[str, Span]]) -> NDArray[np.int64]:
    """Buckets, by span, slot and feature. The span's traits fill the middle slots."""
    flat: list[int] = []
    for text, span in places:
        left = _EDGE + _TOKEN.findall(text, max(span.start - _REACH, 0), span.start)
        right = _TOKEN.findall(text, span.end, span.end + _REACH) + _EDGE
        for token in (*left[-SIDE:], *_traits(text, span), *right[:SIDE]):
            flat += _hashes(token)
    word, stem, kind = np.array(flat, np.uint64).reshape(-1, SLOTS, 3).transpose(2, 0, 1)
    place, pair = _MIXERS
    mixed = [
        word * np.uint64(2654435761),
        word * place,
        word * pair + np.roll(word, 1, axis=1) * place,
        (stem + np.uint64(1)) * place,
        kind * pair,
        kind * place + np.roll(kind, 1, axis=1) * pair,
    ]
    return (np.stack(mixed, axis=2) >> np.uint64(20)).astype(np.int64) % BUCKETS
