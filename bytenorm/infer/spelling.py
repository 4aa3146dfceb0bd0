"""The noise model run backwards: which syllables could have been typed this way."""

import math
import re
from functools import lru_cache

import numpy as np

from bytenorm.lexicon.ngrams import Floats, Ngrams
from bytenorm.noise.rates import Rates
from bytenorm.text.keyboard import compose
from bytenorm.text.syllables import (
    Syllable,
    adds_diacritics,
    is_syllable,
    parse,
    skeleton,
    unstretch,
)

UNLIKELY = -16.0
"""The log probability of a spelling that no known swap explains."""

_MISSING_MARK = math.log(0.02)
_OTHER_MARK = math.log(3e-4)
_MOST_SWAPS = 5
_MOST_ACCENTED = 12
# Most of the vocabulary is foreign, and parsing it all would be a quarter of the time to start.
_ONE_BEAT = re.compile(r"(?m)^[b-dđghk-np-tvx]{0,3}[^b-df-hj-np-tv-xz\n]{1,4}[cghmnpt]{0,2}$")


class SpellingRules:
    def __init__(self, rates: Rates, ngrams: Ngrams) -> None:
        self._rates = rates.parts
        short = _ONE_BEAT.findall("\n".join(ngrams.words))
        known = [(word, parts) for word in short if is_syllable(word) and (parts := parse(word))]
        self.syllables: dict[tuple[str, ...], str] = {parts: word for word, parts in known}
        """The known ones, by their parts."""
        self._words = [word for word, _ in known]
        self._numbers = {word: number for number, word in enumerate(self._words)}
        self._prior = ngrams.frequency[[ngrams.ids[word] for word in self._words]]
        self._by_skeleton: dict[str, list[str]] = {}
        for word in self._words:
            self._by_skeleton.setdefault(skeleton(word), []).append(word)
        # For each part, its distinct values and which of them each syllable has.
        self._values: dict[str, list[str]] = {}
        self._has = {}
        for part in ("onset", "vowel", "coda", "rhyme", "tone"):
            numbers: dict[str, int] = {}
            has = [numbers.setdefault(getattr(parts, part), len(numbers)) for _, parts in known]
            self._values[part], self._has[part] = list(numbers), np.array(has, np.intp)
        self._part = lru_cache(1 << 12)(self._score_part)
        self._channel = lru_cache(64)(self._score_all)

    def accented(self, spelling: str) -> list[str]:
        """The words that it would be with all their marks, commonest first."""
        alike = self._by_skeleton.get(skeleton(spelling), ())
        return [word for word in alike if adds_diacritics(spelling, word)][:_MOST_ACCENTED]

    def propose(self, spelling: str) -> dict[str, float]:
        """Syllables that the spelling may stand for, with their probabilities out of context."""
        found = self.accented(spelling)
        if (channel := self._channel(spelling)) is not None:
            scores = channel + self._prior
            near = np.flatnonzero((channel > UNLIKELY) & (scores > scores.max() - 9))
            found += [
                self._words[i] for i in near[np.argsort(-scores[near])[:_MOST_SWAPS]].tolist()
            ]
        if (typed := compose(spelling)) in self._numbers:
            found.append(str(typed))
        weights = {
            word: math.exp(
                self.likelihood(spelling, word) + float(self._prior[self._numbers[word]])
            )
            for word in found
        }
        total = sum(weights.values())
        return {word: weight / total for word, weight in weights.items()}

    def likelihood(self, spelling: str, word: str) -> float:
        """log P(spelling | word), roughly."""
        if word not in self._numbers:
            return UNLIKELY
        channel = self._channel(spelling)
        swapped = UNLIKELY if channel is None else float(channel[self._numbers[word]])
        return max(swapped, _OTHER_MARK if compose(spelling) == word else UNLIKELY)

    def _score_all(self, spelling: str) -> Floats | None:
        typed = parse(spelling)
        if not typed or not self._words:
            return None
        typed = Syllable._make([*map(unstretch, typed[:3]), typed.tone])
        scores: dict[str, Floats] = {
            part: self._part(part, getattr(typed, part))[has] for part, has in self._has.items()
        }
        rhyme: Floats = np.maximum(scores["rhyme"], scores["vowel"] + scores["coda"])
        return scores["onset"] + rhyme + scores["tone"]

    def _score_part(self, part: str, typed: str) -> Floats:
        scores = []
        for standard in self._values[part]:
            if typed == standard:
                least = 0.0
            elif typed == "ngang" if part == "tone" else adds_diacritics(typed, standard):
                least = _MISSING_MARK
            elif part == "tone" or skeleton(typed) == skeleton(standard):
                least = _OTHER_MARK
            else:
                least = UNLIKELY
            rate = self._rates[part].get(standard, {}).get(typed)
            scores.append(max(least, math.log(rate)) if rate else least)
        return np.array(scores, np.float32)
