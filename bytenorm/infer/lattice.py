"""A batch's doubtful tokens with all their candidates, as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.candidates import COVERS, LENGTH, MOST_WORDS, SOURCES, VOTES, Lexicon
from bytenorm.lexicon.ngrams import Floats, Ints
from bytenorm.text.tokens import Token


@dataclass(frozen=True)
class Lattice:
    places: Ints
    """Which tokens of the batch are doubtful."""
    starts: Ints
    """Each one's first candidate, which is the token itself."""
    texts: list[str]
    rows: Floats

    @cached_property
    def owners(self) -> Ints:
        """For each candidate, its doubtful token."""
        sizes = np.diff(self.starts, append=len(self.texts))
        return np.repeat(np.arange(len(self.starts)), sizes)

    @cached_property
    def words(self) -> Ints:
        return self.rows[:, :MOST_WORDS].astype(np.int64)

    @cached_property
    def lengths(self) -> Ints:
        return self.rows[:, LENGTH].astype(np.int64)

    @cached_property
    def covers(self) -> Ints:
        return self.rows[:, COVERS].astype(np.int64)

    @property
    def network(self) -> Floats:
        """The network's probability of each candidate, or 0 for one that it didn't write."""
        return self.votes("decoder")

    def votes(self, source: str) -> Floats:
        return self.rows[:, VOTES + SOURCES.index(source)]

    def only(self, wanted: NDArray[np.bool_]) -> "Lattice":
        """Without the other candidates. Each token itself stays."""
        wanted[self.starts] = True
        kept = np.flatnonzero(wanted)
        texts = [self.texts[row] for row in kept.tolist()]
        return Lattice(self.places, np.searchsorted(kept, self.starts), texts, self.rows[kept])

    def best(self, scores: Floats) -> Ints:
        """Each doubtful token's highest-scoring candidate; of equals, the first."""
        tops = np.flatnonzero(scores == np.maximum.reduceat(scores, self.starts)[self.owners])
        return tops[np.searchsorted(tops, self.starts)]


def propose(
    lexicon: Lexicon,
    tokens: Sequence[Token],
    places: Ints,
    joinable: Sequence[bool],
    written: Sequence[Mapping[str, float]],
) -> Lattice:
    """The lexicon's candidates for the tokens at `places`, and those that the network wrote."""
    starts: list[int] = []
    texts: list[str] = []
    rows: list[bytes] = []
    voted: list[int] = []
    votes: list[float] = []
    for place, may_join, outputs in zip(places.tolist(), joinable, written, strict=True):
        key, start = tokens[place].key, len(texts)
        proposal = lexicon.propose(key)
        starts.append(start)
        texts += proposal.texts
        rows.append(proposal.rows)
        known = proposal.texts
        if may_join and (join := lexicon.join(key, tokens[place + 1].key)):
            known = known | {join[0]: len(known)}
            texts.append(join[0])
            rows.append(join[1])
        for text, chance in outputs.items():
            if text in known:
                voted.append(start + known[text])
            elif row := lexicon.row(key, text):
                voted.append(len(texts))
                texts.append(text)
                rows.append(row)
            else:
                continue
            votes.append(chance)
    lattice = Lattice(places, np.array(starts), texts, _table(rows, len(texts)))
    lattice.network[voted] = votes
    return lattice


def propose_accented(lexicon: Lexicon, tokens: Sequence[Token], places: Ints) -> Lattice:
    """Only the tokens' accented forms."""
    proposals = [lexicon.propose_accented(tokens[place].key) for place in places.tolist()]
    sizes = np.array([len(proposal.texts) for proposal in proposals])
    texts = [text for proposal in proposals for text in proposal.texts]
    table = _table([proposal.rows for proposal in proposals], len(texts))
    return Lattice(places, sizes.cumsum() - sizes, texts, table)


def _table(rows: Sequence[bytes], count: int) -> Floats:
    return np.frombuffer(bytearray().join(rows), np.float32).reshape(count, -1)
