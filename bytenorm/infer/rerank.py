"""Run the Rule Attention Network, whose probabilities are the edits' confidences."""

from dataclasses import dataclass

import numpy as np

from bytenorm.infer.lattice import Lattice
from bytenorm.infer.page import Page
from bytenorm.lexicon.ngrams import Floats, Ints
from bytenorm.model.graphs import Call


@dataclass(frozen=True)
class Case:
    """What the reranker is given."""

    page: Page
    lattice: Lattice
    vectors: Floats
    votes: Floats
    evidence: Floats


@dataclass(frozen=True)
class Verdict:
    page: Page
    lattice: Lattice
    chances: Floats
    """Each candidate's probability. A token's add up to less than 1 if none may be right."""
    sources: Ints
    """For each candidate, the number in `SOURCES` of the source whose vote counted most."""


def rerank(case: Case, reranker: Call, sources: Ints, *, complete: bool) -> Verdict:
    """`complete` says that one of each token's candidates must be right."""
    starts, owners = case.lattice.starts, case.lattice.owners
    scores, weighed = reranker(case.vectors, owners, case.votes, case.evidence)
    # The second score of a token's first row is that of "none of these".
    own, none = scores[:, 0], scores[starts, 1]
    if complete:
        none = np.full_like(none, -np.inf)
    top = np.maximum(np.maximum.reduceat(own, starts), none)
    odds = np.exp(own - top[owners])
    totals = np.add.reduceat(odds, starts) + np.exp(none - top)
    weightiest = sources[1:][weighed[:, 1:].argmax(axis=1)]  # the first source is "keep"
    return Verdict(case.page, case.lattice, odds / totals[owners], weightiest)
