"""The evidence about a candidate that doesn't depend on its place."""

import math
from array import array
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import OSA, LCSseq

from bytenorm.infer.candidates import Lexicon
from bytenorm.infer.lattice import Lattice
from bytenorm.infer.page import Page
from bytenorm.lexicon.ngrams import Floats, Ints
from bytenorm.lexicon.terms import CLASSES, UNKNOWN
from bytenorm.text.edits import kind_of
from bytenorm.text.syllables import is_syllable, skeleton

MOST_WORDS = 4
"""The n-grams see a longer candidate's first two and last two words."""
_NO_SLIP = 1e-7


class _Word(NamedTuple):
    """What is known of a spelling or a candidate alone. Counts and frequencies are logarithms."""

    formal: float
    colloquial: float
    foreign: float
    syllables: bool
    unknown: bool
    ascii: bool
    not_letters: bool
    letters: float
    words: int
    changed: float
    """The share of its labels that change it."""
    meant: float
    """How often other spellings stand for it."""
    kept: float
    cased: bool
    senses: float
    stays: bool
    """The inventory says that it is also a brand, a unit or the like."""


class _Pair(NamedTuple):
    labelled: float
    labelled_total: float
    mined: float
    rules_chance: float
    slip_chance: float
    distance: int
    added_letters: int
    same_skeleton: bool
    same_initial: bool
    joins: bool
    same_but_case: bool
    is_abbreviation: bool
    is_stretch: bool
    is_diacritics: bool
    is_typing: bool
    is_spacing: bool
    is_doubled: bool
    is_sense: bool
    is_common_sense: bool


DESCRIPTION = (
    *_Pair._fields,
    *(f"{side}.{name}" for side in ("candidate", "typed") for name in _Word._fields),
)


@dataclass(frozen=True)
class Described(Lattice):
    words: Ints
    """Each candidate's words in the n-grams, padded to `MOST_WORDS`."""
    lengths: Ints
    description: Floats
    """The columns of `DESCRIPTION`."""


class Describer:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._meant: dict[str, int] = {}
        for spelling, senses in lexicon.dictionary.labelled.items():
            for standard in senses.keys() - {spelling}:
                self._meant[standard] = self._meant.get(standard, 0) + senses[standard]
        self._row = lru_cache(1 << 16)(self._describe_pair)
        self._word = lru_cache(1 << 15)(self._describe_word)

    def __call__(self, lattice: Lattice, page: Page) -> Described:
        places = lattice.places[lattice.owners].tolist()
        spellings = [page.tokens[at].key for at in places]
        for row in np.flatnonzero(lattice.covers > 1).tolist():
            spellings[row] += " " + page.tokens[places[row] + 1].key
        rows = np.frombuffer(b"".join(map(self._row, spellings, lattice.texts)), np.float32)
        words, lengths, description = np.split(
            rows.reshape(len(spellings), -1), [MOST_WORDS, MOST_WORDS + 1], axis=1
        )
        return Described(
            **{field.name: getattr(lattice, field.name) for field in fields(lattice)},
            words=words.astype(np.int64),
            lengths=lengths[:, 0].astype(np.int64),
            description=description,
        )

    def _describe_pair(self, spelling: str, text: str) -> bytes:
        lexicon, same = self._lexicon, text == spelling
        counted = lexicon.dictionary.labelled.get(spelling, {})
        sense = lexicon.senses.of(spelling).get(text)
        mine, theirs = skeleton(spelling.lower()), skeleton(text.lower())
        kind = None if same else kind_of(spelling, text)
        pair = _Pair(
            labelled=math.log1p(counted.get(text, 0)),
            labelled_total=math.log1p(sum(counted.values())),
            mined=math.log1p(lexicon.dictionary.mined.get(spelling, {}).get(text, 0)),
            rules_chance=0.0 if same else lexicon.rules.likelihood(spelling, text),
            slip_chance=0.0 if same else math.log(lexicon.slip_rates(spelling).get(text, _NO_SLIP)),
            distance=min(OSA.distance(spelling, text), 6),
            added_letters=min(len(mine) - LCSseq.similarity(mine, theirs), 4),
            same_skeleton=mine == theirs,
            same_initial=mine[0] == theirs[0],
            joins=" " in spelling,
            same_but_case=spelling.lower() == text.lower(),
            is_abbreviation=kind == "abbreviation",
            is_stretch=kind == "stretch",
            is_diacritics=kind == "diacritics",
            is_typing=kind == "typing",
            is_spacing=kind == "spacing",
            is_doubled=spelling == 2 * text,
            is_sense=sense is not None,
            is_common_sense=sense is not None and sense.common,
        )
        ids, candidate = self._word(text)
        _, typed = self._word(spelling)
        padding = [0] * (MOST_WORDS - len(ids))
        return array("f", [*ids, *padding, len(ids), *pair, *candidate, *typed]).tobytes()

    def _describe_word(self, text: str) -> tuple[list[int], _Word]:
        lexicon, words = self._lexicon, text.split(" ")
        ids = list(map(lexicon.word_id, words))
        formal, colloquial, _ = min(lexicon.ngrams.unigrams[number].tolist() for number in ids)
        senses = lexicon.senses.of(text)
        word = _Word(
            formal=formal,
            colloquial=colloquial,
            foreign=lexicon.foreignness(text),
            syllables=all(word.isdigit() or is_syllable(word) for word in words),
            unknown=CLASSES.index(UNKNOWN) in ids,
            ascii=text.isascii(),
            not_letters=not text.replace(" ", "").isalpha(),
            letters=math.log(len(text)),
            words=min(len(words), MOST_WORDS),
            changed=lexicon.dictionary.changed_share(text),
            meant=math.log1p(self._meant.get(text, 0)),
            kept=math.log1p(lexicon.dictionary.labelled.get(text, {}).get(text, 0)),
            cased=text != text.lower(),
            senses=math.log1p(len(senses)),
            stays=text in senses,
        )
        return (ids if len(ids) <= MOST_WORDS else ids[:2] + ids[-2:]), word
