"""The model's part of the work: from tokens to scored candidates."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from bytenorm.infer.candidates import SOURCES, Lexicon
from bytenorm.infer.description import Describer
from bytenorm.infer.detect import Detector
from bytenorm.infer.evidence import Evidence, Scene
from bytenorm.infer.lattice import Lattice
from bytenorm.infer.page import Page, PageMaker
from bytenorm.infer.propose import propose, propose_accented
from bytenorm.infer.rerank import Case, Verdict, rerank
from bytenorm.infer.shortlist import shortlist
from bytenorm.infer.vietnamese import lexicon_for
from bytenorm.model.contract import Contract
from bytenorm.model.folder import RERANKER, Config
from bytenorm.model.graphs import ByteNetwork, Call, Encoded, Graph
from bytenorm.text.tokens import Token


class Pipeline:
    def __init__(
        self, contract: Contract, network: ByteNetwork, lexicon: Lexicon, reranker: Call | None
    ) -> None:
        self.contract, self.network, self.lexicon = contract, network, lexicon
        self._page, self._detect = PageMaker(lexicon), Detector(contract, lexicon)
        self._describe, self._evidence = Describer(lexicon), Evidence(contract.evidence)
        self._reranker = reranker
        self._sources = np.array([SOURCES.index(source) for source in contract.sources])

    @classmethod
    def load(cls, folder: Path, config: Config, device: str = "cpu") -> "Pipeline":
        contract, profile = config.contract, config.profile
        network = ByteNetwork.load(folder, config.backbone, profile, contract, device)
        lexicon = lexicon_for(profile)(folder, profile, contract.sources)
        return cls(contract, network, lexicon, Graph(folder / RERANKER))

    def __call__(
        self,
        sentences: Sequence[Sequence[Token]],
        *,
        reranked: bool = True,
        only_diacritics: bool = False,
        doubt_all: bool = False,
    ) -> Verdict | None:
        """The stages, in order. None if no token is in doubt."""
        page = self._page(sentences)
        encoded = self.network.encode(sentences)
        lattice = self._candidates(page, encoded, only_diacritics, doubt_all)
        if lattice is None:
            return None
        if not reranked or self._reranker is None:
            head = SOURCES.index("choice" if self.network.chooses else "decoder")
            return Verdict(page, lattice, lattice.network, np.full(len(lattice.texts), head))
        case = self._case(page, encoded, lattice)
        return rerank(case, self._reranker, self._sources, complete=only_diacritics)

    def case(self, sentences: Sequence[Sequence[Token]]) -> Case | None:
        """What the reranker would be given, for training it."""
        page, encoded = self._page(sentences), self.network.encode(sentences)
        lattice = self._candidates(page, encoded, only_diacritics=False, doubt_all=False)
        return None if lattice is None else self._case(page, encoded, lattice)

    def _candidates(
        self, page: Page, encoded: Encoded, only_diacritics: bool, doubt_all: bool
    ) -> Lattice | None:
        """Detect, propose and shortlist."""
        places = np.flatnonzero(page.has("word")) if doubt_all else self._detect(page, encoded)
        if not len(places):
            return None
        if only_diacritics:
            lattice = propose_accented(page, places, self.lexicon)
        else:
            lattice = propose(page, places, self.lexicon, self.network, encoded)
        least = 0.0 if doubt_all else self.contract.thresholds.shortlist
        lattice = shortlist(lattice, self.network, encoded, least, accented=only_diacritics)
        return lattice if lattice.texts else None

    def _case(self, page: Page, encoded: Encoded, lattice: Lattice) -> Case:
        scene = Scene(self._describe(lattice, page), page, encoded, self.lexicon.ngrams)
        votes = lattice.votes.take(self._sources, axis=1)
        return Case(page, lattice, encoded.vectors[lattice.places], votes, self._evidence(scene))
