"""A softmax over each token's own candidates, of which any of several may be right."""

import torch
from torch import Tensor


def _log_sums(scores: Tensor, owners: Tensor, count: int) -> Tensor:
    tops = scores.new_zeros(count).scatter_reduce(
        0, owners, scores.detach(), "amax", include_self=False
    )
    sums = scores.new_zeros(count).index_add(0, owners, (scores - tops[owners]).exp())
    return sums.log() + tops


def any_of_loss(scores: Tensor, owners: Tensor, right: Tensor, count: int) -> Tensor:
    """For each of `count` tokens, minus the log of its right candidates' total probability.

    Every token must have a right candidate.
    """
    rows = torch.nonzero(right)[:, 0]
    chosen = _log_sums(scores.index_select(0, rows), owners[rows], count)
    return _log_sums(scores, owners, count) - chosen
