"""A batch's doubtful tokens with all their candidates, as arrays."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.candidates import SOURCES
from bytenorm.lexicon.ngrams import Floats, Ints


@dataclass(frozen=True)
class Lattice:
    places: Ints
    """Which tokens of the batch are doubtful."""
    starts: Ints
    """Each one's first candidate, which is the token itself."""
    texts: list[str]
    covers: Ints
    """How many tokens each candidate stands for."""
    votes: Floats
    keys: Ints
    """What the choice head knows each candidate by."""
    network: Floats
    """The network's probability that each candidate is meant."""
    fit: Floats
    """Its probability by the context alone, were every sense and slip about as common."""

    @cached_property
    def owners(self) -> Ints:
        """For each candidate, its doubtful token."""
        sizes = np.diff(self.starts, append=len(self.texts))
        return np.repeat(np.arange(len(self.starts)), sizes)

    def vote(self, source: str) -> Floats:
        return self.votes[:, SOURCES.index(source)]

    def only(self, wanted: NDArray[np.bool_], *, lone_tokens: bool = True) -> "Lattice":
        """Without the other candidates. A token itself stays, if `lone_tokens` even alone."""
        wanted[self.starts] = False
        doubted = lone_tokens | np.logical_or.reduceat(wanted, self.starts)
        wanted[self.starts] = doubted
        kept = np.flatnonzero(wanted)
        return Lattice(
            self.places[doubted],
            np.searchsorted(kept, self.starts[doubted]),
            [self.texts[row] for row in kept.tolist()],
            self.covers[kept],
            self.votes.take(kept, axis=0),
            self.keys.take(kept, axis=0),
            self.network[kept],
            self.fit[kept],
        )

    def highest(self, scores: Floats) -> Floats:
        """For each candidate, the highest score among its token's."""
        highest: Floats = np.maximum.reduceat(scores, self.starts)[self.owners]
        return highest

    def best(self, scores: Floats) -> Ints:
        """Each doubtful token's highest-scoring candidate; of equals, the first."""
        tops = np.flatnonzero(scores == self.highest(scores))
        return tops[np.searchsorted(tops, self.starts)]

    def softmax(self, logits: Floats) -> Floats:
        odds = np.exp(logits - self.highest(logits))
        chances: Floats = odds / np.add.reduceat(odds, self.starts)[self.owners]
        return chances
