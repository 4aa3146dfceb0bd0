"""Torch modules in the place of exported graphs, so that training can run the pipeline."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from bytenorm.infer.pipeline import Pipeline
from bytenorm.lexicon.ngrams import Floats
from bytenorm.model.graphs import ByteNetwork, Call
from bytenorm.network.model import Network
from bytenorm.text.examples import Example
from bytenorm.text.profile import Profile


def as_graph(module: nn.Module, function: Callable[..., Any] | None = None) -> Call:
    def call(*arrays: Any) -> list[Floats]:
        device = next(module.eval().parameters()).device
        with torch.inference_mode():
            outputs = (function or module)(*(torch.as_tensor(a, device=device) for a in arrays))
        return [output.float().cpu().numpy() for output in outputs]

    return call


def live(network: Network, profile: Profile) -> ByteNetwork:
    graphs = {
        "encoder": as_graph(network, network.encode),
        "decoder": as_graph(network, network.next_byte),
    }
    if network.choice:
        graphs["choice"] = as_graph(network.choice)
    return ByteNetwork(network.shape.backbone, profile, network.shape.inputs, graphs)


def error_reduction(pipeline: Pipeline, examples: Sequence[Example]) -> float:
    """The ERR of the network alone, over the model's own tokens, in percent."""
    gained = needed = 0
    for batch in pipeline.network.batches(examples):
        places = [(example, at) for example in batch for at in range(len(example.tokens))]
        needed += sum(bool(example.needs_change(at)) for example, at in places)
        if verdict := pipeline([example.tokens for example in batch], reranked=False):
            lattice = verdict.lattice
            for place, row in np.stack([lattice.places, lattice.best(verdict.chances)], 1).tolist():
                example, at = places[place]
                answers = example.answers(at)
                gained += (lattice.texts[row] in answers) - (example.tokens[at].key in answers)
    return 100 * gained / max(needed, 1)
