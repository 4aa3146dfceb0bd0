"""From scored candidates to the changes worth making."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bytenorm.infer.candidates import SOURCES
from bytenorm.infer.guards import OBSCENITY_CONFIDENCE, is_obscene
from bytenorm.infer.rerank import Verdict
from bytenorm.lexicon.ngrams import Ints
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
    verdict: Verdict | None, least: float, *, best_readings: bool, only_diacritics: bool
) -> dict[int, Choice]:
    """For each token of the batch that should change, how.

    With `best_readings`, a word that surely lacks its marks gets the likeliest, however unsure.
    """
    if verdict is None:
        return {}
    lattice, chances = verdict.lattice, verdict.chances
    best = lattice.best(chances)
    changed = (best != lattice.starts) & (chances[best] >= least)
    if best_readings:
        unsure = np.flatnonzero((best != lattice.starts) & ~changed)
        changed[unsure] = only_diacritics or _lacks_marks(verdict, unsure, best[unsure])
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


def _lacks_marks(verdict: Verdict, tokens: Ints, best: Ints) -> NDArray[np.bool_]:
    """Whether each is in a sentence typed without marks, and most likely only wants its own."""
    lattice, page = verdict.lattice, verdict.page
    places, starts = lattice.places[tokens], lattice.starts[tokens]
    bare = page.in_sentence("ascii", places) >= _BARE_SENTENCE * page.in_sentence("word", places)
    accented = [
        adds_diacritics(lattice.texts[start], lattice.texts[row])
        for start, row in zip(starts.tolist(), best.tolist(), strict=True)
    ]
    return bare & np.array(accented, bool) & (verdict.chances[starts] < _CANNOT_BE_MEANT)
