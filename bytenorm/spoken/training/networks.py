"""The spoken-form classifiers in torch. `spoken.classifier` runs their weights on numpy."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from bytenorm.spoken.classifier import HEADS, QUERIES
from bytenorm.spoken.context import BUCKETS, SLOTS

_WIDTH, _HIDDEN, _DROPOUT = 32, 64, 0.2


class MaxEnt(nn.Module):
    """Maximum entropy: a weight for each feature and reading (Ibragimova et al.)."""

    def __init__(self, readings: int) -> None:
        super().__init__()
        self.table = nn.EmbeddingBag(BUCKETS, readings, mode="sum")
        self.bias = nn.Parameter(torch.zeros(readings))
        nn.init.zeros_(self.table.weight)

    def forward(self, buckets: Tensor) -> Tensor:
        scores: Tensor = self.table(buckets.flatten(1))
        return scores + self.bias


class Attention(nn.Module):
    """Multi-head self-attention over the span and its neighbours (Zhang et al.)."""

    def __init__(self, readings: int) -> None:
        super().__init__()
        self.table = nn.Embedding(BUCKETS, _WIDTH)
        nn.init.zeros_(self.table.weight)  # so that a feature never seen says nothing
        self.places = nn.Parameter(torch.randn(SLOTS, _WIDTH) * 0.1)
        self.query, self.key, self.value = (nn.Linear(_WIDTH, _WIDTH) for _ in range(3))
        self.hidden = nn.Linear((QUERIES.stop - QUERIES.start) * _WIDTH, _HIDDEN)
        self.output = nn.Linear(_HIDDEN, readings)
        self.direct = nn.Linear(_WIDTH, readings)
        self.dropout = nn.Dropout(_DROPOUT)

    def forward(self, buckets: Tensor) -> Tensor:
        kept = self.dropout(torch.ones(buckets.shape)).flatten(0, 1)
        summed = functional.embedding_bag(
            buckets.flatten(0, 1), self.table.weight, mode="sum", per_sample_weights=kept
        )
        states = summed.view(-1, SLOTS, _WIDTH) + self.places
        asking = states[:, QUERIES]
        queries, keys, values = (
            each.view(*each.shape[:2], HEADS, -1).transpose(1, 2)
            for each in (self.query(asking), self.key(states), self.value(states))
        )
        attended = functional.scaled_dot_product_attention(queries, keys, values)
        mixed = asking + attended.transpose(1, 2).flatten(2)
        scores: Tensor = self.output(self.hidden(self.dropout(mixed.flatten(1))).relu())
        direct: Tensor = self.direct(states.sum(1))  # steadies it on a few thousand examples
        return scores + direct


def focal_loss(scores: Tensor, allowed: Tensor, right: Tensor, focus: float) -> Tensor:
    """Each span's loss over its allowed readings; with no `focus`, cross-entropy."""
    losses = functional.cross_entropy(scores.masked_fill(~allowed, -1e4), right, reduction="none")
    doubt: Tensor = 1 - torch.exp(-losses)
    return doubt.clamp(min=1e-6).pow(focus) * losses
