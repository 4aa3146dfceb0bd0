"""From scored candidates to the changes worth making."""

from dataclasses import dataclass

import numpy as np

from bytenorm.infer.candidates import SOURCES
from bytenorm.infer.guards import is_obscene
from bytenorm.infer.pipeline import Verdict

_LEAST_ALTERNATIVE = 0.01
_MOST_ALTERNATIVES = 4
_OBSCENITY = 0.9  # to write one that wasn't meant is worse than to miss one


@dataclass(slots=True)
class Choice:
    text: str
    covers: int
    confidence: float
    source: str
    alternatives: list[tuple[str, float]]


def choose(verdict: Verdict | None, least: float) -> dict[int, Choice]:
    """For each token of the batch that should change, how."""
    if verdict is None:
        return {}
    lattice, chances = verdict.lattice, verdict.chances
    best = lattice.best(chances)
    changed = (best != lattice.starts) & (chances[best] >= least)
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
        if choice.confidence >= _OBSCENITY or not is_obscene(choice.text)
    }
