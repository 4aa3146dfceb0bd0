"""Whether, of the edits marked 0.9, nine in ten are right."""

from bisect import bisect
from collections.abc import Sequence

import numpy as np

from bytenorm.evaluation.systems import Gold
from bytenorm.text.edits import Edit, apply_to_tokens, token_starts

_BINS = 10


def calibration_error(gold: Gold, edits: Sequence[Sequence[Edit]]) -> float | None:
    """Expected calibration error, in ten bins. An edit is right if its token comes out so."""
    confidences, right = [], []
    for source, standard, mine in zip(gold.source, gold.standard, edits, strict=True):
        output, starts = apply_to_tokens(source, mine), token_starts(source)
        for edit in mine:
            at = bisect(starts, edit.start) - 1
            confidences.append(edit.confidence)
            right.append(output[at] == standard[at])
    return expected_calibration_error(confidences, right)


def expected_calibration_error(confidences: Sequence[float], right: Sequence[bool]) -> float | None:
    if not right:
        return None
    bins = np.minimum(np.multiply(confidences, _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(right))
