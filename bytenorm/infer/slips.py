"""Real words in the wrong place, such as "học bỗng", which the n-grams notice best."""

from array import array
from functools import lru_cache

import numpy as np

from bytenorm.infer.candidates import Lexicon
from bytenorm.infer.page import Page
from bytenorm.lexicon.ngrams import Ints

_RIVALS = 4
_AWKWARD = -7.0  # a word that follows or is followed with a lower log probability gets a look
_LEAST_GAIN = -2.5


class SlipFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._rivals = lru_cache(1 << 14)(self._find_rivals)

    def __call__(self, page: Page, places: Ints) -> Ints:
        """Those of the places where a word that is easily confused with the token fits better."""
        pair = self._lexicon.ngrams.score_pair
        spots = np.arange(len(page.tokens)) + page.sentence  # with an edge, 0, after each sentence
        stream = np.zeros(spots[-1] + 3, np.int64)  # the last stands before the first, too
        stream[spots] = page.ids
        fits, spots = pair(stream[np.arange(-1, len(stream) - 1)], stream), spots[places]
        awkward = np.minimum(fits[spots], fits[spots + 1]) < _AWKWARD
        if not awkward.any():
            return places[:0]
        places, spots = places[awkward], spots[awkward]
        rows = b"".join([self._rivals(page.tokens[at].key) for at in places.tolist()])
        ids, chances = np.frombuffer(rows, np.float32).reshape(-1, 2).T
        ids, spots = ids.astype(np.int64), spots.repeat(_RIVALS)
        sides = pair(np.append(stream[spots - 1], ids), np.append(ids, stream[spots + 1]))
        gains = sides.reshape(2, -1).sum(axis=0) + chances
        gains -= fits[spots] + fits[spots + 1]
        found: Ints = places[gains.reshape(-1, _RIVALS).max(axis=1) > _LEAST_GAIN]
        return found

    def _find_rivals(self, spelling: str) -> bytes:
        rivals = [*self._lexicon.confusions(spelling), *[(0, -100.0)] * _RIVALS][:_RIVALS]
        return array("f", [value for rival in rivals for value in rival]).tobytes()
