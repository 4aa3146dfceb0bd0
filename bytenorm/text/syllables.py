"""Vietnamese syllables: onset, rhyme (vowel and coda) and tone. All input is NFC."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

ToneStyle = Literal["hòa", "hoà"]

VOWELS = "aăâeêioôơuưy"
TONE_MARKS = {
    "ngang": "",
    "huyền": "\u0300",
    "sắc": "\u0301",
    "hỏi": "\u0309",
    "ngã": "\u0303",
    "nặng": "\u0323",
}
ONSETS = frozenset(
    ["", *"b c ch d đ g gh gi h k kh l m n ng ngh nh p ph qu r s t th tr v x".split()]
)
RHYMES = frozenset(
    """a ac ach ai am an ang anh ao ap at au ay ăc ăm ăn ăng ăp ăt âc âm ân âng âp ât âu ây
    e ec em en eng eo ep et ê êch êm ên êng ênh êp êt êu i ia ich iêc iêm iên iêng iêp iêt iêu
    im in inh ip it iu o oa oac oach oai oam oan oang oanh oao oap oat oay oăc oăm oăn oăng oăt
    oc oe oen oeo oet oi om on ong ooc oong op ot ô ôc ôi ôm ôn ông ôp ôt ơ ơi ơm ơn ơp ơt
    u ua uân uâng uât uây uc uê uêch uênh ui um un ung uôc uôi uôm uôn uông uôt uơ up ut uy uya
    uych uyên uyêt uyn uynh uyp uyt uyu ư ưa ưc ưi ưm ưn ưng ươc ươi ươm ươn ương ươp ươt ươu ưt
    ưu y yêm yên yêng yêt yêu ynh yt""".split()
)

_TONED = {
    (vowel, tone): unicodedata.normalize("NFC", vowel + mark)
    for vowel in VOWELS
    for tone, mark in TONE_MARKS.items()
}
_TONE_OF = {letter: tone for (_, tone), letter in _TONED.items() if tone != "ngang"}
LETTERS = "".join(_TONED.values()) + "bcdđfghjklmnpqrstvwxz"


def _in_both_cases(table: dict[str, str]) -> dict[int, str]:
    return {ord(case(a)): case(b) for a, b in table.items() for case in (str.lower, str.upper)}


_NO_TONE = _in_both_cases({letter: vowel for (vowel, _), letter in _TONED.items()})
_NO_DIACRITICS = _in_both_cases(
    {letter: unicodedata.normalize("NFD", letter)[0] for letter in LETTERS} | {"đ": "d"}
)
_BARE_RHYMES = frozenset(rhyme.translate(_NO_DIACRITICS) for rhyme in RHYMES)
_PARTS = re.compile(f"((?:qu|gi)(?=[{VOWELS}])|[^{VOWELS}]*)([{VOWELS}]+)([^{VOWELS}]*)")
OWN_LETTERS = "".join(x for x in LETTERS if not x.isascii() and x not in "áàãéèíìóòõúùý")
"""The letters that Vietnamese doesn't share with Spanish, Portuguese or Italian."""
_LOAN = re.compile(f"(?=.*[{OWN_LETTERS}])[{LETTERS}]{{2,7}}")
_RUN = re.compile(r"(\D)\1+")


class Syllable(NamedTuple):
    onset: str
    vowel: str
    coda: str
    tone: str

    @property
    def rhyme(self) -> str:
        return self.vowel + self.coda

    def spell(self, style: ToneStyle = "hòa") -> str:
        """
        >>> Syllable("h", "oa", "", "huyền").spell("hoà")
        'hoà'
        """
        vowel = self.vowel
        if marked := [i for i, letter in enumerate(vowel) if letter in "ăâêôơư"]:
            at = marked[-1]
        elif self.coda or (style == "hoà" and vowel in ("oa", "oe", "uy")):
            at = len(vowel) - 1
        else:
            at = max(len(vowel) - 2, 0)
        return self.onset + vowel[:at] + _TONED[vowel[at], self.tone] + vowel[at + 1 :] + self.coda


def strip_tones(text: str) -> str:
    """
    >>> strip_tones("Được")
    'Đươc'
    """
    return text.translate(_NO_TONE)


def strip_diacritics(text: str) -> str:
    """
    >>> strip_diacritics("Được 😂")
    'Duoc 😂'
    """
    return text.translate(_NO_DIACRITICS)


def unstretch(word: str) -> str:
    """
    >>> unstretch("luônnn")
    'luôn'
    """
    return _RUN.sub(lambda run: run[1], word)


@lru_cache(maxsize=1 << 16)
def skeleton(word: str) -> str:
    """What is left without diacritics, stretching and spaces.

    >>> skeleton("quáaaa"), skeleton("cảm ơn")
    ('qua', 'camon')
    """
    return unstretch(strip_diacritics(word).replace(" ", ""))


@lru_cache(maxsize=1 << 16)
def adds_diacritics(typed: str, standard: str) -> bool:
    """Whether `standard` is `typed` with its marks kept and perhaps more.

    >>> adds_diacritics("đuoc", "được"), adds_diacritics("bỗng", "bổng")
    (True, False)
    """
    if strip_diacritics(typed) != strip_diacritics(standard):
        return False
    if _tones(typed) and _tones(typed) != _tones(standard):
        return False
    pairs = zip(strip_tones(typed), strip_tones(standard), strict=True)
    return all(mine == theirs or mine.isascii() for mine, theirs in pairs)


def _tones(word: str) -> list[str]:
    return [_TONE_OF[letter] for letter in word if letter in _TONE_OF]


@lru_cache(maxsize=1 << 16)
def parse(word: str) -> Syllable | None:
    """The parts of a lower-case word with one run of vowels, standard or not.

    >>> parse("bík")
    Syllable(onset='b', vowel='i', coda='k', tone='sắc')
    """
    parts, tones = _PARTS.fullmatch(strip_tones(word)), _tones(word)
    if not parts or len(tones) > 1 or not word.isalpha():
        return None
    return Syllable(parts[1], parts[2], parts[3], tones[0] if tones else "ngang")


@lru_cache(maxsize=1 << 16)
def is_syllable(word: str) -> bool:
    """Whether Vietnamese spelling allows this lower-case word, wherever its tone mark sits.

    >>> is_syllable("khuỷu"), is_syllable("bik"), is_syllable("duoc")
    (True, False, False)
    """
    parts = parse(word)
    if not parts or parts.onset not in ONSETS or parts.rhyme not in RHYMES:
        return False
    if parts.coda in ("c", "ch", "p", "t") and parts.tone not in ("sắc", "nặng"):
        return False
    if parts.rhyme[0] == "y" and parts.rhyme != "y" and parts.onset not in ("", "qu"):
        return False
    front = parts.vowel[0] in "eêiy"
    if parts.onset in ("k", "gh", "ngh"):
        return front
    if parts.onset in ("c", "g", "ng"):
        return not front or parts.onset + parts.vowel == "gi"  # "gì" shares its i
    return True


def is_loan(word: str) -> bool:
    """Whether it is no syllable, yet is written in Vietnamese letters, as highland names are.

    >>> is_loan("krông"), is_loan("josé"), is_loan("không")
    (True, False, False)
    """
    return _LOAN.fullmatch(word) is not None and not is_syllable(word)


def lacks_only_marks(word: str) -> bool:
    """Whether it could be a syllable that has lost its diacritics.

    >>> lacks_only_marks("chet"), lacks_only_marks("usa")
    (True, False)
    """
    parts = parse(word)
    return parts is not None and parts.onset in ONSETS and parts.rhyme in _BARE_RHYMES


@lru_cache(maxsize=1 << 16)
def place_tone(word: str, style: ToneStyle = "hòa") -> str:
    """Put a syllable's tone mark where `style` wants it. Other words come back as they are.

    >>> place_tone("Thuỷ"), place_tone("nứơc"), place_tone("García")
    ('Thủy', 'nước', 'García')
    """
    lower = word.lower()
    if word.isascii() or not is_syllable(lower) or not (parts := parse(lower)):
        return word
    letters = zip(word, parts.spell(style), strict=True)
    return "".join(new.upper() if old.isupper() else new for old, new in letters)
