"""Decide by a line's words whether it is in one of Vietnam's old encodings."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from bytenorm.text.repair import has_plain_case
from bytenorm.text.syllables import is_syllable, lacks_only_marks, place_tone

Change = tuple[int, int, str]
"""The start and the end of a span, and what it becomes."""

LONGEST_TEEN_CODE = 3
"""So few letters may be teen code, whatever they are."""
_FEWEST_WEAK_PROOFS, _FEWEST_WEAK_KINDS = 3, 2


class Vote(Enum):
    STRONG = auto()
    """It decodes to a syllable, and no language writes it as it stands: "C«ng", "to^i"."""
    WEAK = auto()
    """It decodes to a syllable, but may be a foreign word or a formula: "på", "a^n"."""
    NEUTRAL = auto()
    """It says nothing either way: "anh", "có", a name."""
    AGAINST = auto()
    """It is not Vietnamese, decoded or not: "père", "where"."""


class Word(NamedTuple):
    start: int
    end: int
    decoded: str
    vote: Vote
    signs: frozenset[str] = frozenset()
    """The characters that the encoding gives a meaning to."""

    @property
    def is_proof(self) -> bool:
        return self.vote in (Vote.STRONG, Vote.WEAK)


def is_written_syllable(word: str) -> bool:
    """A syllable, with its tone mark and its capitals where writers put them.

    >>> [is_written_syllable(word) for word in ("Hoà", "hòa", "taị", "nÕu")]
    [True, True, False, False]
    """
    placed = (place_tone(word), place_tone(word, "hoà"))
    return is_syllable(word.lower()) and has_plain_case(word) and word in placed


def plain_vote(word: str) -> Vote:
    """The vote of a word that decoding doesn't turn into a syllable."""
    if word[:1].isupper() or is_syllable(word) or lacks_only_marks(word):
        return Vote.NEUTRAL
    is_teen_code = word.isascii() and len(word) <= LONGEST_TEEN_CODE
    return Vote.NEUTRAL if is_teen_code or not any(map(str.isalpha, word)) else Vote.AGAINST


def support(words: Sequence[Word]) -> int:
    """How many words show that the line is in the encoding. Zero unless that is plain."""
    proofs = [word for word in words if word.is_proof]
    strong = sum(word.vote is Vote.STRONG for word in proofs)
    against = sum(word.vote is Vote.AGAINST for word in words)
    if strong:  # which counts twice
        is_plain = strong + len(proofs) > against
    else:  # Norwegian "må gå nå" has three proofs, but all of one kind
        kinds = {word.signs for word in proofs}
        is_plain = (
            len(kinds) >= _FEWEST_WEAK_KINDS and len(proofs) - 2 * against >= _FEWEST_WEAK_PROOFS
        )
    return len(proofs) if is_plain else 0


def changes(words: Sequence[Word], *, mixed: bool) -> list[Change]:
    """In a line that also has Vietnamese in Unicode, only the words that prove themselves."""
    if mixed and not any(word.vote is Vote.STRONG for word in words):
        return []
    return [(word.start, word.end, word.decoded) for word in words if not mixed or word.is_proof]
