"""The hard promises: replacements that are never made, however a source votes."""

import re
from collections.abc import Callable

from bytenorm.text.keyboard import compose
from bytenorm.text.syllables import adds_diacritics, is_syllable, parse, skeleton

OBSCENE = frozenset("buồi cặc cứt đéo đĩ địt đụ lồn".split())
OBSCENITY_CONFIDENCE = 0.9
"""To write an obscenity that wasn't meant is worse than to miss one."""
POLITE = frozenset("ạ dạ thưa vâng".split())
_RUDE = frozenset("mày tao".split())  # "you" and "I", between close friends or enemies

_REGIONAL = frozenset("chừ mần mô ni nỏ nớ răng ri rứa tê".split())  # "ni" is the Centre's "này"
_NUMBER = re.compile(r"\d+")
_I_OR_Y = frozenset("h k l m qu s t".split())


def is_obscene(standard: str) -> bool:
    return not OBSCENE.isdisjoint(standard.split(" "))


def is_rude(spelling: str, standard: str) -> bool:
    """Whether it writes a pronoun that has no place in polite talk, and that was not spelt out.

    >>> is_rude("m", "mày"), is_rude("m", "mình"), is_rude("may", "mày")
    (True, False, False)
    """
    return not _RUDE.isdisjoint(standard.split(" ")) and skeleton(spelling) != skeleton(standard)


def is_variant(spelling: str, standard: str, is_common: Callable[[str], bool]) -> bool:
    """Whether the spelling is right too: one of two accepted ones, or a regional word.

    >>> pairs = ("lí", "lý"), ("lí", "lấy"), ("rứa", "thế"), ("tai", "tay")
    >>> [is_variant(*pair, is_common=bool) for pair in pairs]
    [True, True, True, False]
    """
    if spelling in _REGIONAL:
        return not adds_diacritics(spelling, standard)
    mine = parse(spelling)
    if not mine or mine.rhyme not in ("i", "y") or mine.onset not in _I_OR_Y:
        return False
    twin = mine._replace(vowel="y" if mine.vowel == "i" else "i").spell()
    # Without a mark it may be any of several words that have lost theirs.
    return standard == twin or (not spelling.isascii() and is_common(twin) and is_common(spelling))


def changes_a_number(spelling: str, standard: str) -> bool:
    """A number may be spelt out or read as a letter, but not invented, altered or cut off.

    >>> [changes_a_number("5ng", s) for s in ("5 người", "6 người", "người")]
    [False, True, True]
    """
    mine, theirs = _NUMBER.findall(spelling), _NUMBER.findall(standard)
    if theirs or not mine:
        return mine != theirs
    if compose(spelling) == standard:  # the digits are keys of the VNI input method
        return False
    return len(mine[0]) > 1 or (spelling[0].isdigit() and " " not in standard)


def drops_a_word(spelling: str, standard: str) -> bool:
    """Whether the spelling is that word glued to more, which would be lost.

    >>> [drops_a_word(spelling, "ngon") for spelling in ("ngonlắm", "ngonnn", "ngonngon")]
    [True, False, False]
    """
    if spelling.count(".") > len(standard):  # "a.a.a" is no stretched "a"
        return True
    rest = spelling.removeprefix(standard)
    if rest == spelling:
        rest = spelling.removesuffix(standard)
    if (
        rest in (spelling, standard)
        or not is_syllable(rest)
        or skeleton(spelling) == skeleton(standard)
    ):
        return False
    return len(rest) > 2 or not rest.isascii()
