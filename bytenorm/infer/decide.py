"""From scored candidates to the changes worth making."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.candidates import SOURCES
from bytenorm.infer.guards import OBSCENITY_CONFIDENCE, is_obscene
from bytenorm.infer.rerank import Verdict
from bytenorm.lexicon.ngrams import Ints
from bytenorm.model.contract import Thresholds
from bytenorm.text.syllables import adds_diacritics

_LEAST_ALTERNATIVE = 0.01
_MOST_ALTERNATIVES = 4
_BARE_SENTENCE = 0.9  # the share of its words that have no marks
_CANNOT_BE_MEANT = 0.1  # the probability of the word as typed


@dataclass(slots=True)
class Choice:
    text: str
    covers: int
    confidence: float
    source: str
    alternatives: list[tuple[str, float]]


def decide(
    verdict: Verdict | None, thresholds: Thresholds, asked: float | None, *, only_diacritics: bool
) -> dict[int, Choice]:
    """For each token of the batch that should change, how. `asked` is the caller's threshold."""
    if verdict is None:
        return {}
    lattice, chances = verdict.lattice, verdict.chances
    best = lattice.best(chances)
    changed = _worth_making(verdict, best, thresholds, asked, only_diacritics)
    rows = np.flatnonzero(
        changed[lattice.owners]
        & (chances >= np.minimum(_LEAST_ALTERNATIVE, chances[best])[lattice.owners])
    )
    rows = rows[np.lexsort((-chances[rows], lattice.owners[rows]))]
    columns = (
        rows,
        lattice.places[lattice.owners[rows]],
        lattice.covers[rows],
        verdict.sources[rows],
    )
    rounded = chances[rows].astype(np.float64).round(4)
    choices: dict[int, Choice] = {}
    for row, place, covers, source, chance in zip(
        *(c.tolist() for c in (*columns, rounded)), strict=True
    ):
        if (choice := choices.get(place)) is None:
            choices[place] = Choice(lattice.texts[row], covers, chance, SOURCES[source], [])
        elif covers == choice.covers and len(choice.alternatives) < _MOST_ALTERNATIVES:
            choice.alternatives.append((lattice.texts[row], chance))
    return {
        place: choice
        for place, choice in choices.items()
        if choice.confidence >= OBSCENITY_CONFIDENCE or not is_obscene(choice.text)
    }


def _worth_making(
    verdict: Verdict, best: Ints, thresholds: Thresholds, asked: float | None, only_diacritics: bool
) -> NDArray[np.bool_]:
    starts, chances = verdict.lattice.starts, verdict.chances
    least = thresholds.min_confidence if asked is None else asked
    differs, sure, as_typed = best != starts, chances[best] >= least, chances[starts]
    if only_diacritics:  # by default, a word gets its likeliest marks however unsure
        restored: NDArray[np.bool_] = differs & (sure | (asked is None))
        return restored
    # To spoil a right word is the worst outcome, so a fair chance of that holds an edit back.
    is_bold = least < thresholds.min_confidence
    made: NDArray[np.bool_] = differs & sure & (is_bold | (as_typed <= thresholds.as_typed))
    # A line that was typed without marks is restored nearly as `only_diacritics` would.
    needs_marks = sure | ((asked is None) & (as_typed < _CANNOT_BE_MEANT))
    held_back = np.flatnonzero(differs & ~made & needs_marks)
    made[held_back] = _only_lacks_marks(verdict, held_back, best[held_back])
    return made


def _only_lacks_marks(verdict: Verdict, tokens: Ints, best: Ints) -> NDArray[np.bool_]:
    """Whether each is in a sentence typed without marks, and its best reading only adds them."""
    lattice, page = verdict.lattice, verdict.page
    places, starts = lattice.places[tokens], lattice.starts[tokens]
    bare = page.in_sentence("ascii", places) >= _BARE_SENTENCE * page.in_sentence("word", places)
    accented = [
        adds_diacritics(lattice.texts[start], lattice.texts[row])
        for start, row in zip(starts.tolist(), best.tolist(), strict=True)
    ]
    lacking: NDArray[np.bool_] = bare & np.array(accented, bool)
    return lacking
