"""Signs that a single letter is meant as a letter."""

from collections.abc import Callable, Sequence
from string import ascii_lowercase

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.page import Page
from bytenorm.lexicon.ngrams import Ints
from bytenorm.text.syllables import is_syllable
from bytenorm.text.tokens import Token

_LABELS = frozenset("cỡ size sz số".split())  # the number after these is no price
_BETWEEN = frozenset(", ; / và hoặc hay".split())


def letters_where(
    test: Callable[[Sequence[Token], int], bool], page: Page, places: Ints
) -> NDArray[np.bool_]:
    """For each of the places, whether it holds a single letter that passes the test."""
    found = page.has("letter")[places]
    letters = places[found]
    numbers = page.sentence[letters]
    within = letters - page.firsts[numbers]
    found[found.nonzero()] = [
        test(page.sentences[number], at)
        for number, at in zip(numbers.tolist(), within.tolist(), strict=True)
    ]
    return found


def is_symbol(tokens: Sequence[Token], at: int) -> bool:
    """Whether a single letter is a label, a size or a price's thousands, or in a list or a word.

    In reviews, "k" after two digits or more is nearly always money; after one digit it isn't.
    """
    letter, before = tokens[at].key, tokens[at - 1]
    if at and letter != "k" and before.editable:
        labels = tokens[at].text.isupper() and not before.text.isupper()  # "combo A"
        if labels or (before.key in _LABELS and letter in "sml"):
            return True
    if letter == "k" and at and len(number := before.key) > 1 and number[-1].isdigit():
        return number[0].isdigit() and (at < 2 or tokens[at - 2].key not in _LABELS)
    return is_in_series(tokens, at)


def is_in_series(tokens: Sequence[Token], at: int) -> bool:
    return _is_listed(tokens, at) or _is_spelt_out(tokens, at)


def _is_listed(tokens: Sequence[Token], at: int) -> bool:
    """x, y và z"""
    for first in range(max(at - 4, at % 2), min(at, len(tokens) - 5) + 1, 2):
        keys = [token.key for token in tokens[first : first + 5]]
        if _BETWEEN.issuperset(keys[1::2]) and len(run := "".join(keys[::2])) == 3:
            if run in ascii_lowercase:
                return True
    return False


def _is_spelt_out(tokens: Sequence[Token], at: int) -> bool:
    """k h ô n g"""
    first, last = at, at + 1
    while first and len(tokens[first - 1].key) == 1 and tokens[first - 1].editable:
        first -= 1
    while last < len(tokens) and len(tokens[last].key) == 1 and tokens[last].editable:
        last += 1
    return last - first > 3 and is_syllable("".join(token.key for token in tokens[first:last]))
