"""TCVN3 (ABC) and VNI-Windows: encodings whose fonts drew Vietnamese over Latin-1's characters."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from bytenorm.text.case import capitalize
from bytenorm.text.garbled.votes import (
    Change,
    Vote,
    Word,
    changes,
    is_written_syllable,
    plain_vote,
    support,
)
from bytenorm.text.repair import LONGEST_SYLLABLE, MARKED_LETTERS, has_plain_case, nfc
from bytenorm.text.syllables import ONSETS, TONE_MARKS, is_syllable, parse, strip_tones

_SUSPECTS = [
    "[¡-®µ-¹»-¾ÄÅÆÇËÎÏÐÑÖ×ØÛÜÞßäåæçëîïñö÷øûüþ]",  # no Vietnamese letter
    "[a-z][ÈÉÊÌÒÓÔÕÝ]",  # TCVN3's capitals inside a word
    "[aeoôAEOÔ][âùõãÂÙÕÃ]|[aeAE][áàéèÁÀÉÈ]",  # VNI's marks after a vowel
    "[uU][oO][áàÁÀ]",  # those after "o" only here, since "hoà" is also Unicode
]
# A search is fastest when it starts with one class.
HINT = re.compile("[¡-þ](?:" + "|".join(f"(?<={suspect})" for suspect in _SUSPECTS) + ")")
_UNICODE_ONLY = frozenset(letter for letter in MARKED_LETTERS if letter > "\xff")
_HYPHEN_FOR_U = "|".join(  # as TCVN3's "ư" comes out of a PDF
    [
        # After an onset, as in "nh-ng", but not after a list's "b".
        r"(?!^.- )[b-df-hj-np-tv-xB-DF-HJ-NP-TV-X®§]{1,3}-(?![A-Z\d])",
        r"-(?=[¬êëìíî])",  # "-íc"
    ]
)
_NEAR = 40
"""How many characters on each side show the case that a word is written in."""


@dataclass(frozen=True)
class Font:
    codes: Mapping[str, str]
    """How each Vietnamese letter is written."""
    unmistakable: str
    """A pattern that is found in no word of a European language."""
    variants: Mapping[str, str]
    """Other ways in which letters turn up."""
    has_toned_capitals: bool = True

    def encode(self, text: str) -> str:
        """
        >>> TCVN3.encode("Công ty cổ phần"), VNI.encode("Tiếng Việt")
        ('C«ng ty cæ phÇn', 'Tieáng Vieät')
        """
        return "".join(
            self.codes.get(letter) or self.codes.get(letter.lower(), letter) for letter in text
        )

    def words(self, line: str) -> Iterator[Word]:
        for match in self._word.finditer(line):
            typed = match[0]
            decoded = self._code.sub(lambda code: self._letters[code[0]], typed)
            if not self.has_toned_capitals:
                decoded = _recased(decoded, match)
            vote = self._vote(typed, decoded)
            signs = frozenset(sign for sign in typed if not sign.isascii())
            written = decoded if self._is_vietnamese(typed, decoded.lower()) else typed
            yield Word(*match.span(), written, vote, signs)

    def _vote(self, typed: str, decoded: str) -> Vote:
        if typed.isascii() or not is_written_syllable(decoded):
            return plain_vote(typed)
        if is_syllable(typed.lower()) and has_plain_case(typed):
            return Vote.NEUTRAL
        return Vote.STRONG if re.search(self.unmistakable, typed) else Vote.WEAK

    def _is_vietnamese(self, typed: str, word: str) -> bool:
        """Whether to decode a word in a line of this encoding. "Müller" and "café" stay."""
        if is_syllable(word):
            return True
        if "-" in typed:
            return False
        cuts = range(1, min(len(word), LONGEST_SYLLABLE + 1))
        parts = parse(word)
        return (
            re.search(self.unmistakable, typed) is not None
            or (parts is not None and parts.onset in ONSETS)  # "Đắk"
            or ("đ" in word and word.replace("đ", "d").isascii())  # "đc", "HĐND"
            or any(is_syllable(word[:at]) and is_syllable(word[at:]) for at in cuts)  # "ôtô"
        )

    @cached_property
    def _letters(self) -> dict[str, str]:
        return {code: letter for letter, code in self.codes.items()} | dict(self.variants)

    @cached_property
    def _code(self) -> re.Pattern[str]:
        return re.compile("|".join(map(re.escape, sorted(self._letters, key=len, reverse=True))))

    @cached_property
    def _word(self) -> re.Pattern[str]:
        signs = re.escape("".join(sorted(set("".join(self._letters)) - {"-"})))
        letter = rf"(?:[^\W\d_]|[{signs}])"
        start = f"(?:{_HYPHEN_FOR_U}|{letter})" if "-" in self._letters else letter
        return re.compile(f"{start}{letter}*")


def _recased(decoded: str, word: re.Match[str]) -> str:
    """TCVN3 has no toned capitals. Writers switched to a font that drew every letter as one."""
    line, start = word.string, word.start()
    near = line[max(start - _NEAR, 0) : word.end() + _NEAR]
    if _is_in_capitals(word[0]) or _is_in_capitals(near):
        return decoded.upper()
    opens = start == 0 or line.endswith((". ", "? ", "! "), 0, start)
    is_toned = strip_tones(decoded[0]) != decoded[0]
    is_prose = line.endswith((".", "?", "!")) or re.search("[A-Z§]", near)
    return capitalize(decoded) if opens and is_toned and is_prose else decoded


def _is_in_capitals(typed: str) -> bool:
    return re.search("[a-z¨-®]", typed) is None and len(re.findall("[A-Z¡-§]", typed)) > 1


def _vni_codes() -> dict[str, str]:
    """Most letters are a base and a mark, and the mark depends on the base's own."""
    marks = {"": ["", *"øùûõï"], "\u0302": [*"âàáåãä"], "\u0306": [*"êèéúüë"]}
    bases = {"ơ": "ô", "ư": "ö"}
    codes = {}
    for vowel in "aăâeêoôơuưy":
        parts = bases.get(vowel) or unicodedata.normalize("NFD", vowel)
        base, own = parts[0], parts[1:]
        for tone, mark in zip(TONE_MARKS.values(), marks[own], strict=True):
            codes[nfc(vowel + tone)] = base + mark
    codes |= dict(zip("đìíỉĩịỵ", "ñìíæóòî", strict=True))
    codes = {letter: code for letter, code in codes.items() if not letter.isascii()}
    return codes | {letter.upper(): code.upper() for letter, code in codes.items()}


TCVN3 = Font(
    dict(
        zip(
            "ĂÂÊÔƠƯĐăâêôơưđàảãáạằẳẵắặầẩẫấậèẻẽéẹềểễếệìỉĩíịòỏõóọồổỗốộờởỡớợùủũúụừửữứựỳỷỹýỵ",
            "¡¢£¤¥¦§¨©ª«¬\xad®µ¶·¸¹»¼½¾ÆÇÈÉÊËÌÎÏÐÑÒÓÔÕÖ×ØÜÝÞßáâãäåæçèéêëìíîïñòóôõö÷øùúûüýþ",
            strict=True,
        )
    ),
    unmistakable="|".join(
        [
            r"\w[¢-¬µ¶¸¹»-¾]\w|[b-df-hj-np-tv-x][µ¶¸]|[a-z]{2}[ª«¬·]$",  # a symbol inside a word
            r"^[®§][\w¨-¬¶-¸»]|^[¶¸¹¨ª¬][a-z]|\xad[¬êëìíî]",  # "đ", a vowel or "ươ" as symbols
            r"[a-z][Æ-ÖØ-Þ]|^[A-Z][Æ-ÖØ-Þ][a-z]",  # a capital inside a word
        ]
    ),
    variants={"-": "ư", "\u2212": "ư", "\u03bc": "à"},
    has_toned_capitals=False,
)
VNI = Font(
    _vni_codes(),
    unmistakable="|".join(
        [
            r"(?i:\w[aeouy][øùûõ]|[ôö][øùûõï]|öô)",  # a tone mark after its vowel
            r"(?i:\w[aeo][âåä]|a[êèéúüë]\w)",  # a circumflex or a breve after it
            r"(?:[iyu]|^[a-z]+)[aeo][àáã]",  # those with a tone, but not in a name such as Seán
            r"^[ñÑ]\w\w",
        ]
    ),
    variants={code.title(): letter.upper() for letter, code in _vni_codes().items()},
)


def decode(line: str) -> list[Change]:
    """The line's words in Unicode, if it is plainly in one of the two encodings.

    >>> [word for _, _, word in decode("nghØ häc")], decode("Où est Noël ?")
    (['nghỉ', 'học'], [])
    """
    suspects = " ".join(filter(HINT.search, line.split(" ")))
    fonts = [font for font in (TCVN3, VNI) if any(word.is_proof for word in font.words(suspects))]
    words = max((list(font.words(line)) for font in fonts), key=support, default=[])
    return changes(words, mixed=not _UNICODE_ONLY.isdisjoint(line)) if support(words) else []
