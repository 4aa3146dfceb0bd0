"""Damaged characters: NFD, look-alikes, invisible letters, and marks cut off from their word."""

import unicodedata
from collections.abc import Iterator

import regex

from bytenorm.text.syllables import LETTERS, place_tone

LONGEST_SYLLABLE = len("nghiêng")
MARKED_LETTERS = frozenset(letter for letter in LETTERS + LETTERS.upper() if not letter.isascii())
INVISIBLE = "\u00ad\u200b\u200c\u200d\u2060\ufeff"
FANCY = "\uff21-\uff3a\uff41-\uff5a\U0001d400-\U0001d6a3"
DETACHED_TONE = r" [\u0300\u0301\u0303\u0309\u0323]"
DETACHED_END = r" (?i:ng|nh|ch|[cmnptiyoua])(?![\p{L}\p{N}\p{M}])"

_LOOK_ALIKES = str.maketrans(
    "ðÐƉǎǍаеосрухіАВЕКМНОРСТХοαιΑΒΕΗΙΚΜΝΟΡΤ",
    "đĐĐăĂaeocpyxiABEKMHOPCTXoaiABEHIKMNOPT",
    INVISIBLE,
)
_FANCY = regex.compile(f"[{FANCY}]")
_FOREIGN = regex.compile(r"[\p{Cyrillic}\p{Greek}\p{M}\d]+")
_MARKS = regex.compile(r"\p{M}{32,}")
_NOT_ASCII = regex.compile(r"(?s).?[^\x00-\x7f]+")


def nfc(text: str) -> str:
    # The standard library sorts a run of marks in quadratic time, so long runs arrive sorted.
    return unicodedata.normalize("NFC", _MARKS.sub(_sort_marks, text))


def _sort_marks(run: regex.Match[str]) -> str:
    keyed: list[tuple[int, int, int, str]] = []
    starters = 0
    for mark in "".join(unicodedata.normalize("NFD", mark) for mark in run[0]):
        order = unicodedata.combining(mark)
        starters += not order
        keyed.append((starters, order, len(keyed), mark))
    return "".join(mark for *_, mark in sorted(keyed))


def compositions(text: str) -> Iterator[tuple[int, int, str]]:
    """The smallest replacements that put `text` in NFC.

    >>> list(compositions("me\\u0323 ơi"))
    [(1, 3, 'ẹ')]
    """
    for run in _NOT_ASCII.finditer(text):
        if unicodedata.is_normalized("NFC", run[0]):
            continue
        start = run.start()
        for end in range(start + 1, run.end() + 1):
            following = text[end : min(end + 1, run.end())]
            if following and unicodedata.combining(unicodedata.normalize("NFD", following)[0]):
                continue
            composed = nfc(text[start:end])
            if following and nfc(composed[-1] + following) != composed[-1] + nfc(following):
                continue  # Hangul letters combine without being marks
            if composed != text[start:end]:
                yield start, end, composed
            start = end


def has_plain_case(word: str) -> bool:
    """Whether it is in lower case, in capitals, or has only a first capital."""
    return word.isupper() or word[1:] == word[1:].lower()


def repair_word(word: str) -> str:
    """The word in plain letters, with a misplaced tone mark moved.

    >>> repair_word("ðau"), repair_word("nứơc"), repair_word("hoà"), repair_word("сор")
    ('đau', 'nước', 'hoà', 'сор')
    """
    if word.isascii() or len(word) == 1 or _FOREIGN.fullmatch(word):
        return word
    word = _FANCY.sub(lambda letter: unicodedata.normalize("NFKC", letter[0]), word)
    word = nfc(word.translate(_LOOK_ALIKES))
    return word if word == place_tone(word, "hoà") else place_tone(word)
