"""Choose each span's reading: by a cue, else by the classifier, else by the rules."""

from collections.abc import Sequence
from typing import NamedTuple

from bytenorm.spoken.classifier import Classifier
from bytenorm.spoken.context import has_context
from bytenorm.spoken.cues import Span
from bytenorm.spoken.pack import Pack

_BATCH = 256


class Choice(NamedTuple):
    reading: str
    source: str
    chances: dict[str, float]
    """A reading that is missing has none."""


def choose(
    pack: Pack, classifier: Classifier | None, places: Sequence[tuple[str, Span]]
) -> list[Choice]:
    """One choice for each span in its text."""
    choices: dict[int, Choice] = {}
    undecided = []
    for at, (text, span) in enumerate(places):
        if reading := pack.cued(text, span):
            choices[at] = Choice(reading, "own" if span.form == "own" else "rules", {reading: 1.0})
        elif classifier and classifier.knows(span) and has_context(text, span):
            undecided.append(at)
        else:
            choices[at] = _by_rules(pack, text, span)
    for first in range(0, len(undecided), _BATCH):
        assert classifier
        batch = undecided[first : first + _BATCH]
        for at, chances in zip(
            batch, classifier.chances([places[at] for at in batch]), strict=True
        ):
            text, span = places[at]
            best = max(chances, key=chances.__getitem__)
            passes = pack.passes(text, span, best)
            choices[at] = (
                Choice(best, "classifier", chances) if passes else _by_rules(pack, text, span)
            )
    return [choices[at] for at in range(len(places))]


def _by_rules(pack: Pack, text: str, span: Span) -> Choice:
    """Nothing measures a default's chance: it gets twice the share of each other reading."""
    reading, share = pack.usual(text, span), 1 / (len(span.readings) + 1)
    chances = {each: round(share * (1 + (each == reading)), 4) for each in span.readings}
    return Choice(reading, "rules", chances)
