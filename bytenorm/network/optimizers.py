"""What moves the weights, and how fast at each step."""

import torch
from torch import Tensor, nn

from bytenorm.recipe import Schedule

_TABLE_RATE = 8.0  # a row of an embedding table is seldom used, so it takes longer steps
_MOMENTUM = 0.95


class Muon(torch.optim.Optimizer):
    """Momentum, made orthogonal (Jordan et al. 2024), in steps of the size of AdamW's.

    torch's own always computes in bf16, which takes a hundred times as long on most CPUs.
    """

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                if weight.grad is None:
                    continue
                momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
                momentum.lerp_(weight.grad, 1 - _MOMENTUM)
                direction = _orthogonal(weight.grad.lerp(momentum, _MOMENTUM))
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(direction, alpha=group["lr"] * 0.2 * max(weight.shape) ** 0.5)


def _orthogonal(matrix: Tensor) -> Tensor:
    """Five Newton-Schulz steps, which bring every singular value near 1."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonal(matrix.T).T
    matrix = matrix / matrix.square().sum().sqrt().clamp(min=1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        terms = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, terms, matrix, beta=3.4445)
    return matrix


def make_optimizers(network: nn.Module, schedule: Schedule) -> list[torch.optim.Optimizer]:
    muon, decay = schedule.optimizer == "muon", schedule.weight_decay
    modules = list(network.modules())
    pairs = [weight for name, weight in network.named_parameters() if "pair_table" in name]
    tables = dict.fromkeys(m.weight for m in modules if muon and isinstance(m, nn.Embedding))
    for weight in pairs:
        weight.requires_grad_(schedule.pair_rate > 0)
        tables.pop(weight, None)
    matrices = dict.fromkeys(
        m.weight
        for m in modules
        if isinstance(m, nn.Linear) and m.out_features > 1 and m.weight not in tables
    )
    placed = {*tables, *matrices, *pairs}
    rest = [weight for weight in network.parameters() if weight not in placed]
    groups = [
        {"params": rest, "scale": 1.0, "weight_decay": 0.0},
        {"params": list(tables), "scale": _TABLE_RATE, "weight_decay": decay / _TABLE_RATE},
    ]
    if pairs and schedule.pair_rate:
        groups.append({"params": pairs, "scale": schedule.pair_rate, "weight_decay": 0.0})
    hidden = [{"params": list(matrices), "scale": 1.0, "weight_decay": decay}]
    adam = torch.optim.AdamW(groups if muon else groups + hidden, betas=(0.9, 0.98), fused=True)
    return [adam, Muon(hidden, {})] if muon else [adam]


def learning_rate(step: int, schedule: Schedule) -> float:
    """Warm up, hold, then fall in a straight line."""
    left = (schedule.steps - step) / max(schedule.decay * schedule.steps, 1)
    return schedule.learning_rate * min((step + 1) / max(schedule.warmup, 1), 1.0, left)
