"""Word-segmented text, as PhoBERT takes it: "nhân_viên phục_vụ" is two words of two syllables."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby

import regex

from bytenorm.text.edits import Edit
from bytenorm.text.repair import nfc

_WORD = regex.compile(
    r"""(?<![^\s("“'‘])"""  # not the end of a #tag, an @mention or a path
    r"\p{L}[\p{L}\p{M}]*+(?:_\p{L}[\p{L}\p{M}]*+)++"
    r"""(?=[,.!?;:…)"”'’]*+(?!\S))"""  # nor the start of an address or a file's name
)
# Words of one syllable that abbreviations often hold: "kb" is "không biết" (don't know), two words.
_ALONE = frozenset(
    """không chưa chẳng đừng mọi các những mấy rất quá lắm cũng đã đang sẽ rồi được bị gì đâu này
    đó kia vậy nhé nha ạ ơi à là của và với mà thì cho tôi tao mày tớ""".split()
)
_COMPOUNDS = frozenset(
    {"không khí", "không gian", "hàng không", "quá trình", "quá khứ", "chuẩn bị", "thiết bị"}
    | {"chúng tôi", "chúng mày", "vì vậy", "cho nên", "cho phép", "của cải", "đối với", "nhưng mà"}
)


def unjoined(text: str) -> str:
    """With a space for each underscore inside a word, so that offsets stay the same.

    >>> unjoined("nv phục_vụ, xem #mon_ngon")
    'nv phục vụ, xem #mon_ngon'
    """
    return _WORD.sub(lambda word: word[0].replace("_", " "), text) if "_" in text else text


def rejoined(text: str, edits: Iterable[Edit]) -> list[Edit]:
    """Edits to `unjoined(text)` as edits to `text`, which write segmented words."""
    made = []
    for edit in edits:
        original = text[edit.start : edit.end]
        if edit.kind != "tidy":
            in_word = "_" in text[max(edit.start - 1, 0) : edit.end + 1] and " " not in original
            join = _one_word if in_word else segment
            others = tuple((join(other), chance) for other, chance in edit.alternatives)
            edit = replace(edit, replacement=join(edit.replacement), alternatives=others)
        if edit.replacement != original:
            made.append(replace(edit, original=original))
    return made


def segment(phrase: str) -> str:
    """Join the syllables of a replacement, which is a word or a short phrase.

    >>> [segment(each) for each in ("nhân viên", "không bao giờ", "khoa học công nghệ")]
    ['nhân_viên', 'không bao_giờ', 'khoa_học công_nghệ']
    """
    if " " not in phrase or nfc(phrase).lower() in _COMPOUNDS:
        return _one_word(phrase)
    words = []
    for alone, group in groupby(phrase.split(" "), _stands_alone):
        syllables = list(group)
        # Most longer phrases are made of words of two syllables, and any of three comes last.
        while not alone and len(syllables) > 3:
            words.append("_".join(syllables[:2]))
            del syllables[:2]
        words += syllables if alone else ["_".join(syllables)]
    return " ".join(words)


def _stands_alone(syllable: str) -> bool:
    return syllable.lower() in _ALONE or not syllable.isalpha()


def _one_word(phrase: str) -> str:
    return phrase.replace(" ", "_")
