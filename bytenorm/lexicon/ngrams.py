"""Two trigram models, of formal and of colloquial text, in one hash table that numpy searches."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bytenorm.io.saving import whole_file
from bytenorm.lexicon.terms import CLASSES, UNKNOWN

Ints = NDArray[np.int64]
Floats = NDArray[np.float32]

BITS = 21
NOTHING = (1 << BITS) - 1
"""In place of the first word it makes a bigram; in place of the last, a context's backoff."""
SLOTS = 8
STEP = 0.07
"""A stored byte counts steps of log probability below zero."""
ABSENT = 255
FORMAL, COLLOQUIAL, FOREIGN = range(3)

_LOG = np.append(-STEP * np.arange(ABSENT), np.nan).astype(np.float32)


def pack(first: Ints | int, second: Ints, third: Ints | int) -> Ints:
    return (first << 2 * BITS) | (second << BITS) | third


def place(keys: Ints, buckets: int) -> tuple[Ints, NDArray[np.uint16]]:
    """Each key's bucket, and the fingerprint that stands for it there."""
    mixed = keys.view(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> np.uint64(29)
    mixed *= np.uint64(0xBF58476D1CE4E5B9)
    bucket = ((mixed >> np.uint64(32)) * np.uint64(buckets)) >> np.uint64(32)
    return bucket.view(np.int64), np.maximum((mixed >> np.uint64(16)).astype(np.uint16), 1)


class Ngrams:
    def __init__(
        self,
        words: Sequence[str],
        unigrams: Floats,
        backoffs: Floats,
        fingerprints: NDArray[np.uint16],
        values: NDArray[np.uint8],
    ) -> None:
        self.words = words
        self.ids = {word: number for number, word in enumerate(words)}
        self.unigrams = unigrams
        """Each word's log probability in formal, colloquial and foreign text."""
        self._unigrams = np.ascontiguousarray(unigrams[:, :FOREIGN])
        self.frequency: Floats = self._unigrams.max(axis=1)
        """Each word's log probability in formal or colloquial text, whichever is higher."""
        self._backoffs, self._fingerprints, self._values = backoffs, fingerprints, values

    def id(self, word: str) -> int:
        return self.ids.get(word.lower(), CLASSES.index(UNKNOWN))

    def score(self, first: Ints, second: Ints, third: Ints) -> tuple[Floats, NDArray[np.bool_]]:
        """log P(third | first, second) in each model, and whether it knows the whole trigram."""
        keys = [
            pack(first, second, third),
            pack(NOTHING, second, third),
            pack(first, second, NOTHING),
        ]
        trigram, bigram, backoff = self._find(np.concatenate(keys)).reshape(3, -1, 2)
        shorter = self._or_unigram(bigram, second, third) + np.fmin(backoff, 0)
        known = ~np.isnan(trigram)
        return np.where(known, trigram, shorter), known

    def score_pair(self, first: Ints, second: Ints) -> Floats:
        """log P(second | first), in the model that likes it better."""
        bigram = self._find(pack(NOTHING, first, second))
        best: Floats = np.maximum(*self._or_unigram(bigram, first, second).T)
        return best

    def _or_unigram(self, bigram: Floats, first: Ints, second: Ints) -> Floats:
        """The stored bigram or, where there is none, what it backs off to."""
        unigram = self._backoffs.take(first, axis=0) + self._unigrams.take(second, axis=0)
        return np.where(np.isnan(bigram), unigram, bigram)

    def _find(self, keys: Ints) -> Floats:
        """The stored logarithms, or NaN."""
        buckets, fingerprints = place(keys, len(self._fingerprints))
        matches = self._fingerprints.take(buckets, axis=0) == fingerprints[:, None]
        # At most one of the eight bytes is 1. The product moves its position into the top byte.
        bits = matches.view("<u8")[:, 0]
        slots = ((bits * np.uint64(0x0001020304050607)) >> np.uint64(56)).view(np.int64)
        rows = np.where(bits, buckets * SLOTS + slots, len(self._values) - 1)
        return _LOG.take(self._values.take(rows, axis=0))

    def save(self, path: Path) -> None:
        with whole_file(path) as file:
            np.savez(
                file,
                words=np.frombuffer("\n".join(self.words).encode(), np.uint8),
                unigrams=self.unigrams,
                backoffs=self._backoffs,
                fingerprints=self._fingerprints,
                values=self._values,
            )

    @classmethod
    def load(cls, path: Path) -> "Ngrams":
        with np.load(path) as file:
            arrays = dict(file)
        return cls(arrays.pop("words").tobytes().decode().split("\n"), **arrays)
