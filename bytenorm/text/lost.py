"""Letters that are gone for good: lost to `?` or U+FFFD in a wrong code page, or starred out."""

import re
from functools import cache, lru_cache

from bytenorm.text.syllables import ONSETS, RHYMES, strip_diacritics

_GAPS = "?\ufffd"
_LONGEST_SYLLABLE = 7
_MOST_GAPS_FOR_A_LETTER = 3  # one for each of its bytes in UTF-8

_HINT = re.compile(r"[?\ufffd](?:[^\W\d_]|[.,])")
_WORD_WITH_GAPS = re.compile(r"(?:[^\W\d_]|[?\ufffd])+")
_LOST_AT_THE_END = re.compile(r"(?P<onset>\w{1,3})[?\ufffd][.,](?![.,])")
_ASKS = frozenset("k kh".split())  # "không?" in teen code


def may_have_lost_letters(text: str) -> bool:
    """A quick test, which most texts fail."""
    return ("?" in text or "\ufffd" in text) and _HINT.search(text) is not None


def shows_lost_letter(text: str, start: int) -> bool:
    """Whether a word starts here that has plainly lost a letter.

    >>> [shows_lost_letter(text, 0) for text in ("s?n", "th?.", "sao?ko", "k?")]
    [True, True, False, False]
    """
    if start and _WORD_WITH_GAPS.match(text, start - 1, start):
        return False
    # A question mark that ends a word is a question, unless a stop or a comma follows.
    if ending := _LOST_AT_THE_END.match(text, start):
        if ending["onset"].lower() in ONSETS - _ASKS:
            return True
    found = _WORD_WITH_GAPS.match(text, start, start + _LONGEST_SYLLABLE * _MOST_GAPS_FOR_A_LETTER)
    word = found[0].rstrip(_GAPS) if found else ""
    if word[1:] not in (word[1:].lower(), word[1:].upper()):  # "sao?Em" starts a sentence
        return False
    return "\ufffd" in word or _can_be_filled(word, "?")


def touches_gap(text: str, start: int, end: int) -> bool:
    return any(gap in text[max(start - 1, 0) : end + 1] for gap in _GAPS)


def hides_letters(word: str) -> bool:
    """Whether its stars may stand for letters, and not only part them.

    >>> hides_letters("h*àn"), hides_letters("c*h*ế*t")
    (True, False)
    """
    return _can_be_filled(word, "*")


@lru_cache(maxsize=1 << 12)
def _can_be_filled(word: str, gap: str) -> bool:
    """Whether a vowel or a đ in each gap could make it a syllable."""
    if gap not in word or len(word) > _LONGEST_SYLLABLE:
        return False
    pieces = strip_diacritics(word.lower()).split(gap)
    pattern = "[aeiouyd]".join(map(re.escape, pieces))
    return re.search(f" {pattern} ", _bare_syllables()) is not None


@cache
def _bare_syllables() -> str:
    """Every onset with every rhyme, without marks and with a space on both sides."""
    return strip_diacritics("".join(f" {onset}{rhyme} " for onset in ONSETS for rhyme in RHYMES))
