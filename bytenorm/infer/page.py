"""A batch's tokens end to end, with what can be said of each by its spelling alone."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.candidates import Lexicon
from bytenorm.infer.guards import POLITE
from bytenorm.lexicon.ngrams import Floats, Ints
from bytenorm.lexicon.terms import term
from bytenorm.text.syllables import is_syllable
from bytenorm.text.tokens import Token

WRITING = ("word", "ascii", "odd", "foreign", "capital", "capitals", "digit", "stop")
"""The traits that say how a token is written."""
_TRAITS = (*WRITING, "id", "suspect", "letter", "hyphen", "polite")


@dataclass(frozen=True)
class Page:
    sentences: Sequence[Sequence[Token]]
    tokens: list[Token]
    sentence: Ints
    """The number of each token's sentence."""
    traits: Floats

    @property
    def writing(self) -> Floats:
        return self.traits[:, : len(WRITING)]

    @cached_property
    def ids(self) -> Ints:
        """Each token's number in the n-grams."""
        return self.trait("id").astype(np.int64)

    @cached_property
    def firsts(self) -> Ints:
        """Where each sentence starts."""
        return np.flatnonzero(np.diff(self.sentence, prepend=-1))

    def trait(self, name: str) -> Floats:
        return self.traits[:, _TRAITS.index(name)]

    def has(self, name: str) -> NDArray[np.bool_]:
        return self.trait(name) > 0

    def in_sentence(self, name: str, places: Ints) -> Floats:
        """How many tokens have the trait, in the sentence of each of these."""
        counts: Floats = np.add.reduceat(self.trait(name), self.firsts)[self.sentence[places]]
        return counts

    def beside(self, places: Ints, step: int) -> tuple[Ints, NDArray[np.bool_]]:
        """The token so many steps from each of these, and whether its sentence has one there."""
        near = np.clip(places + step, 0, len(self.tokens) - 1)
        return near, (self.sentence[near] == self.sentence[places]) & (near == places + step)


class PageMaker:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._traits = lru_cache(1 << 16)(self._describe)

    def __call__(self, sentences: Sequence[Sequence[Token]]) -> Page:
        tokens = [token for sentence in sentences for token in sentence]
        rows = b"".join([self._traits(token.text, token.key, token.editable) for token in tokens])
        sentence = np.repeat(np.arange(len(sentences)), [len(each) for each in sentences])
        traits = np.frombuffer(rows, np.float32).reshape(len(tokens), -1)
        return Page(sentences, tokens, sentence, traits)

    def _describe(self, text: str, key: str, editable: bool) -> bytes:
        lexicon = self._lexicon
        odd = editable and not is_syllable(key)
        traits = {
            "word": editable,
            "ascii": editable and key.isascii(),
            "odd": odd,
            "foreign": odd and min(lexicon.foreignness(key), 1.0),
            "capital": text[0].isupper(),
            "capitals": len(text) > 1 and text.isupper(),
            "digit": text[-1].isdigit(),
            "stop": text == ".",
            "id": lexicon.ngrams.id(term(Token(text, key, len(text), editable))),
            "suspect": editable and lexicon.is_suspect(key),
            "letter": editable and len(key) == 1,
            "hyphen": text == "-",
            "polite": key in POLITE,
        }
        return array("f", [traits[name] for name in _TRAITS]).tobytes()
