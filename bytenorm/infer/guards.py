"""Replacements that are never offered, however a source votes."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from bytenorm.text.syllables import adds_diacritics, is_syllable, parse, skeleton
from bytenorm.text.tokens import Token

OBSCENE = frozenset("buồi cặc cứt đéo đĩ địt đụ lồn".split())

_REGIONAL = frozenset("chừ mần mô ni nỏ nớ răng ri rứa tê".split())  # "ni" is the Centre's "này"
_NUMBER = re.compile(r"\d+")
_I_OR_Y = frozenset("h k l m qu s t".split())
_LABELS = frozenset("cỡ size sz số".split())  # the number after these is no price
_BETWEEN = frozenset(", ; / và hoặc hay".split())


def is_obscene(standard: str) -> bool:
    return not OBSCENE.isdisjoint(standard.split(" "))


def is_variant(spelling: str, standard: str) -> bool:
    """Whether the spelling is right too: one of two accepted ones, or a regional word.

    >>> is_variant("lí", "lý"), is_variant("rứa", "thế"), is_variant("tai", "tay")
    (True, True, False)
    """
    if spelling in _REGIONAL:
        return not adds_diacritics(spelling, standard)
    mine, theirs = parse(spelling), parse(standard)
    if not mine or not theirs or {mine.rhyme, theirs.rhyme} != {"i", "y"}:
        return False
    return mine.onset == theirs.onset in _I_OR_Y and mine.tone == theirs.tone


def changes_a_number(spelling: str, standard: str) -> bool:
    """A number may be spelt out or read as a letter, but not invented, altered or cut off.

    >>> [changes_a_number("5ng", s) for s in ("5 người", "6 người", "người")]
    [False, True, True]
    """
    mine, theirs = _NUMBER.findall(spelling), _NUMBER.findall(standard)
    if theirs or not mine:
        return mine != theirs
    return len(mine[0]) > 1 or (spelling[0].isdigit() and " " not in standard)


def drops_a_word(spelling: str, standard: str) -> bool:
    """Whether the spelling is that word glued to more, which would be lost.

    >>> drops_a_word("ngonlắm", "ngon"), drops_a_word("quáaa", "quá")
    (True, False)
    """
    if spelling.count(".") > len(standard):  # "a.a.a" is no stretched "a"
        return True
    rest = spelling.removeprefix(standard)
    if rest == spelling:
        rest = spelling.removesuffix(standard)
    if rest == spelling or not is_syllable(rest) or skeleton(spelling) == skeleton(standard):
        return False
    return len(rest) > 2 or not rest.isascii()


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
