"""Tokenized text as one array of word numbers."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from bytenorm.lexicon.terms import CLASSES


@dataclass(frozen=True)
class Corpus:
    words: list[str]
    ids: NDArray[np.int32]
    """Indices into `words`, with `EDGE`, which is 0, before and after each sentence."""

    @classmethod
    def of(cls, sentences: Iterable[Sequence[str]]) -> "Corpus":
        numbers: dict[str, int] = defaultdict(count().__next__)
        ids = array("i", [numbers[word] for word in CLASSES][:1])
        for sentence in sentences:
            ids.extend(map(numbers.__getitem__, sentence))
            ids.append(0)
        return cls(list(numbers), np.frombuffer(ids, np.int32))

    def counts(self) -> dict[str, int]:
        counts = np.bincount(self.ids, minlength=len(self.words))
        return dict(zip(self.words, counts.tolist(), strict=True))
