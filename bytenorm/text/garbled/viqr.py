"""VIQR (RFC 1456): marks typed as ASCII after their letters, as in "Vie^.t Nam"."""

import re
import unicodedata
from collections.abc import Iterator

from bytenorm.text.garbled.votes import (
    Change,
    Vote,
    Word,
    changes,
    is_written_syllable,
    plain_vote,
    support,
)
from bytenorm.text.repair import MARKED_LETTERS, nfc
from bytenorm.text.syllables import is_syllable, parse

_SIGNS = "'`?~.^(+"
_MARKS = "\u0301\u0300\u0309\u0303\u0323\u0302\u0306\u031b"
_TO_MARKS, _TO_SIGNS = str.maketrans(_SIGNS, _MARKS), str.maketrans(_MARKS, _SIGNS)

HINT = re.compile(r"[\^+('`](?<=[aeiouyAEIOUY.].)")

_VOWEL = r"(?:a[\^(]|[eo]\^|[ou]\+|[aeiouy])"
_TONE_FIRST = r"[aeo]\.\^|a\.\("  # in Unicode's order, as some converters write it
_WORD = re.compile(rf"(?:{_TONE_FIRST}|{_VOWEL}['`?~.]?|[^\W\d_])+", re.IGNORECASE)
_UNMISTAKABLE = re.compile(
    "|".join(
        [
            r"[\^+(]['`?~.]|\.\^|u\+o\+",  # two marks
            # An onset, and then a sign that no sentence has there.
            r"[b-df-hj-np-tv-x].{0,6}(?:[\^+`]|'\w)",
        ]
    ),
    re.IGNORECASE,
)
_NOT_PUNCTUATION = re.compile(r"[\^+(`']|~\w|^dd", re.IGNORECASE)
_READS_AS_IT_IS = re.compile(r"[Ii]'m|[A-Z]\.[A-Z]")  # English, and initials
_ESCAPE = re.compile(r"(?<=[aeiouyAEIOUY\^+('`?~.])\\(?=[.?])")
_GOES_ON = re.compile(r" [a-z]|[,;:!?)]|\.(?!\.)|\.\.\.")

# A dot or a question mark at a word's end may be a tone or may end the sentence. Counted in edited
# text, it is the tone in the first of these even before a capital, and never in the second.
_TONE_WINS = frozenset(
    """bỉ bị bỏ bộ chỉ chị chở chợ chủ cả cổ cử dạ dị dụ dự giả huệ hạ hả hệ họ hổ hộ khoẻ khả khổ
    kể kỉ kỷ lạ lệ lộ mẹ mộ mở nghệ nghỉ nghị ngọ ngộ ngụ ngủ ngự nhẹ nhỉ nhị nhỏ nổ nợ phổ phụ phủ
    quả quỷ rể rổ rủ sẻ sở sợ sử sự thẻ thể thị thọ thỏ thổ thở thụ thủ thử trả trẻ trị trọ trợ trụ
    thuỵ tệ tỏ tổ tử tự tỷ uỷ vả vẻ vị vợ vụ để đệ đỏ đổ độ đủ ạ ở""".split()
)
_STOP_WINS = frozenset("chạ chọ cở dọ nghẹ nhạ nhự rạ xẹ đỉ đị".split())


def encode(text: str) -> str:
    """
    >>> encode("Đất Việt")
    "DDa^'t Vie^.t"
    """
    return "".join(_encoded(letter) if letter in MARKED_LETTERS else letter for letter in text)


def _encoded(letter: str) -> str:
    typed = unicodedata.normalize("NFD", letter).translate(_TO_SIGNS)
    if "." in typed:  # Unicode puts the dot below before the other mark, and VIQR after it
        return typed.replace(".", "") + "."
    return typed.replace("đ", "dd").replace("Đ", "DD")


def decode(line: str) -> list[Change]:
    """The line's words in Unicode, if it is plainly VIQR.

    >>> [word for _, _, word in decode("To^i ddi ho.c.")], decode("a^n + b^n")
    (['Tôi', 'đi', 'học'], [])
    """
    escapes = [(*escape.span(), "") for escape in _ESCAPE.finditer(line)]
    words = list(_words(line, has_escapes=bool(escapes)))
    if not support(words):
        return []
    if not MARKED_LETTERS.isdisjoint(line):
        return changes(words, mixed=True)
    return sorted(changes(words, mixed=False) + escapes)


def is_one_word(typed: str) -> bool:
    """Whether it would be a syllable if its line were VIQR.

    >>> is_one_word("ba.n"), is_one_word("ko.t")
    (True, False)
    """
    return _WORD.fullmatch(typed) is not None and is_written_syllable(_decoded(typed))


def _words(line: str, *, has_escapes: bool) -> Iterator[Word]:
    for match in _WORD.finditer(line):
        start, typed = match.start(), match[0]
        if typed[-1] in _SIGNS and not _ends_in_mark(match, has_escapes=has_escapes):
            typed = typed[:-1]
        decoded = _decoded(typed)
        if _is_vietnamese(typed, decoded):
            yield Word(start, start + len(typed), decoded, _vote(typed, decoded), _signs(typed))
        else:
            yield Word(start, start + len(typed), typed, plain_vote(typed))


def _ends_in_mark(word: re.Match[str], *, has_escapes: bool) -> bool:
    """Whether the sign that ends a word is its mark, and not punctuation after it."""
    line, sign, decoded = word.string, word[0][-1], _decoded(word[0])
    if sign in "^+":
        return True
    if not is_written_syllable(decoded) and is_syllable(_decoded(word[0][:-1]).lower()):
        return False
    if sign == "'":
        is_quoted = line.endswith(" '", 0, word.start()) or (word.start() == 1 and line[0] == "'")
        return not is_quoted or line.startswith("'", word.end())
    if sign not in ".?" or has_escapes:
        return True
    is_initial = len(word[0]) == len("A.") and word[0].isupper()
    closes_the_line = word.end() == len(line) and line[0].isupper()
    if is_initial or closes_the_line or decoded.lower() in _STOP_WINS:
        return False
    return decoded.lower() in _TONE_WINS or _GOES_ON.match(line, word.end()) is not None


def _decoded(typed: str) -> str:
    word = re.sub("^dd", "đ", re.sub("D[Dd]", "Đ", typed))
    return nfc(word.translate(_TO_MARKS))


def _is_vietnamese(typed: str, decoded: str) -> bool:
    """A syllable, a name ("Đắk", "Rôma"), or a short form ("đc", "HĐND")."""
    if _READS_AS_IT_IS.fullmatch(typed):
        return False
    if typed.isalpha():
        return parse(decoded.lower()) is not None or not re.search("[aeiouy]", typed)
    if is_written_syllable(decoded):
        return True
    if "(" in typed:  # or else "ra(xem" would be a word
        return parse(decoded.lower()) is not None
    return "^" in typed or _UNMISTAKABLE.search(typed) is not None


def _vote(typed: str, decoded: str) -> Vote:
    if not is_written_syllable(decoded) or not _NOT_PUNCTUATION.search(typed):
        return plain_vote(decoded)
    return Vote.STRONG if _UNMISTAKABLE.search(typed) else Vote.WEAK


def _signs(typed: str) -> frozenset[str]:
    return frozenset(typed).intersection(_SIGNS)
