"""Misspellings by people who mean to spell right: one onset, vowel, coda or tone for its rival."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import permutations

from rapidfuzz.distance import OSA

from bytenorm.noise.characters import Table
from bytenorm.noise.rates import rounded, swaps
from bytenorm.noise.words import swap_choices
from bytenorm.text.examples import Example
from bytenorm.text.syllables import (
    ONSETS,
    RHYMES,
    TONE_MARKS,
    VOWELS,
    is_syllable,
    parse,
    strip_diacritics,
)

# What some region pronounces alike, or what spelling writes in two ways.
_ALIKE = {
    "onset": ["ch tr", "d gi r v", "l n", "s x", "ng ngh", "g gh", "c k", "d đ"],
    "vowel": ["ai ay", "ao au", "i iê", "iu iêu ưu", "ui uôi", "ưu ươu"],
    "coda": ["n ng", "n nh", "c t", "ch t"],
    "tone": ["hỏi ngã"],
}
_CODAS = {rhyme.lstrip(VOWELS) for rhyme in RHYMES}
_NUCLEI = {rhyme.removesuffix(rhyme.lstrip(VOWELS)) for rhyme in RHYMES}
_VALUES = {"onset": ONSETS, "vowel": _NUCLEI, "coda": _CODAS, "tone": TONE_MARKS}
_MOST_VOTES = 2  # so that one piece of teen code doesn't speak for every word like it
_MOST_CHANGED = 0.3  # a sentence with more changes than this was not meant to be spelt right
_NO_WORD = 0.3  # a slip that makes no syllable is more often noticed and put right


def slip_kind(part: str, standard: str, typed: str) -> str | None:
    """None if the two are not rivals.

    >>> slip_kind("onset", "s", "x"), slip_kind("vowel", "ă", "â"), slip_kind("onset", "b", "ngh")
    ('onset by sound', 'vowel by mark', None)
    """
    if {standard, typed} == {"i", "y"}:  # both are accepted
        return None
    if any({standard, typed} <= set(group.split()) for group in _ALIKE[part]):
        return f"{part} by sound"
    if part == "tone":
        return "tone lost" if typed == "ngang" else "tone added" if standard == "ngang" else "tone"
    if strip_diacritics(standard) == strip_diacritics(typed):
        return f"{part} by mark"
    if OSA.distance(standard, typed) > 1:
        return None
    if len(typed) == len(standard):
        return f"{part} with another letter"
    return f"{part} with a letter {'more' if len(typed) > len(standard) else 'less'}"


def is_by_ear(part: str, standard: str, typed: str) -> bool:
    """Whether it is a mistake of spelling or of marks, and not of the fingers."""
    return "letter" not in (slip_kind(part, standard, typed) or "letter")


def _rivals() -> Iterator[tuple[tuple[str, str, str], str]]:
    for part, values in _VALUES.items():
        for standard, typed in permutations(sorted(values), 2):
            if kind := slip_kind(part, standard, typed):
                yield (part, standard, typed), kind


def estimate_slips(examples: Iterable[Example]) -> dict[str, Table]:
    """The rate of every slip. One that was seldom seen takes the rate of its kind."""
    changes: Counter[tuple[str, str]] = Counter()
    chances: Counter[tuple[str, str]] = Counter()
    for example in examples:
        labelled = example.labelled()
        changed = [(typed, standard) for typed, standard in labelled if typed != standard]
        if len(changed) <= _MOST_CHANGED * len(labelled):
            changes.update(changed)
            for syllable in filter(None, (parse(standard) for _, standard in labelled)):
                chances.update((part, getattr(syllable, part)) for part in _VALUES)
    seen: Counter[tuple[str, str, str]] = Counter()
    for (typed, standard), count in changes.items():
        mine, theirs = parse(typed), parse(standard)
        if mine and theirs and len(swapped := swaps(theirs, mine)) == 1:
            seen[swapped[0]] += min(count, _MOST_VOTES)

    rivals = dict(_rivals())
    kind_seen: Counter[str] = Counter()
    kind_chances: Counter[str] = Counter()
    for (part, standard, typed), kind in rivals.items():
        kind_seen[kind] += seen[part, standard, typed]
        kind_chances[kind] += chances[part, standard]
    slips: dict[str, Table] = {part: {} for part in _VALUES}
    for (part, standard, typed), kind in rivals.items():
        chances_for_one = (kind_chances[kind] + 1) / (kind_seen[kind] + 1)
        rate = (seen[part, standard, typed] + 1) / (chances[part, standard] + chances_for_one + 1)
        slips[part].setdefault(standard, {})[typed] = rounded(rate)
    return slips


def slip_choices(word: str, slips: Mapping[str, Table]) -> dict[str, float]:
    """How a syllable may be misspelt, with the rate of each way."""
    choices = swap_choices(word, slips) if is_syllable(word) else {}
    return {
        typed: rate if is_syllable(typed) else rate * _NO_WORD
        for typed, rate in choices.items()
        if typed != word
    }
