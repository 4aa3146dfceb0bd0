"""Words that a spelling may be a slip for, and loans that it may be without their marks."""

import math
from collections.abc import Mapping

from bytenorm.lexicon.ngrams import FORMAL, Ngrams
from bytenorm.noise.characters import Table
from bytenorm.noise.rates import Rates
from bytenorm.text.syllables import Syllable, is_loan, parse, strip_diacritics

_MOST_RIVALS = 12
_FREQUENCY_WEIGHT = 0.7  # under 1, since a rare word is misspelt more readily than a common one
_LEAST_LOAN = -14.5  # a log probability in formal text


class Rivals:
    def __init__(
        self, rates: Rates, ngrams: Ngrams, syllables: Mapping[tuple[str, ...], str]
    ) -> None:
        self._ngrams, self._syllables = ngrams, syllables
        self._frequency: list[float] = ngrams.frequency.tolist()
        self._undo: dict[str, Table] = {part: {} for part in Syllable._fields}
        for part, table in rates.slips.items():
            for standard, spellings in table.items():
                for typed, rate in spellings.items():
                    self._undo[part].setdefault(typed, {})[standard] = rate

    def rates(self, spelling: str) -> dict[str, float]:
        """Each known word that is one slip away, with the rate of that slip."""
        found = {}
        if typed := parse(spelling):
            for at, part in enumerate(Syllable._fields):
                before, after = typed[:at], typed[at + 1 :]
                for standard, rate in self._undo[part].get(typed[at], {}).items():
                    word = self._syllables.get((*before, standard, *after))
                    if word and word != spelling:
                        found[word] = rate
        return found

    def propose(self, rates: dict[str, float]) -> dict[str, float]:
        """The likeliest of those words, with their probabilities out of context."""
        weights = {
            word: rate * math.exp(_FREQUENCY_WEIGHT * self._frequency[self._ngrams.ids[word]])
            for word, rate in rates.items()
        }
        likeliest = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_RIVALS]
        total = sum(weights[word] for word in likeliest)
        return {word: weights[word] / total for word in likeliest}


def loans(ngrams: Ngrams) -> dict[str, list[str]]:
    """Established words that are no syllables, such as "đắk", by their spelling without marks."""
    established = (ngrams.unigrams[:, FORMAL] > _LEAST_LOAN).nonzero()[0].tolist()
    found: dict[str, list[str]] = {}
    for word in (ngrams.words[number] for number in established):
        if not word.isascii() and is_loan(word):
            found.setdefault(strip_diacritics(word), []).append(word)
    return found
