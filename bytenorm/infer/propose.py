"""Gather each doubtful token's candidates: the lexicon's, and those that the decoder writes."""

from collections.abc import Mapping, Sequence

import numpy as np

from bytenorm.infer.candidates import SOURCES, Lexicon, Proposal
from bytenorm.infer.lattice import Lattice
from bytenorm.infer.page import Page
from bytenorm.lexicon.ngrams import Ints
from bytenorm.model.graphs import ByteNetwork, Encoded
from bytenorm.model.inputs import CANDIDATE_KEYS


def propose(
    page: Page, places: Ints, lexicon: Lexicon, network: ByteNetwork, encoded: Encoded
) -> Lattice:
    keys = [page.tokens[at].key for at in places.tolist()]
    novel = [at for at, key in enumerate(keys) if not network.chooses or lexicon.is_novel(key)]
    outputs = network.decode(encoded, places[novel], [keys[at] for at in novel])
    written = dict(zip(novel, outputs, strict=True))
    # The next token may be the rest of the word, if it is doubtful too.
    joinable = np.append((np.diff(places) == 1) & (np.diff(page.sentence[places]) == 0), False)
    polite = (page.in_sentence("polite", places) > 0).tolist()

    proposals: list[Proposal] = []
    starts: list[int] = []
    joins: list[int] = []
    rude: list[int] = []
    decoded: dict[int, float] = {}
    size = 0
    for at, (key, may_join) in enumerate(zip(keys, joinable.tolist(), strict=True)):
        proposal = lexicon.propose(key)
        proposals.append(proposal)
        starts.append(size)
        rows, count = proposal.texts, len(proposal.texts)
        if may_join and (join := lexicon.join(key, keys[at + 1])):
            proposals.append(join)
            joins.append(size + count)
            rows, count = rows | dict.fromkeys(join.texts, count), count + 1
        for text, chance in written[at].items() if at in written else ():
            if text not in rows and (offered := lexicon.offer(key, text)):
                proposals.append(offered)
                rows, count = rows | {text: count}, count + 1
            if text in rows:
                decoded[size + rows[text]] = chance
        if polite[at] and (proposal.rude or at in written):
            rude += [size + row for row in _rude(lexicon, page, places[at], rows)]
        size += count

    lattice = _joined(proposals, places, np.array(starts))
    lattice.covers[joins] = 2
    lattice.vote("decoder")[list(decoded)] = list(decoded.values())
    return lattice.only(~np.isin(np.arange(size), rude)) if rude else lattice


def propose_accented(page: Page, places: Ints, lexicon: Lexicon) -> Lattice:
    """Only the tokens' accented forms."""
    proposals = [lexicon.propose_accented(page.tokens[at].key) for at in places.tolist()]
    sizes = np.array([len(proposal.texts) for proposal in proposals])
    return _joined(proposals, places, sizes.cumsum() - sizes)


def _rude(lexicon: Lexicon, page: Page, at: int, rows: Mapping[str, int]) -> list[int]:
    """The candidates that polite talk bars. In "buồn quá mày ạ" (so sad, mate), "ạ" is friendly."""
    following = [token.key for token in page.tokens[at + 1 : at + 2]]
    friendly = "mày" if following == ["ạ"] else None
    key = page.tokens[at].key
    return [row for text, row in rows.items() if text != friendly and lexicon.is_rude(key, text)]


def _joined(proposals: Sequence[Proposal], places: Ints, starts: Ints) -> Lattice:
    texts = [text for proposal in proposals for text in proposal.texts]
    votes = np.frombuffer(bytearray().join([each.votes for each in proposals]), np.float32)
    keys = np.frombuffer(b"".join([each.keys for each in proposals]), np.uint32)
    return Lattice(
        places,
        starts,
        texts,
        covers=np.ones(len(texts), np.int64),
        votes=votes.reshape(-1, len(SOURCES)),
        keys=keys.reshape(-1, CANDIDATE_KEYS).astype(np.int64),
        network=np.zeros(len(texts), np.float32),
        fit=np.zeros(len(texts), np.float32),
    )
