"""Find what abbreviations mean in unlabelled text, from the company that they keep.

"pv" follows "thái độ" (attitude) as "phục vụ" (service) does and "phỏng vấn" (interview) doesn't.
An abbreviation's neighbours are fitted as a mixture of its possible senses' neighbours.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, LCSseq

from bytenorm.lexicon.dictionary import Dictionary, Senses
from bytenorm.lexicon.phrases import abbreviations, could_shorten
from bytenorm.lexicon.terms import CLASSES, NUMBER
from bytenorm.text.syllables import is_syllable, skeleton
from bytenorm.training.corpus import Corpus
from bytenorm.training.counts import Counts, set_phrases

_LEAST_COUNT = 8
_MOST_SENSES = 12
_SMOOTHING = 30.0
_LEAST_SHARE = 0.05
_LEAST_FIT = 0.55
_FEWEST_LESSONS = 20  # a rare sense of an abbreviation is taught as if it were seen this much more
_UNSEEN_RATE = 0.15


class _Neighbours:
    def __init__(self, corpus: Corpus) -> None:
        self.ids = corpus.ids
        self.numbers = {word: number for number, word in enumerate(corpus.words)}
        counts = np.bincount(corpus.ids, minlength=len(corpus.words))
        self.prior = counts / counts.sum()
        self._order = np.argsort(corpus.ids, kind="stable")
        self._edges = np.concatenate([[0], np.cumsum(counts)])
        self.around = lru_cache(1 << 12)(self._around)
        self.own_ratio = cache(self._own_ratio)

    def _own_ratio(self, sense: str) -> float:
        """How well half of a sense's contexts predict the other half."""
        around = self.around(sense)
        return float(self.log_ratio(around[:, ::2], around[:, 1::2]).mean())

    def _around(self, phrase: str) -> NDArray[np.int32]:
        """The words before and after each occurrence, as two rows."""
        words = [self.numbers.get(word, 0) for word in phrase.split(" ")]
        places = self._order[self._edges[words[0]] : self._edges[words[0] + 1]]
        for offset, word in enumerate(words):
            places = places[(self.ids[places + offset] == word) & (word > 0)]
        return np.stack([self.ids[places - 1], self.ids[places + len(words)]])

    def log_ratio(
        self, contexts: NDArray[np.int32], sense: NDArray[np.int32]
    ) -> NDArray[np.float64]:
        """How much likelier each context is around a sense than anywhere."""
        total = np.zeros(contexts.shape[1])
        for mine, theirs in zip(contexts, sense, strict=True):
            counts = np.bincount(theirs, minlength=len(self.prior))[mine]
            weight = _SMOOTHING + 0.1 * len(theirs)
            total += np.log((counts / self.prior[mine] + weight) / (len(theirs) + weight))
        return total


def mine_senses(
    corpus: Corpus,
    dictionary: Dictionary,
    suspects: Sequence[str],
    suggested: Mapping[str, Sequence[str]],
) -> tuple[Senses, dict[str, dict[str, float]]]:
    """Each suspect's senses with their counts, and the rate at which each sense is so spelt."""
    neighbours, counts = _Neighbours(corpus), corpus.counts()
    text = Counts().add(corpus)
    phrases = set_phrases(text, 2, 2 * _LEAST_COUNT, 0.05)
    phrases |= set_phrases(text, 3, 6 * _LEAST_COUNT, 0.05)
    shortened = defaultdict(list)
    for phrase in sorted(phrases, key=phrases.__getitem__, reverse=True):
        for short in abbreviations(phrase):
            shortened[short].append(phrase)

    common = sorted(filter(is_syllable, counts), key=counts.__getitem__, reverse=True)
    syllables = {word: skeleton(word) for word in common[:2500]}

    mined: Senses = {}
    rates: dict[str, dict[str, float]] = defaultdict(dict)
    for spelling in suspects:
        if counts.get(spelling, 0) < _LEAST_COUNT:
            continue
        contexts = neighbours.around(spelling)
        contexts = contexts[:, contexts[0] != CLASSES.index(NUMBER)]  # there it is a unit
        vouched = [*dictionary.labelled.get(spelling, ())]
        vouched += [sense for sense in suggested.get(spelling, ()) if _resembles(spelling, sense)]
        guessed = []
        if len(spelling) > 1 and spelling.isalpha() and not is_syllable(spelling):
            guessed = _without_misspellings(
                [p for p in shortened.get(skeleton(spelling), ()) if could_shorten(spelling, p)],
                phrases,
            )
            near = process.extract(
                skeleton(spelling),
                syllables,
                scorer=OSA.distance,
                score_cutoff=1,
                limit=_MOST_SENSES,
            )
            guessed[_MOST_SENSES:] = [
                word for _, _, word in near if len(spelling) > 2 and not vouched
            ]
        guessed = [sense for sense in guessed if _is_plausible(spelling, sense, dictionary)]
        options = dict.fromkeys([*vouched, *guessed])
        around = {s: neighbours.around(s) for s in options if all(map(is_syllable, s.split(" ")))}
        senses = [s for s in around if s != spelling and around[s].shape[1] >= _LEAST_COUNT]
        if not senses or contexts.shape[1] < _LEAST_COUNT:
            continue
        ratios = np.stack([neighbours.log_ratio(contexts, around[sense]) for sense in senses])
        for sense, ratio, share in zip(senses, ratios, _posteriors(ratios), strict=True):
            found = share.sum()
            taught = found + _FEWEST_LESSONS * (" " in sense)
            rate = taught / (taught + around[sense].shape[1])
            if " " in sense and sense in dictionary.labelled.get(spelling, ()):
                rates[sense][spelling] = min(rate, _UNSEEN_RATE)  # even if no comment means it
            if share.mean() < _LEAST_SHARE or found < _LEAST_COUNT / 2:
                continue
            # A true sense explains these contexts nearly as well as it explains its own.
            own = neighbours.own_ratio(sense)
            fit = (share @ ratio) / found / max(own, 0.3)
            alike = " " in sense or skeleton(sense) == skeleton(spelling)
            main = fit >= _LEAST_FIT and share.mean() >= (0.2 if alike else 0.6)
            # "bảo hành" (warranty) is few of all "bh", but its company is unmistakable.
            minor = " " in sense and found >= 3 * _LEAST_COUNT and fit >= 0.85 and own >= 2
            if sense in vouched or main or minor:
                mined.setdefault(spelling, {})[sense] = round(found)
                rates[sense][spelling] = rate
    return mined, dict(rates)


def _without_misspellings(options: Sequence[str], counts: Mapping[str, int]) -> list[str]:
    """Less "sản phầm" beside "sản phẩm", whose company it shares. The commonest come first."""
    kept: list[str] = []
    for phrase in options[: 4 * _MOST_SENSES]:
        if not any(
            counts[other] >= 5 * counts[phrase]
            and OSA.distance(skeleton(phrase), skeleton(other)) <= 1
            for other in kept
        ):
            kept.append(phrase)
    return kept


def _is_plausible(spelling: str, sense: str, dictionary: Dictionary) -> bool:
    """A sense is standard itself, and "kiem" is one word, not "k" glued to the end of another."""
    words = sense.split(" ")
    swallows = len(words) > 1 and skeleton(spelling) in map(skeleton, words)
    return not swallows and all(dictionary.changed_share(word) < 0.8 for word in words)


def _resembles(spelling: str, sense: str) -> bool:
    """Whether it could be a way to write the sense, and not a translation of it."""
    shared = LCSseq.similarity(skeleton(spelling), skeleton(sense))
    return 2 * shared >= len(skeleton(spelling))


def _posteriors(log_ratios: NDArray[np.float64]) -> NDArray[np.float64]:
    """Expectation maximization, with one more component for "none of these"."""
    ratios = np.exp(np.vstack([log_ratios, np.zeros(log_ratios.shape[1])]))
    weights = np.full((len(ratios), 1), 1 / len(ratios))
    for _ in range(30):
        posteriors = weights * ratios
        posteriors /= posteriors.sum(axis=0)
        weights = posteriors.mean(axis=1, keepdims=True)
    return np.asarray(posteriors[:-1])
