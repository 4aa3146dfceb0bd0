"""How Vietnamese is typed: the Telex and VNI input methods, and which keys are neighbours."""

from functools import lru_cache
from typing import NamedTuple

from bytenorm.text.syllables import TONE_MARKS, VOWELS, is_syllable, parse, strip_diacritics


class _Method(NamedTuple):
    tones: dict[str, str]
    """The key of each tone."""
    letters: dict[str, str]
    """The key that gives each letter its mark."""


_METHODS = {
    "telex": _Method(
        dict(zip(TONE_MARKS, ["", *"fsrxj"], strict=True)),
        dict(zip("âêôăơưđ", "aeowwwd", strict=True)),
    ),
    "vni": _Method(
        dict(zip(TONE_MARKS, ["", *"21345"], strict=True)),
        dict(zip("âêôăơưđ", "6668779", strict=True)),
    ),
}
_LONGEST_TYPED = 12
LOOK_ALIKE_DIGITS = {"e": "3", "o": "0", "i": "1", "a": "4"}
_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOURS = {
    key: "".join(
        other
        for y2, row2 in enumerate(_ROWS)
        for x2, other in enumerate(row2)
        if other != key and abs(y2 - y) <= 1 and abs(x2 + y2 / 2 - x - y / 2) <= 1
    )
    for y, row in enumerate(_ROWS)
    for x, key in enumerate(row)
}


def keystrokes(word: str, method: str, *, letters: bool) -> tuple[str, str]:
    """A syllable with the keys that follow each letter left in it, and its tone's key.

    Without `letters`, only the tone was missed.

    >>> keystrokes("đẹp", "telex", letters=False), keystrokes("được", "vni", letters=True)
    (('đep', 'j'), ('d9uo7c', '5'))
    """
    parts = parse(word)
    if not parts:
        return word, ""
    keys = _METHODS[method]
    typed = parts.onset + parts.rhyme
    if letters:  # one key gives "ươ" both its horns
        typed = "".join(
            strip_diacritics(letter) + keys.letters.get(letter, "")
            for letter in typed.replace("ươ", "uơ")
        )
    return typed, keys.tones[parts.tone]


def late_keys(word: str, method: str) -> tuple[str, list[str]]:
    """A syllable's plain letters, and the keys of all its marks, which may be typed after them.

    >>> late_keys("được", "vni")
    ('duoc', ['9', '7', '5'])
    """
    parts, keys = parse(word), _METHODS[method]
    if not parts:
        return word, []
    marks = [keys.letters.get(letter, "") for letter in parts.onset + parts.rhyme]
    return strip_diacritics(word), list(
        filter(None, dict.fromkeys([*marks, keys.tones[parts.tone]]))
    )


@lru_cache(maxsize=1 << 14)
def compose(typed: str) -> str | None:
    """The syllable that an input method would have made of these keys, in any order, if any.

    >>> [compose(keys) for keys in ("timf", "dduowcj", "to6i1", "awns", "nguoi27", "shop")]
    ['tìm', 'được', 'tối', 'ắn', 'người', None]
    """
    if len(typed) <= _LONGEST_TYPED:
        for method in _METHODS.values():
            if word := _press(typed, method):
                return word
    return None


def _press(typed: str, method: _Method) -> str | None:
    tones = {key: tone for tone, key in method.tones.items()}
    word, tone = "", None
    for key in typed:
        if key in tones and any(letter in VOWELS for letter in strip_diacritics(word)):
            if tone:
                return None
            tone = tones[key]
        else:
            word = _marked(word, key, method) or word + key
    parts = parse(word.replace("uơ", "ươ") if not word.endswith("uơ") else word)
    if not parts or len(word) == len(typed):
        return None
    word = parts._replace(tone=tone or parts.tone).spell()
    return word if is_syllable(word) else None


def _marked(word: str, key: str, method: _Method) -> str | None:
    """The word with the mark that this key adds, if any of its letters can take it."""
    marked = {strip_diacritics(letter): letter for letter, k in method.letters.items() if k == key}
    onset = 2 if word.startswith("qu") else 0  # that "u" takes no horn
    for pair, horned in (("uo", "uơ"), ("ua", "ưa"), ("uu", "ưu")) if "u" in marked else ():
        if pair in word[onset:]:
            return word.replace(pair, horned)
    for at in reversed(range(onset, len(word))):
        if word[at] in marked:
            return word[:at] + marked[word[at]] + word[at + 1 :]
    return None
