"""Sentences as the arrays that each backbone's encoder takes, in training and inference alike."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bytenorm.text.edits import kind_of
from bytenorm.text.syllables import is_syllable, skeleton, strip_diacritics
from bytenorm.text.tokens import Token

Ints = NDArray[np.int64]

# ByT5's alphabet serves both backbones.
PAD, END, FIRST_BYTE, ALPHABET = 0, 1, 3, 259
LONGEST_OUTPUT = 40
SPELLING_BYTES = 20
SPELLING_KEYS = 4
PAIR_KEYS = 4
CANDIDATE_KEYS = 4
RADIUS = 10

_WORD_KEY, _BARE_KEY = 0, 2  # places among a spelling's keys
_DIGIT = re.compile(r"\d")
_LONG_RUN = re.compile(r"(.)\1{3,}")


class Packed(NamedTuple):
    inputs: dict[str, Ints]
    spans: Ints
    """For each token: its row of the encoder's byte states, and its start and end in that row."""


def byte_ids(text: str) -> list[int]:
    return [byte + FIRST_BYTE for byte in text.encode(errors="replace")]


def _hash(name: str) -> int:
    return crc32(name.encode(errors="replace"))


def candidate_keys(spelling: str, text: str) -> list[int]:
    """What the choice head knows a candidate by: three hashes of it, and one of the pair."""
    first, *rest = text.split(" ")
    if rest:
        names = f"phrase {text}", f"word {first}", f"{rest[-1][::-1]} again"
    elif text != spelling:
        change = kind_of(spelling, text), strip_diacritics(spelling) == strip_diacritics(text)
        names = f"word {text}", f"{text[::-1]} again", f"change {change}"
    elif is_syllable(text):
        names = f"word {text}", f"{text[::-1]} again", "itself"
    else:  # the query knows the spelling, and there are too many of these for a row each
        names = "no word", "no syllable", "itself"
    return [*map(_hash, names), _hash(f"{spelling} for {text}")]


@lru_cache(maxsize=1 << 16)
def _spelling(text: str, key: str, editable: bool) -> bytes:
    """A token's bytes and their number, then hashes of its word, its skeleton and its shape."""
    key = _LONG_RUN.sub(r"\1\1\1", key)
    if len(key) > 1 and not editable:
        key = _DIGIT.sub("0", key)  # a number's shape matters, and its value doesn't
    ids = [*byte_ids(key)[: SPELLING_BYTES - 1], END]
    shape = text[0].isupper(), text.isupper(), text[1:].islower(), key.isascii(), is_syllable(key)
    # Two hashes of the word, so that words which collide in one differ in the other.
    names = f"word {key}", f"{key[::-1]} again", f"bare {skeleton(key)}", f"shape {shape}"
    keys = map(_hash, names)
    return np.array(
        [*ids, *[PAD] * (SPELLING_BYTES - len(ids)), len(ids), *keys], np.uint32
    ).tobytes()


def pack_compact(sentences: Sequence[Sequence[Token]]) -> Packed:
    """Each distinct spelling once, and all sentences end to end: nothing is padded."""
    rows: dict[bytes, int] = {}
    index = np.array(
        [
            rows.setdefault(_spelling(token.text, token.key, token.editable), len(rows))
            for sentence in sentences
            for token in sentence
        ]
    )
    table = np.frombuffer(b"".join(rows), np.uint32).reshape(len(rows), -1).astype(np.int64)
    lengths = np.array([len(sentence) for sentence in sentences])
    ends = np.repeat(np.cumsum(lengths), lengths)[:, None]
    starts = ends - np.repeat(lengths, lengths)[:, None]
    window = np.arange(len(index))[:, None] + np.arange(-RADIUS, RADIUS + 1)
    window[(window < starts) | (window >= ends)] = len(index)  # a row of zeros
    inputs = {
        "spellings": table[:, :SPELLING_BYTES],
        "keys": table[:, -SPELLING_KEYS:],
        "index": index,
        "window": window,
        "pairs": _pairs(table[:, -SPELLING_KEYS:], index, window),
    }
    return Packed(inputs, np.stack([index, 0 * index, table[index, SPELLING_BYTES]], axis=1))


def _pairs(keys: Ints, index: Ints, window: Ints) -> Ints:
    """Hashes of each token with the one before and the one after: as typed, and without marks."""
    words = np.zeros((len(index) + 1, 2), np.uint64)  # the last row is a sentence's edge
    words[:-1] = keys[:, [_WORD_KEY, _BARE_KEY]][index]
    before, own, after = (words[window[:, RADIUS + step]] for step in (-1, 0, 1))
    pairs = np.concatenate([before << 32 | own, own << 32 | after], axis=1)
    pairs ^= pairs >> 29
    pairs *= 0x9E3779B97F4A7C15
    return (pairs >> 33).astype(np.int64)


def pack_byt5(sentences: Sequence[Sequence[Token]]) -> Packed:
    """One row of bytes for each sentence, with spaces between its tokens."""
    rows, spans = [], []
    for number, sentence in enumerate(sentences):
        row: list[int] = []
        for token in sentence:
            start = len(row)
            row += byte_ids(token.text + " ")
            spans.append((number, start, len(row) - 1))
        rows.append([*row[:-1], END])
    places = np.array(spans)
    return Packed({"ids": pad(rows), "spans": places}, places)


def pad(rows: Sequence[Sequence[int]]) -> Ints:
    padded = np.full((len(rows), max(map(len, rows), default=1)), PAD)
    for target, row in zip(padded, rows, strict=True):
        target[: len(row)] = row
    return padded


@dataclass(frozen=True)
class Packer:
    """What the pipeline and export need to know of a backbone."""

    pack: Callable[[Sequence[Sequence[Token]]], Packed]
    inputs: tuple[str, ...]
    """The names of the arrays that it can make."""
    small: bool
    """It takes unpadded batches, and runs in int8 on one thread.

    Padding changes a large one's rounding, so that takes a sentence at a time, on every core.
    """


PACKERS = {
    "compact": Packer(pack_compact, ("spellings", "keys", "index", "window", "pairs"), small=True),
    "byt5": Packer(pack_byt5, ("ids", "spans"), small=False),
}
