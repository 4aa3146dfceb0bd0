"""Sentences as the arrays that each backbone's encoder takes, in training and inference alike."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from bytenorm.text.syllables import is_syllable, skeleton
from bytenorm.text.tokens import Token

Ints = NDArray[np.int64]

# ByT5's alphabet serves both backbones.
PAD, END, FIRST_BYTE, ALPHABET = 0, 1, 3, 259
LONGEST_OUTPUT = 40
SPELLING_BYTES = 20
SPELLING_KEYS = 4
RADIUS = 10

_DIGIT = re.compile(r"\d")
_LONG_RUN = re.compile(r"(.)\1{3,}")


class Packed(NamedTuple):
    inputs: dict[str, Ints]
    spans: Ints
    """For each token: its row of the encoder's byte states, and its start and end in that row."""


def byte_ids(text: str) -> list[int]:
    return [byte + FIRST_BYTE for byte in text.encode(errors="replace")]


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
    keys = [crc32(name.encode(errors="replace")) for name in names]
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
    }
    return Packed(inputs, np.stack([index, 0 * index, table[index, SPELLING_BYTES]], axis=1))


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


PACKERS: dict[str, Callable[[Sequence[Sequence[Token]]], Packed]] = {
    "compact": pack_compact,
    "byt5": pack_byt5,
}
