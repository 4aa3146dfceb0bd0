"""A backbone with its heads, its loss, and its weights on disk."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save
from torch import Tensor, nn
from torch.nn import functional

from bytenorm.infer.candidates import Lexicon
from bytenorm.io.saving import whole_file
from bytenorm.model.inputs import PAD
from bytenorm.network.backbone import Backbone
from bytenorm.network.batches import Batch, Choices, make_batch
from bytenorm.network.choice import ChoiceHead
from bytenorm.network.compact import Compact
from bytenorm.network.ragged import any_of_loss
from bytenorm.recipe import Architecture, build
from bytenorm.text.examples import Example

LOSSES = ("normalization", "detection", "choice")
# A right word that is doubted less than this, as a logit, would never reach the choice head.
_NATURAL_DOUBT, _DENSE_DOUBT = -6.0, -3.5
_LARGE_TABLE = 1 << 20
_STEP = ".step"


class Network(nn.Module):
    def __init__(self, shape: Architecture, config: dict[str, Any] | None = None) -> None:
        super().__init__()
        self.shape = shape
        self.backbone: Backbone
        if shape.backbone == "byt5":
            from bytenorm.network.byt5 import ByT5

            self.backbone = ByT5(shape.checkpoint, config)
            config = self.backbone.t5.config.to_dict() | {"_name_or_path": ""}
        else:
            self.backbone = Compact(shape)
        self.config = config
        width = self.backbone.width
        self.detection = nn.Linear(width, 1)
        self.choice = ChoiceHead(width, shape.choice, shape.buckets) if shape.choice else None

    def batch(self, examples: Sequence[Example], lexicon: Lexicon | None) -> Batch:
        lexicon = lexicon if self.choice else None
        return make_batch(examples, self.shape.backbone, self.shape.inputs, lexicon)

    def set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate
            elif isinstance(getattr(module, "dropout", None), float):  # T5's attention
                module.dropout = rate  # type: ignore[assignment]

    def encode(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        """Token vectors, the logit that each needs a change, byte states, and perhaps misfit."""
        vectors, states = self.backbone.encode(*inputs)
        misfit = [self.choice.misfit(vectors)[:, 0]] if self.choice else []
        return vectors, self.detection(vectors)[:, 0], states, *misfit

    def next_byte(self, *inputs: Tensor) -> tuple[Tensor]:
        return (self.backbone.step(*inputs).softmax(dim=1),)

    def forward(self, batch: Batch) -> Tensor:
        """The `LOSSES`, summed over the batch."""
        vectors, logits, states, *misfit = self.encode(*batch.inputs)
        if misfit:
            logits = torch.where(batch.natural, logits, misfit[0])
        detection = functional.binary_cross_entropy_with_logits(
            logits[batch.labelled].float(), batch.needs_change.float(), reduction="sum"
        )
        wanted = batch.outputs != PAD
        wanted[:, 0] = True
        prefixes = functional.pad(batch.outputs[:, :-1], (1, 0), value=PAD)
        changed = functional.embedding(batch.changed, vectors)
        guesses = self.backbone.decode(states, batch.spans, changed, prefixes, wanted)
        normalization = functional.cross_entropy(
            guesses.float(), batch.outputs[wanted], ignore_index=PAD, reduction="sum"
        )
        choice = torch.zeros_like(detection)
        if self.choice and batch.choices:
            choice = _choice_loss(self.choice, batch.choices, vectors, logits, batch.natural)
        return torch.stack([normalization, detection, choice])

    def save(self, path: Path, *, small: bool = False) -> None:
        """`small` is fp16, with the large tables in int8, as the graphs have them."""
        tables = {module.weight for module in self.modules() if isinstance(module, nn.Embedding)}
        weights = {}
        for name, parameter in self.named_parameters():
            weight = parameter.detach().cpu()
            if small and parameter in tables and weight.numel() >= _LARGE_TABLE:
                weights[name + _STEP] = step = weight.abs().max() / 127
                weights[name] = (weight / step).round().to(torch.int8)
            else:
                weights[name] = weight.to(torch.float16 if small else torch.float32)
        shape = asdict(self.shape) | {"checkpoint": ""}
        with whole_file(path) as file:
            file.write(save(weights, {"network": json.dumps([shape, self.config])}))

    @classmethod
    def load(cls, path: Path) -> "Network":
        with safe_open(path, "pt") as file, torch.no_grad():
            shape, config = json.loads(file.metadata()["network"])
            network = cls(build(Architecture, shape), config)
            for name, weight in network.named_parameters():
                stored = file.get_tensor(name)
                is_int8 = stored.dtype == torch.int8
                weight.copy_(stored * file.get_tensor(name + _STEP) if is_int8 else stored)
        return network


def _choice_loss(
    head: ChoiceHead, choices: Choices, vectors: Tensor, doubts: Tensor, natural: Tensor
) -> Tensor:
    doubted = doubts > torch.where(natural, _NATURAL_DOUBT, _DENSE_DOUBT)
    asked = choices.must_change.bool() | doubted[choices.places]
    places, rows = choices.places[asked], torch.nonzero(asked[choices.owners])[:, 0]
    owners = (asked.cumsum(0) - 1)[choices.owners[rows]]
    keys = choices.keys.index_select(0, rows)
    scores = head.either(functional.embedding(places, vectors), owners, keys, natural[places])
    return any_of_loss(scores.float(), owners, choices.right[rows], len(places)).sum()


@torch.no_grad()
def set_to_mean(network: nn.Module, others: Sequence[Sequence[Tensor]]) -> None:
    """Give the network the mean of these sets of weights."""
    for weight, *values in zip(network.parameters(), *others, strict=True):
        weight.copy_(torch.stack(values).mean(dim=0))
