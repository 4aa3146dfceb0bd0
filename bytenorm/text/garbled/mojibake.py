"""UTF-8 that was read in a one-byte code page: "khÃ´ng" for "không"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import product
from operator import add

from bytenorm.text.garbled.votes import Change, is_written_syllable
from bytenorm.text.repair import nfc

# Western and Vietnamese Windows, Excel on a Mac, and the Windows console. Python's name for each,
# and ftfy's, whose version also takes the bytes that Windows leaves undefined.
_CODE_PAGES = {
    "cp1252": "sloppy-windows-1252",
    "cp1258": "sloppy-windows-1258",
    "mac_roman": "macroman",
    "cp437": "cp437",
}
_LONGEST_WORD = 400


def _shown(code_page: str, first: int, last: int) -> str:
    """A range of bytes as the code page shows them, escaped for a character class."""
    return re.escape(bytes(range(first, last + 1)).decode(code_page, "ignore"))


def _hint() -> re.Pattern[str]:
    """A character's first byte in UTF-8, and those that must follow it, in any one code page."""
    any_following, sequences = "", []
    for code_page in _CODE_PAGES:
        following = _shown(code_page, 0x80, 0xBF) + r"\x80-\x9f"  # as Latin-1 shows those
        of_two, of_more = _shown(code_page, 0xC2, 0xDF), _shown(code_page, 0xE0, 0xF4)
        sequences.append(f"(?<=[{of_two}][{following}])")
        sequences.append(f"(?<=[{of_more}][{following}])[{following}]")
        any_following += following
    # A search is fastest when it starts with one class.
    return re.compile(rf"[{any_following}](?<=[^\x00-\x7f].)(?:{'|'.join(sequences)})")


HINT = _hint()

# The last byte of "à", "Ạ" and "Ơ" shows as a no-break space, which often became a plain one.
_LOST_SPACE = re.compile(r"(?:(?<=Ã)|(?<=Æ)|(?<=á[º»])) (?= |(?i:[iouym]|n[gh]?)\b|[.,;:!?)]|$)")
_FINAL_A_GRAVE = re.compile(r"(?<=[A-Za-z]Ã)$")
# Windows leaves five bytes undefined, and many programs drop them. "ề", "Đ" and ” end in one.
_UNDEFINED_BYTES = "\x81\x8d\x8f\x90\x9d"
_LOST_BYTE = re.compile(r"(?:(?<=á»)|(?<=Ä))(?:\ufffd|\?(?=[a-z])|(?=[\x00-\x7fÃÆá]|$))")
_CLOSING_QUOTE = re.compile(r"â€(?:\ufffd|(?=[\x00-\x7f]|$))")
_MOST_LOST_BYTES = 2
_WORD = re.compile(rf"(?:[^ \t\0]|{_LOST_SPACE.pattern})+")
_BEFORE_PUNCTUATION = re.compile(r"\W*(?P<letters>[^\W\d_²³¹¼½¾]+)[…“”‘’–—«»•™®\xa0!-/:-?]*")


def decode(line: str) -> Iterator[Change]:
    """The garbled words of a line, if one of them is garbled beyond doubt.

    >>> list(decode("nhÃ  hÃ ng Ä‘áº¹p"))
    [(0, 4, 'nhà'), (5, 10, 'hàng'), (11, 17, 'đẹp')]
    """
    words = [
        word
        for word in _WORD.finditer(line)
        if not word[0].isascii() and len(word[0]) <= _LONGEST_WORD
    ]
    doubted = (word[0] for word in words if HINT.search(word[0]) and not _looks_right(word[0]))
    if not any(map(_is_garbled, doubted)):
        return
    for word in words:
        fixed = _fixed(word[0])
        if not _looks_right(word[0]) or _looks_right(fixed):
            yield *word.span(), fixed


def _looks_right(word: str) -> bool:
    """Whether it is a syllable with punctuation. "ĐÃ…" is one, though "Ã…" is also "Å"."""
    match = _BEFORE_PUNCTUATION.fullmatch(word.replace(" ", "\xa0"))
    return match is not None and is_written_syllable(match["letters"])


def _is_garbled(word: str) -> bool:
    from ftfy.badness import is_bad

    fixed = _fixed(word)
    return fixed != word and (is_bad(word) or _looks_right(fixed))


@lru_cache(maxsize=1 << 14)
def _fixed(word: str) -> str:
    """The word as it was written, or unchanged if that can't be known."""
    import ftfy

    config = ftfy.TextFixerConfig(replace_lossy_sequences=False, fix_c1_controls=False)
    spaced = _FINAL_A_GRAVE.sub("\xa0", word.replace(" ", "\xa0"))
    spaced = _CLOSING_QUOTE.sub("â€\x9d", spaced)
    if undone := _undone(spaced):
        return nfc(ftfy.fix_encoding(undone, config))  # it may have been garbled twice
    if _LOST_BYTE.search(word):
        return _with_lost_bytes(spaced) or word
    return nfc(ftfy.fix_encoding(word, config))  # only a part of it is garbled


def _undone(word: str) -> str | None:
    """In a line that is known to be garbled, this takes words too short for ftfy to be sure of."""
    import ftfy

    for code_page in ("latin-1", *_CODE_PAGES.values()):
        with suppress(UnicodeError):
            return ftfy.apply_plan(word, [("encode", code_page), ("decode", "utf-8")])
    return None


def _with_lost_bytes(word: str) -> str | None:
    """The word, if only one choice of its lost bytes makes a syllable."""
    pieces = _LOST_BYTE.split(word)
    if len(pieces) > _MOST_LOST_BYTES + 1:
        return None
    fillings = product(_UNDEFINED_BYTES, repeat=len(pieces) - 1)
    guesses = ("".join(map(add, pieces, [*filling, ""])) for filling in fillings)
    found = [undone for guess in guesses if (undone := _undone(guess)) and _looks_right(undone)]
    return found[0] if len(found) == 1 else None
