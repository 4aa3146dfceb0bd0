"""What the reranker learns from: the pipeline's candidates on sentences that are new to it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor

from bytenorm.infer.pipeline import Pipeline
from bytenorm.text.examples import Example


@dataclass(frozen=True)
class Cases:
    """A row of `votes`, `evidence` and `right` for each candidate; of the rest, for each token."""

    votes: Tensor
    evidence: Tensor
    right: Tensor
    vectors: Tensor
    sizes: Tensor
    weights: Tensor

    @classmethod
    def join(cls, parts: Sequence["Cases"]) -> "Cases":
        return cls(
            *(torch.cat([getattr(part, field.name) for part in parts]) for field in fields(cls))
        )


def collect_cases(
    pipeline: Pipeline, examples: Sequence[Example], weight: float
) -> Iterator[Cases]:
    for batch in pipeline.network.batches(examples):
        case = pipeline.case([example.tokens for example in batch])
        if case is None:
            continue
        lattice = case.lattice
        places = [(example, at) for example in batch for at in range(len(example.tokens))]
        answers = [Example.answers(*places[place]) for place in lattice.places.tolist()]
        owners = lattice.owners.tolist()
        right = np.array(
            [text in answers[at] for at, text in zip(owners, lattice.texts, strict=True)]
        )
        known = np.array([any(each) for each in answers])
        rows = known[lattice.owners]
        arrays = (
            case.votes[rows],
            case.evidence[rows].astype(np.float16),  # millions of rows must fit in memory
            right[rows],
            case.vectors[known].astype(np.float16),
            np.bincount(lattice.owners)[known],
            np.full(known.sum(), weight, np.float32),
        )
        yield Cases(*map(torch.from_numpy, arrays))
