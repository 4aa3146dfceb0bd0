"""Everything that the reranker knows of a candidate in its place."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from bytenorm.infer.candidates import EVIDENCE, MOST_WORDS, VOTES, Lexicon
from bytenorm.infer.context import decode_jointly, surroundings
from bytenorm.infer.lattice import Lattice
from bytenorm.lexicon.ngrams import Floats, Ints, Ngrams
from bytenorm.lexicon.terms import term
from bytenorm.text.syllables import is_syllable
from bytenorm.text.tokens import Token

# The columns of a token's traits.
ID, SUSPECT, WORD, ASCII, ODD, FOREIGN, CAPITAL, CAPITALS, DIGIT, STOP = range(10)


@dataclass(frozen=True)
class Page:
    """A batch's tokens, end to end."""

    tokens: list[Token]
    sentence: Ints
    traits: Floats


class PageMaker:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._traits = lru_cache(1 << 16)(self._describe)

    def __call__(self, sentences: Sequence[Sequence[Token]]) -> Page:
        tokens = [token for sentence in sentences for token in sentence]
        rows = b"".join([self._traits(token.text, token.key, token.editable) for token in tokens])
        sentence = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences])
        return Page(tokens, sentence, np.frombuffer(rows, np.float32).reshape(len(tokens), -1))

    def _describe(self, text: str, key: str, editable: bool) -> bytes:
        lexicon = self._lexicon
        odd = editable and not is_syllable(key)
        changed = lexicon.dictionary.changed_share(key) > 0.1 or key in lexicon.dictionary.mined
        traits = [
            lexicon.ngrams.id(term(Token(text, key, len(text), editable))),
            editable
            and (changed or not lexicon.is_common(key) or any(lexicon.patterns.whole(key))),
            editable,
            editable and key.isascii(),
            odd,
            odd * min(lexicon.foreignness(key), 1.0),
            text[0].isupper(),
            len(text) > 1 and text.isupper(),
            text[-1].isdigit(),
            text == ".",
        ]
        return array("f", traits).tobytes()


def gather_evidence(
    lattice: Lattice, page: Page, detection: Floats, ngrams: Ngrams
) -> tuple[Floats, Floats]:
    """For each candidate, the sources' votes and the rest of the evidence."""
    ids = page.traits[:, ID].astype(np.int64)
    chosen = decode_jointly(lattice, ngrams, ids, page.sentence)
    fit = _fit(lattice, surroundings(lattice, chosen, ids, page.sentence), ngrams)
    totals = fit[:, :2] + fit[:, 2:4]
    owners, starts = lattice.owners, lattice.starts
    network = np.log(lattice.network + np.float32(1e-4))[:, None]
    totals = np.concatenate([totals, totals.mean(axis=1, keepdims=True) + network, network], axis=1)
    is_chosen = np.zeros((len(owners), 1), np.float32)
    is_chosen[chosen] = 1
    evidence = [
        lattice.rows[:, EVIDENCE:],
        fit,
        network,
        is_chosen,
        totals - totals[starts][owners],
        np.maximum(totals - np.maximum.reduceat(totals, starts)[owners], -20),
        _setting(lattice.places, page, detection)[owners],
    ]
    return lattice.rows[:, VOTES:EVIDENCE], np.concatenate(evidence, axis=1, dtype=np.float32)


def _fit(lattice: Lattice, around: Ints, ngrams: Ngrams) -> Floats:
    """In each model: the candidate's log probability, that of the words after it, and hits."""
    count, lengths = len(around), lattice.lengths
    rows = np.arange(count)
    words = np.zeros((count, MOST_WORDS + 4), np.int64)
    words[:, :2], words[:, 2:-2] = around[:, :2], lattice.words
    words[rows, lengths + 2], words[rows, lengths + 3] = around[:, 2], around[:, 3]
    flat = words.ravel()
    places = np.flatnonzero(np.arange(MOST_WORDS + 4) < lengths[:, None] + 2)
    scores, known = ngrams.score(flat[places], flat[places + 1], flat[places + 2])
    ends = np.cumsum(lengths + 2)
    starts = ends - lengths - 2
    own = np.add.reduceat(scores, np.stack([starts, ends - 2], axis=1).ravel()).reshape(count, 4)
    hits = known[starts].astype(np.float32) + known[ends - 2] + known[ends - 1]
    return np.concatenate([own, scores[starts], scores[ends - 2], hits], axis=1)


def _setting(places: Ints, page: Page, detection: Floats) -> Floats:
    """How the token, its neighbours and its sentence are written."""
    doubt = page.traits[:, WORD] / (1 + np.exp(-detection))
    traits = np.concatenate([page.traits[:, WORD:], doubt[:, None]], axis=1)
    sentence = page.sentence[places]
    firsts = np.flatnonzero(np.diff(page.sentence, prepend=-1))
    others = np.add.reduceat(traits, firsts)[sentence] - traits[places]
    columns = [
        np.clip(detection[places, None], -12, 12),
        page.traits[places, CAPITAL : CAPITALS + 1],
        np.log1p(others[:, :1]),
        others[:, 1:] / (others[:, :1] + 1),
    ]
    for step in (-1, 1):
        near = np.clip(places + step, 0, len(traits) - 1)
        inside = ((page.sentence[near] == sentence) & (near != places))[:, None]
        columns += [traits[near] * inside, inside.astype(np.float32)]
    return np.concatenate(columns, axis=1)
