"""Learned character edits run backwards: spelling rules for any language."""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property, lru_cache
from heapq import nlargest

from bytenorm.lexicon.ngrams import Ngrams
from bytenorm.noise.characters import bounded, differences
from bytenorm.noise.rates import Rates
from bytenorm.text.case import capitalize
from bytenorm.text.syllables import strip_diacritics

_UNKNOWN_EDIT = -9.0
_BEAMS = ((6, -12.0), (3, -7.5), (0, -7.0))  # for each edit in turn: paths kept, least score
_MOST = 5
_MARK, _RUN = re.compile("[\u0300-\u036f]"), re.compile(r"(.)\1+")
_LONG_RUN = re.compile(r"(.)\1{2,}")


class CharacterRules:
    def __init__(self, rates: Rates, ngrams: Ngrams, *, cased: bool) -> None:
        self._rates, self._ids, self._cased = rates.characters, ngrams.ids, cased
        self._prior: list[float] = ngrams.frequency.tolist()
        self._undo: dict[str, list[tuple[float, str]]] = {}
        for standard, spellings in rates.characters.items():
            for typed, rate in spellings.items():
                self._undo.setdefault(typed, []).append((math.log(rate), standard))
        for edits in self._undo.values():
            edits.sort(reverse=True)
        self._longest = max(map(len, self._undo), default=0)
        self._words = lru_cache(1 << 14)(self._find_words)

    @cached_property
    def _by_skeleton(self) -> dict[str, list[str]]:
        words: dict[str, list[str]] = {}
        for word, bare in zip(self._ids, _bare("\n".join(self._ids)).split("\n"), strict=True):
            words.setdefault(bare, []).append(word)
        return words

    def accented(self, spelling: str) -> list[str]:
        return self._by_skeleton.get(_bare(spelling), [])[:_MOST]

    def propose(self, spelling: str) -> dict[str, float]:
        """Words that the spelling may stand for, with their probabilities out of context."""
        shares = self._words(lower := spelling.lower())
        if not self._cased:
            return shares
        likeliest = dict.fromkeys([lower, *list(shares)[:2]])
        return (
            {lower: 0.0} | shares | {capitalize(word): shares.get(word, 0.0) for word in likeliest}
        )

    def likelihood(self, spelling: str, word: str) -> float:
        """log P(spelling | word), roughly, and whatever their case."""
        total = 0.0
        for standard, typed in differences(word.lower(), spelling.lower()):
            rate = self._rates.get(standard, {}).get(typed)
            total += math.log(rate) if rate else _UNKNOWN_EDIT - len(standard + typed) / 2
        return max(total, 3 * _UNKNOWN_EDIT)

    def _find_words(self, spelling: str) -> dict[str, float]:
        ids, prior = self._ids, self._prior
        seeds = (spelling, _LONG_RUN.sub(r"\1", spelling), _LONG_RUN.sub(r"\1\1", spelling))
        beam = dict.fromkeys(map(bounded, seeds), 0.0)
        made = beam | {bounded(word): -2.0 for word in self.accented(spelling)}
        for width, least in _BEAMS:
            undone = {
                edit: score + more
                for text, score in beam.items()
                for edit, more in self._undone(text, least - score)
            }
            made = undone | made
            beam = {text: undone[text] for text in nlargest(width, undone, key=undone.__getitem__)}
        rough = {w: score + prior[ids[w]] for t, score in made.items() if (w := t[1:-1]) in ids}
        for cut in range(1, len(spelling)):
            if (first := spelling[:cut]) in ids and (second := spelling[cut:]) in ids:
                rough[f"{first} {second}"] = prior[ids[first]] + prior[ids[second]]
        scores = {
            text: self.likelihood(spelling, text) + sum(prior[ids[w]] for w in text.split(" "))
            for text in nlargest(2 * _MOST, rough, key=rough.__getitem__)
        }
        best = nlargest(_MOST, scores, key=lambda text: (scores[text], text))
        weights = {text: math.exp(scores[text] - scores[best[0]]) for text in best}
        total = sum(weights.values())
        return {text: weight / total for text, weight in weights.items()}

    def _undone(self, text: str, least: float) -> Iterator[tuple[str, float]]:
        for start in range(len(text)):
            for end in range(start + 1, min(start + self._longest, len(text)) + 1):
                for more, standard in self._undo.get(text[start:end], ()):
                    if more < least:
                        break
                    yield text[:start] + standard + text[end:], more


def _bare(text: str) -> str:
    return _RUN.sub(r"\1", _MARK.sub("", strip_diacritics(unicodedata.normalize("NFD", text))))
