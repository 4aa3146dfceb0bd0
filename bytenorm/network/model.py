"""A backbone with its detection head, its loss, and its weights on disk."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from bytenorm.model.inputs import END, LONGEST_OUTPUT, PACKERS, PAD, byte_ids, pad
from bytenorm.network.backbone import Backbone
from bytenorm.network.compact import Compact
from bytenorm.recipe import Architecture, build
from bytenorm.text.examples import Example


@dataclass(frozen=True)
class Batch:
    inputs: list[Tensor]
    labelled: Tensor
    """The tokens whose label is known."""
    needs_change: Tensor
    changed: Tensor
    spans: Tensor
    outputs: Tensor
    """The bytes that each changed token should become."""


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
        self.detection = nn.Linear(self.backbone.width, 1)

    def batch(self, examples: Sequence[Example], device: torch.device) -> Batch:
        packed = PACKERS[self.shape.backbone]([example.tokens for example in examples])
        labelled, needs_change, changed, outputs = [], [], [], []
        pairs = (pair for e in examples for pair in zip(e.tokens, e.targets, strict=True))
        for at, (token, target) in enumerate(pairs):
            if target is None:
                continue
            labelled.append(at)
            needs_change.append(target != token.key)
            if target != token.key and len(output := [*byte_ids(target), END]) <= LONGEST_OUTPUT:
                changed.append(at)
                outputs.append(output)
        if not changed:  # every weight must take part, or the other processes wait for ever
            changed, outputs = [0], [[PAD]]

        def tensor(values: Any) -> Tensor:
            return torch.as_tensor(values, dtype=torch.int64, device=device)

        return Batch(
            [tensor(array) for array in packed.inputs.values()],
            *map(tensor, (labelled, needs_change, changed, packed.spans[changed], pad(outputs))),
        )

    def encode(self, *inputs: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Token vectors, the logit that each token needs a change, and byte states."""
        vectors, states = self.backbone.encode(*inputs)
        return vectors, self.detection(vectors)[:, 0], states

    def next_byte(self, *inputs: Tensor) -> tuple[Tensor]:
        return (self.backbone.step(*inputs).softmax(dim=1),)

    def forward(self, batch: Batch) -> Tensor:
        """The normalization and detection losses, summed over the batch."""
        vectors, logits, states = self.encode(*batch.inputs)
        detection = functional.binary_cross_entropy_with_logits(
            logits[batch.labelled].float(), batch.needs_change.float(), reduction="sum"
        )
        wanted = batch.outputs != PAD
        wanted[:, 0] = True
        prefixes = functional.pad(batch.outputs[:, :-1], (1, 0), value=PAD)
        vectors = functional.embedding(batch.changed, vectors)
        guesses = self.backbone.decode(states, batch.spans, vectors, prefixes, wanted)
        normalization = functional.cross_entropy(
            guesses.float(), batch.outputs[wanted], ignore_index=PAD, reduction="sum"
        )
        return torch.stack([normalization, detection])

    def save(self, path: Path, dtype: torch.dtype = torch.float32) -> None:
        weights = {
            name: weight.detach().to("cpu", dtype) for name, weight in self.named_parameters()
        }
        shape = asdict(self.shape) | {"checkpoint": ""}
        partial = path.with_suffix(".partial")
        save_file(weights, partial, {"network": json.dumps([shape, self.config])})
        partial.replace(path)

    @classmethod
    def load(cls, path: Path) -> "Network":
        with safe_open(path, "pt") as file, torch.no_grad():
            shape, config = json.loads(file.metadata()["network"])
            network = cls(build(Architecture, shape), config)
            for name, weight in network.named_parameters():
                weight.copy_(file.get_tensor(name))
        return network
