"""The model's part of the work: from tokens to scored candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.candidates import SOURCES, Lexicon
from bytenorm.infer.evidence import SUSPECT, WORD, Page, PageMaker, gather_evidence
from bytenorm.infer.forks import score_candidates
from bytenorm.infer.guards import is_symbol
from bytenorm.infer.lattice import Lattice, propose, propose_accented
from bytenorm.infer.slips import SlipFinder
from bytenorm.lexicon.dictionary import Dictionary
from bytenorm.lexicon.ngrams import Floats, Ints, Ngrams
from bytenorm.lexicon.patterns import Patterns
from bytenorm.lexicon.phrases import Phrases
from bytenorm.model import folder as files
from bytenorm.model.graphs import ByteNetwork, Call, Graph
from bytenorm.noise.rates import Rates
from bytenorm.text.profile import Profile
from bytenorm.text.tokens import Token

# The detection logits past which a token gets candidates: any token, and a suspect spelling.
_DOUBT, _SUSPECT_DOUBT = -4.5, -7.0
_LEAST_ACCENTED = 1e-4


@dataclass(frozen=True)
class Case:
    """What the reranker is given."""

    lattice: Lattice
    vectors: Floats
    votes: Floats
    evidence: Floats


@dataclass(frozen=True)
class Verdict:
    lattice: Lattice
    chances: Floats
    """Each candidate's probability. What a token's lack of 1 is the chance that none is right."""
    sources: Ints
    """For each candidate, the source whose vote counted most."""


class Pipeline:
    def __init__(self, network: ByteNetwork, lexicon: Lexicon, reranker: Call | None) -> None:
        self.network, self.lexicon, self._reranker = network, lexicon, reranker
        self._page, self._slips = PageMaker(lexicon), SlipFinder(lexicon)

    @classmethod
    def load(cls, folder: Path, backbone: str, profile: Profile, device: str = "cpu") -> "Pipeline":
        network = ByteNetwork.load(folder, backbone, profile, device)
        return cls(network, load_lexicon(folder, profile), Graph(folder / files.RERANKER))

    def __call__(
        self,
        sentences: Sequence[Sequence[Token]],
        *,
        rerank: bool = True,
        only_diacritics: bool = False,
        doubt_all: bool = False,
    ) -> Verdict | None:
        """None if no token is in doubt."""
        case = self.prepare(sentences, only_diacritics=only_diacritics, doubt_all=doubt_all)
        if case is None:
            return None
        if not rerank or self._reranker is None:
            decoder = np.full(len(case.votes), SOURCES.index("decoder"))
            return Verdict(case.lattice, case.lattice.network, decoder)
        return self._rerank(case, self._reranker, complete=only_diacritics)

    def prepare(
        self,
        sentences: Sequence[Sequence[Token]],
        *,
        only_diacritics: bool = False,
        doubt_all: bool = False,
    ) -> Case | None:
        page = self._page(sentences)
        encoded = self.network.encode(sentences)
        places = self._detect(sentences, page, encoded.detection + 100 * doubt_all)
        if not len(places):
            return None
        if only_diacritics:
            lattice = propose_accented(self.lexicon, page.tokens, places)
            lattice.network[:] = score_candidates(self.network, encoded, lattice)
            lattice = lattice.only(lattice.network > _LEAST_ACCENTED)
        else:
            keys = [page.tokens[at].key for at in places.tolist()]
            written = self.network.decode(encoded, places, keys)
            joinable = _joinable(page, places).tolist()
            lattice = propose(self.lexicon, page.tokens, places, joinable, written)
        votes, evidence = gather_evidence(lattice, page, encoded.detection, self.lexicon.ngrams)
        return Case(lattice, encoded.vectors[places], votes, evidence)

    def _detect(self, sentences: Sequence[Sequence[Token]], page: Page, detection: Floats) -> Ints:
        words = page.traits[:, WORD] > 0
        doubted = words & (detection > np.where(page.traits[:, SUSPECT], _SUSPECT_DOUBT, _DOUBT))
        if self.lexicon.syllables:
            doubted[self._slips(page, np.flatnonzero(words & ~doubted))] = True
            letters = [at for at in doubted.nonzero()[0].tolist() if len(page.tokens[at].key) == 1]
            numbers = page.sentence[letters]
            firsts = np.searchsorted(page.sentence, numbers).tolist()
            for at, number, first in zip(letters, numbers.tolist(), firsts, strict=True):
                doubted[at] = not is_symbol(sentences[number], at - first)
        return np.flatnonzero(doubted)

    @staticmethod
    def _rerank(case: Case, reranker: Call, *, complete: bool) -> Verdict:
        """`complete` says that one of each token's candidates must be right."""
        starts, owners = case.lattice.starts, case.lattice.owners
        scores, weighed = reranker(case.vectors, owners, case.votes, case.evidence)
        # The second score of a token's first row is that of "none of these".
        none = scores[starts, 1] - 1e4 * complete
        top = np.maximum(np.maximum.reduceat(scores[:, 0], starts), none)
        odds = np.exp(scores[:, 0] - top[owners])
        totals = np.add.reduceat(odds, starts) + np.exp(none - top)
        return Verdict(case.lattice, odds / totals[owners], weighed[:, 1:].argmax(axis=1) + 1)


def load_lexicon(
    folder: Path,
    profile: Profile,
    dictionary: Dictionary | None = None,
    ngrams: Ngrams | None = None,
) -> Lexicon:
    """That of a model folder or a training run, with any part that is given in its place."""
    return Lexicon(
        profile,
        dictionary or Dictionary.load(folder / files.DICTIONARY),
        ngrams or Ngrams.load(folder / files.NGRAMS),
        Phrases.load(folder / files.PHRASES),
        Patterns.load(folder / files.PATTERNS),
        Rates.load(folder / files.RATES),
    )


def _joinable(page: Page, places: Ints) -> NDArray[np.bool_]:
    """Whether the next token is doubtful too, and so may be the rest of the word."""
    return np.append((np.diff(places) == 1) & (np.diff(page.sentence[places]) == 0), False)
