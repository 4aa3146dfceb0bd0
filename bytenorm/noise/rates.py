"""How often people make each kind of change, estimated from labelled pairs."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from rapidfuzz.distance import OSA

from bytenorm.errors import BytenormError
from bytenorm.io.saving import write_text
from bytenorm.noise.characters import Table, estimate_characters
from bytenorm.text.edits import kind_of
from bytenorm.text.examples import Example
from bytenorm.text.profile import Profile
from bytenorm.text.syllables import Syllable, is_syllable, parse, skeleton, strip_tones, unstretch

KINDS = ("swap", "stretch", "diacritics", "tone", "keyboard", "typing", "join", "initial", "split")
PARTS = ("onset", "vowel", "coda", "rhyme", "tone")
_LEAST_COUNT = 2  # a spelling seen once informs the rates of its kind, but is not copied
_MOST_VOTES = 4  # so that "iu" for "yêu" doesn't speak for every word with that rhyme


@dataclass(frozen=True)
class Rates:
    kinds: dict[str, float]
    """The chance that a word suffers each kind of noise."""
    words: Table
    """Teen code: for a standard word or phrase, the chance of each spelling."""
    parts: dict[str, Table]
    """For each part of a syllable, the chance that a standard value is typed as another."""
    characters: Table = field(default_factory=dict)
    """In place of all those, for other languages: the chance that letters are typed as others."""
    cases: dict[str, float] = field(default_factory=dict)
    slips: dict[str, Table] = field(default_factory=dict)
    """Like `parts`, for the mistakes of people who mean to spell right."""

    def with_words(self, words: Mapping[str, Mapping[str, float]]) -> "Rates":
        """These rates with more teen code. Where both know a spelling, the higher rate holds."""
        merged = {standard: dict(spellings) for standard, spellings in self.words.items()}
        for standard, spellings in words.items():
            known = merged.setdefault(standard, {})
            for spelling, rate in spellings.items():
                known[spelling] = max(rounded(rate), known.get(spelling, 0.0))
        return replace(self, words=merged)

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False, indent=1)

    def save(self, path: Path) -> None:
        write_text(path, self.to_json() + "\n")

    @classmethod
    def load(cls, path: Path) -> "Rates":
        try:
            rates = cls(**json.loads(path.read_bytes()))
            tables = [rates.words, rates.characters, *(rates.parts[part] for part in PARTS)]
            tables += rates.slips.values()
            values = [rate for table in tables for row in table.values() for rate in row.values()]
            if all(rate > 0 for rate in values) and all(rates.kinds[kind] >= 0 for kind in KINDS):
                return rates
        except (ValueError, TypeError, KeyError, AttributeError):
            pass
        raise BytenormError(
            f"{path} holds no noise rates; `bytenorm noise --estimate` shows their form"
        )


def swaps(standard: Syllable, typed: Syllable) -> list[tuple[str, str, str]]:
    """(part, standard value, typed value) for each part that differs.

    >>> swaps(parse("biết"), parse("pít"))
    [('onset', 'b', 'p'), ('vowel', 'iê', 'i')]
    """
    parts = [
        p for p in ("onset", "vowel", "coda", "tone") if getattr(standard, p) != getattr(typed, p)
    ]
    if "vowel" in parts and "coda" in parts:
        parts = [part for part in parts if part not in ("vowel", "coda")] + ["rhyme"]
    return [(part, getattr(standard, part), getattr(typed, part)) for part in parts]


def estimate_rates(examples: Iterable[Example], profile: Profile | None = None) -> Rates:
    if profile and not profile.is_vietnamese:
        pairs = {pair for example in examples for pair in example.labelled()}
        parts: dict[str, Table] = {part: {} for part in PARTS}
        return Rates(dict.fromkeys(KINDS, 0.0), {}, parts, *estimate_characters(pairs))
    return _vietnamese_rates(examples)


def _vietnamese_rates(examples: Iterable[Example]) -> Rates:
    changes: Counter[tuple[str, str]] = Counter()
    occurrences: Counter[str] = Counter()
    for example in examples:
        labelled = example.labelled()
        changes.update(pair for pair in labelled if pair[0] != pair[1])
        words = " ".join(target for _, target in labelled).split()
        for length in range(1, 5):
            occurrences.update(
                " ".join(words[i : i + length]) for i in range(len(words) - length + 1)
            )

    words_table: Table = defaultdict(dict)
    kinds: Counter[str] = Counter()
    swapped: Counter[tuple[str, str, str]] = Counter()
    for (typed, standard), count in changes.most_common():
        kind = _noise_kind(typed, standard)
        if count >= _LEAST_COUNT and standard and kind not in ("stretch", "diacritics", "tone"):
            words_table[standard][typed] = rounded(count / (max(occurrences[standard], count) + 2))
        kinds[kind] += min(count, _MOST_VOTES)
        if kind == "swap" and (pair := _syllables(typed, standard)):
            swapped.update(dict.fromkeys(swaps(*pair), min(count, _MOST_VOTES)))

    singles = {word: count for word, count in occurrences.items() if " " not in word}
    seen: Counter[tuple[str, str]] = Counter()
    for word, count in singles.items():
        if syllable := parse(word):
            seen.update({(part, getattr(syllable, part)): count for part in PARTS})
    parts: dict[str, Table] = {part: {} for part in PARTS}
    for (part, standard, typed), count in swapped.most_common():
        parts[part].setdefault(standard, {})[typed] = rounded(count / (seen[part, standard] + 100))
    total = max(sum(singles.values()), 1)
    return Rates({kind: rounded(kinds[kind] / total) for kind in KINDS}, dict(words_table), parts)


def rounded(rate: float) -> float:
    return float(f"{rate:.3g}")


def _syllables(typed: str, standard: str) -> tuple[Syllable, Syllable] | None:
    theirs, mine = parse(standard), parse(unstretch(typed))
    return (theirs, mine) if theirs and mine and is_syllable(standard) else None


def _noise_kind(typed: str, standard: str) -> str:
    if not standard:
        return "split"
    kind = kind_of(typed, standard)
    if kind == "diacritics":
        return "tone" if typed == strip_tones(standard) != standard else kind
    if kind in ("stretch", "typing"):
        return kind
    if " " in standard:
        if kind == "spacing":
            return "join"
        return "initial" if skeleton(typed).endswith(skeleton(standard.split(" ")[-1])) else "other"
    if (pair := _syllables(typed, standard)) and len(swaps(*pair)) <= 2:
        return "swap"
    return "keyboard" if OSA.distance(typed, standard) == 1 else "other"
