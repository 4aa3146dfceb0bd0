"""Letters that are gone for good: lost to `?` or U+FFFD in a wrong code page, or starred out."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from bytenorm.text.markup import blanked, markup_spans, stands_for
from bytenorm.text.repair import LONGEST_SYLLABLE, MARKED_LETTERS, has_plain_case
from bytenorm.text.stops import LINE
from bytenorm.text.syllables import ONSETS, RHYMES, strip_diacritics

_GAPS = "?\ufffd"
_ASKS = frozenset("k kh".split())  # "không?" in teen code

_HINT = re.compile(r"[?\ufffd](?:[^\W\d_]|[.,]| [a-z])|\\u")
_WORD_WITH_GAPS = re.compile(r"(?:[^\W\d_]|[?\ufffd])+")
_NUMBERED_ESCAPE = re.compile(r"\\u[0-9A-Fa-f]{4}")
_STOP_OR_COMMA = re.compile(r"[.,](?![.,])")
_GOES_ON = re.compile(r" [a-z]")


def scrambled_lines(text: str) -> Iterator[tuple[int, int]]:
    r"""Where the lines are whose marked letters were lost, or are written as escapes.

    >>> list(scrambled_lines("s?n ph?m\nsao?ko đc"))
    [(0, 8)]
    """
    if not ("?" in text or "\ufffd" in text or "\\u" in text) or not _HINT.search(text):
        return
    prose = blanked(text, markup_spans(text))
    for line in LINE.finditer(prose):
        escaped = map(stands_for, _NUMBERED_ESCAPE.findall(text, *line.span()))
        if not MARKED_LETTERS.isdisjoint(escaped) or _has_lost_letters(line[0]):
            yield line.span()


def _has_lost_letters(line: str) -> bool:
    # Western Windows keeps "à" and "ô", and loses all the letters that Latin-1 lacks.
    marked = MARKED_LETTERS.intersection(line)
    is_western = bool(marked) and max(marked) <= "\xff"
    for match in _WORD_WITH_GAPS.finditer(line):
        word = match[0].rstrip(_GAPS)
        if not has_plain_case(word):  # "sao?Em" starts a sentence
            continue
        if "\ufffd" in word or _can_be_filled(word, "?"):
            return True
        # A question mark at a word's end is nearly always a question.
        if len(match[0]) == len(word) + 1 and word and word.lower() in ONSETS - _ASKS:
            if _STOP_OR_COMMA.match(line, match.end()):
                return True
            if is_western and _GOES_ON.match(line, match.end()):
                return True
    return False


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
    if gap not in word or len(word) > LONGEST_SYLLABLE:
        return False
    pieces = strip_diacritics(word.lower()).split(gap)
    pattern = "[aeiouyd]".join(map(re.escape, pieces))
    return re.search(f" {pattern} ", _bare_syllables()) is not None


@cache
def _bare_syllables() -> str:
    """Every onset with every rhyme, without marks and with a space on both sides."""
    return strip_diacritics("".join(f" {onset}{rhyme} " for onset in ONSETS for rhyme in RHYMES))
