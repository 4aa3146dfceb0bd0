"""Find a dictionary file's header, in whatever words its author chose, or find that it has none."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.fuzz import ratio

from bytenorm.errors import BytenormError
from bytenorm.io.headers import HEADER_WITHIN, column_name, find_columns
from bytenorm.io.tables import Row
from bytenorm.text.syllables import is_syllable, skeleton, strip_diacritics

NAMES = ("spelling", "standard")

# What people call the two columns, without diacritics.
_FOR_SPELLING = re.compile(
    r"(?:tu |chu |cach )?(?:viet tat|teen ?code|goc|long|sai|viet sai|viet|ban dau|tu|truoc)"
    r"|tieng long|sai chinh ta|(?:abbreviation|abbr|acronym|slang|short(?: form)?|typed|typo|word"
    r"|term|spelling|original|raw|source|input|from|key|before|wrong|nsw)s?"
)
_FOR_STANDARD = re.compile(
    r"(?:tu |chu |cach |dang |viet )?(?:(?:y |giai )?nghia|chuan(?: hoa)?|day du|dung|thay the|sau)"
    r"|giai thich|tieng viet|dung chinh ta|(?:standard(?: form)?|meaning|full(?: form)?|expansion"
    r"|normali[sz]ed|normal|norm|formal|replacement|correct(?:ion)?|target|output|to|value|after)s?"
)
_NUMBERED = re.compile(r"(col|column|cot|field) ?\d")
_LEAST_ALIKE = 50  # per cent, between a misspelling and its standard form


class Heading(NamedTuple):
    above: list[Row]
    names: list[str]
    """Of the columns, with `NAMES` for the two that every dictionary has."""
    body: list[Row]
    header: list[str] | None
    """Its cells as they were written, if there is one."""


def find_heading(name: str, rows: list[Row]) -> Heading:
    for number, row in enumerate(rows[:HEADER_WITHIN]):
        if places := find_columns(row.cells, NAMES, f"{name}, line {row.line}"):
            return _heading(rows, number, places)
    # Titles have one cell, and so the first row with more is the header or the first entry.
    at = next((at for at, row in enumerate(rows) if len(_filled(row.cells)) > 1), None)
    if at is not None:
        words = [strip_diacritics(column_name(cell.replace("_", " "))) for cell in rows[at].cells]
        typed, standard = (
            [place for place, word in enumerate(words) if pattern.fullmatch(word)]
            for pattern in (_FOR_SPELLING, _FOR_STANDARD)
        )
        if len(typed) == len(standard) == 1:
            return _heading(rows, at, [*typed, *standard])
        is_named = bool(typed or standard or _NUMBERED.fullmatch(words[0]))
        if _may_be_header(*_filled(rows[at].cells)[:2], is_named=is_named):
            raise BytenormError(
                f"{name}, line {rows[at].line}: can't tell whether "
                f"{', '.join(rows[at].cells)!r:.80} is a header or an entry; "
                "make the first row the two words spelling and standard",
                "header_unclear",
                rows=[rows[at].line],
            )
    above = [row for row in rows[: at or 0] if row.cells[0].startswith("#")]
    return Heading(above, list(NAMES), [row for row in rows if row not in above], None)


def _heading(rows: list[Row], at: int, places: Sequence[int]) -> Heading:
    names = list(rows[at].cells)
    for place, name in zip(places, NAMES, strict=True):
        names[place] = name
    return Heading(rows[:at], names, rows[at + 1 :], rows[at].cells)


def _may_be_header(first: str, second: str, *, is_named: bool) -> bool:
    """An entry's first cell is a short or misspelt form of its second, as a header's never is."""
    first, second = column_name(first), column_name(second)
    is_standard = not first.isascii() and all(map(is_syllable, first.split()))
    typed, standard = skeleton(first.replace(" ", "")), skeleton(second.replace(" ", ""))
    letters = iter(standard)
    is_short_form = all(letter in letters for letter in typed)
    if _NUMBERED.fullmatch(strip_diacritics(first)):
        return True
    is_alike = is_short_form or ratio(typed, standard) >= _LEAST_ALIKE
    return (is_named or (is_standard and " " in first)) and not is_alike


def _filled(cells: Sequence[str]) -> list[str]:
    return [cell for cell in cells if cell.strip()]
