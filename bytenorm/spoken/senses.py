"""Choose what an acronym with several senses stands for, from the words around it."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import accumulate

import numpy as np
import regex
from numpy.typing import NDArray

from bytenorm.lexicon.ngrams import Ngrams
from bytenorm.lexicon.senses import VIETNAMESE, Inventory
from bytenorm.lexicon.terms import COMMA, EDGE, NUMBER, STOP, SYMBOL, UNKNOWN
from bytenorm.spoken.choices import Choice
from bytenorm.spoken.cues import Span
from bytenorm.spoken.packs.vi_letters import is_shouted

SPELLED = "letters"
LEAST_CHANCE = 0.98
"""Below this an acronym is spelled, which is never a wrong word."""

_LEAST_SECONDED = 0.2
"""Enough for a sense that the normalizer chose too."""
_RARE_PRIOR = 0.2
"""Beside 1 for a common sense, and 1 for a name or a sense that the inventory lacks."""
_LISTED_NAME_PRIOR = 20.0
"""Where the inventory says that the letters are also a word, capitals mostly mean that word."""
_FREQUENCY_POWER = 0.3
"""A phrase that is ten times as common is abbreviated only twice as often."""
_SIDE, _REACH = 2, 40
_TOKEN = regex.compile(r"\p{L}+|\d[\w.,]*+|\S")


@cache
def _inventory() -> Inventory:
    return Inventory.load(VIETNAMESE)


class Senses:
    def __init__(self, ngrams: Ngrams, keep: Iterable[str] = ()) -> None:
        self._ngrams, self._inventory = ngrams, _inventory()
        self._kept = {word.lower() for word in keep}

    def has_several(self, text: str, span: Span) -> bool:
        """In shouted text, capitals don't make an acronym, so the normalizer decides there."""
        if span.form != "acronym" or span.end - span.start < 2:
            return False
        spelling = text[span.start : span.end].lower()
        several = len(self._inventory.of(spelling)) > 1 and spelling not in self._kept
        return several and not is_shouted(text, span.start)

    def chances(self, text: str, span: Span) -> dict[str, float]:
        """Of each sense, and of `SPELLED`: how much better it fits here than anywhere."""
        spelling = text[span.start : span.end].lower()
        listed = self._inventory.of(spelling)
        senses = [sense for sense in listed.values() if sense.phrase != spelling]
        # The letters may be a name that the n-grams know ("size XL"), or one that they don't.
        phrases = [*(sense.phrase.split() for sense in senses), [spelling], [UNKNOWN]]
        left, right = _neighbours(text, span)
        nowhere = [UNKNOWN] * _SIDE
        here, anywhere = self._log_chances(
            [left + phrase + right for phrase in phrases] + [nowhere + phrase for phrase in phrases]
        ).reshape(2, -1)
        fits, count = here - anywhere, len(senses)
        priors = np.log([1.0 if sense.common else _RARE_PRIOR for sense in senses])
        priors += _FREQUENCY_POWER * (anywhere[:count] - anywhere[:count].max())
        is_name = spelling in listed
        as_name = fits[count:].max() + np.log(_LISTED_NAME_PRIOR) if is_name else fits[-1]
        scores = np.append(priors + fits[:count], as_name)
        shares = np.exp(scores - np.logaddexp.reduce(scores)).round(4).tolist()
        return dict(zip([*(sense.phrase for sense in senses), SPELLED], shares, strict=True))

    def allows(self, text: str, span: Span, words: str) -> bool:
        """Whether the normalizer's words are also the likeliest sense here, and likely enough."""
        chances = self.chances(text, span)
        del chances[SPELLED]
        best = max(chances, key=chances.__getitem__)
        return best == words.lower() and chances[best] >= _LEAST_SECONDED

    def choose(self, text: str, span: Span) -> tuple[Span, Choice]:
        """The span with a reading for each sense, and the choice among them."""
        chances = self.chances(text, span)
        best = max(chances, key=chances.__getitem__)
        reading = best if chances[best] >= LEAST_CHANCE else SPELLED
        readings = {phrase: phrase for phrase in chances} | span.readings
        return span._replace(readings=readings), Choice(reading, "context", chances)

    def _log_chances(self, sequences: Sequence[list[str]]) -> NDArray[np.float32]:
        """Of each sequence after its first two words, in formal or in colloquial text."""
        rows = [[*map(self._ngrams.id, words)] for words in sequences]
        trigrams = np.array([row[at : at + 3] for row in rows for at in range(len(row) - _SIDE)])
        scores, _ = self._ngrams.score(*np.ascontiguousarray(trigrams.T, np.int64))
        starts = list(accumulate((len(row) - _SIDE for row in rows[:-1]), initial=0))
        either: NDArray[np.float32] = np.logaddexp.reduce(np.add.reduceat(scores, starts), axis=1)
        return either


def _neighbours(text: str, span: Span) -> tuple[list[str], list[str]]:
    before = _TOKEN.findall(text, max(span.start - _REACH, 0), span.start)
    after = _TOKEN.findall(text, span.end, span.end + _REACH)
    return ([EDGE] * _SIDE + [*map(_term, before)])[-_SIDE:], [*map(_term, after), EDGE][:_SIDE]


def _term(token: str) -> str:
    if token[0].isalnum():
        return NUMBER if token[0].isdigit() else token
    return STOP if token in ".!?…" else COMMA if token in ",;:" else SYMBOL
