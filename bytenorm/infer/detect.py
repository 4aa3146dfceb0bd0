"""Which tokens may need a change. Most stop here."""

import math

import numpy as np

from bytenorm.infer.candidates import Lexicon
from bytenorm.infer.page import Page
from bytenorm.infer.slips import SlipFinder
from bytenorm.infer.symbols import is_in_series, is_symbol, letters_where
from bytenorm.lexicon.ngrams import Ints
from bytenorm.model.contract import Contract, check_names
from bytenorm.model.graphs import Encoded

_DOUBTS = ("detection", "misfit", "ngrams")
_LETTER_VETOES = {"symbol": is_symbol, "series": is_in_series}
_VETOES = (*_LETTER_VETOES, "hyphen")  # the editor applies the last, which needs the text's spacing


class Detector:
    def __init__(self, contract: Contract, lexicon: Lexicon) -> None:
        check_names("kind of doubt", contract.doubts, _DOUBTS)
        check_names("veto", contract.vetoes, _VETOES)
        self._contract, self._slips = contract, SlipFinder(lexicon)

    def __call__(self, page: Page, encoded: Encoded) -> Ints:
        doubts, thresholds = self._contract.doubts, self._contract.thresholds
        words = page.has("word")
        bars = np.where(
            page.has("suspect"), _logit(thresholds.suspect_doubt), _logit(thresholds.doubt)
        )
        doubted = words & (encoded.detection > bars)
        if "misfit" in doubts:
            doubted |= words & (encoded.misfit > _logit(thresholds.misfit))
        if "ngrams" in doubts:
            doubted[self._slips(page, np.flatnonzero(words & ~doubted))] = True
        places = np.flatnonzero(doubted)
        for veto, test in _LETTER_VETOES.items():
            if veto in self._contract.vetoes:
                places = places[~letters_where(test, page, places)]
        return places


def _logit(chance: float) -> float:
    if not 0 < chance < 1:
        return math.inf if chance else -math.inf
    return math.log(chance / (1 - chance))
