"""Train a spoken-form classifier."""

from collections import Counter
from collections.abc import Iterable

import torch

from bytenorm.errors import BytenormError
from bytenorm.spoken.classifier import Classifier, allowed, choice_of
from bytenorm.spoken.context import features
from bytenorm.spoken.labelled import Labelled, examples, read_labelled
from bytenorm.spoken.pack import FOLDER, Pack
from bytenorm.spoken.training.networks import Attention, MaxEnt, focal_loss

_BATCH, _EPOCHS, _LEAST_STEPS, _FOCUS = 64, 6, 500, 1.0
_PRIOR = 0.5
"""The weight of maximum entropy's Gaussian prior."""
_PACK_REPEATS = 3
"""The pack's few examples are of kinds that corpora lack, so each counts for more."""
_LEAST_EXAMPLES = 10


def train_classifier(
    sentences: Iterable[Labelled], pack: Pack, kind: str, seed: int = 0
) -> Classifier:
    """Learn from these sentences and from the pack's own model-labelled ones."""
    found = list(examples(sentences, pack))
    if not found:
        raise BytenormError(
            "no labelled span has more than one reading; mark some, as in: thắng [2-1|score]"
        )
    own = read_labelled(FOLDER / f"{pack.language}.txt", pack)
    found += list(examples(own, pack)) * _PACK_REPEATS
    counts = Counter(span.form for _, span, _ in found)
    forms = sorted(form for form, count in counts.items() if count >= _LEAST_EXAMPLES)
    # Where cues settle every example, the examples say nothing about the spans that cues leave.
    choices = sorted({choice_of(span) for text, span, _ in found if not pack.cued(text, span)})
    readings = sorted({reading for _, span, _ in found for reading in span.readings})
    buckets = torch.from_numpy(features([(text, span) for text, span, _ in found]))
    mask = torch.from_numpy(allowed([span for _, span, _ in found], readings))
    right = torch.tensor([readings.index(reading) for _, _, reading in found])
    torch.manual_seed(seed)
    fit = _fit_attention if kind == "attention" else _fit_maxent
    network = fit(buckets, mask, right)
    weights = {name: value.half().float().numpy() for name, value in network.state_dict().items()}
    return Classifier(kind, pack.language, tuple(forms), tuple(readings), weights, tuple(choices))


def _fit_maxent(buckets: torch.Tensor, mask: torch.Tensor, right: torch.Tensor) -> torch.nn.Module:
    network = MaxEnt(mask.shape[1])
    optimizer = torch.optim.LBFGS(
        network.parameters(), max_iter=60, history_size=10, line_search_fn="strong_wolfe"
    )

    def loss() -> torch.Tensor:
        optimizer.zero_grad()
        total = focal_loss(network(buckets), mask, right, 0.0).sum()
        total = total + _PRIOR * network.table.weight.square().sum()
        torch.autograd.backward(total)
        return total

    optimizer.step(loss)  # type: ignore[no-untyped-call]
    return network


def _fit_attention(
    buckets: torch.Tensor, mask: torch.Tensor, right: torch.Tensor
) -> torch.nn.Module:
    network = Attention(mask.shape[1])
    steps = max(_EPOCHS * len(buckets) // _BATCH, _LEAST_STEPS)
    optimizer = torch.optim.AdamW(network.parameters(), 4e-3, weight_decay=0.1, fused=True)
    pace = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    rounds = steps * _BATCH // len(buckets) + 1
    order = torch.cat([torch.randperm(len(buckets)) for _ in range(rounds)])
    for batch in order[: steps * _BATCH].view(steps, _BATCH):
        optimizer.zero_grad()
        losses = focal_loss(network(buckets[batch]), mask[batch], right[batch], _FOCUS)
        torch.autograd.backward(losses.mean())
        optimizer.step()
        pace.step()
    return network.eval()
