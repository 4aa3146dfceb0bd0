"""Torch modules in the place of exported graphs, so that training can run the pipeline."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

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
    encoder, decoder = as_graph(network, network.encode), as_graph(network, network.next_byte)
    return ByteNetwork(network.shape.backbone, profile, encoder, decoder)


def error_reduction(network: ByteNetwork, examples: Sequence[Example]) -> float:
    """The ERR of the network alone, over the model's own tokens, in percent."""
    gained = needed = 0
    for batch in network.batches(examples):
        encoded = network.encode([example.tokens for example in batch])
        keys = [token.key for example in batch for token in example.tokens]
        targets = [target for example in batch for target in example.targets]
        needed += sum(target not in (None, key) for key, target in zip(keys, targets, strict=True))
        places = [at for at in np.flatnonzero(encoded.detection > -1).tolist() if targets[at]]
        written = network.decode(encoded, np.array(places, np.int64), [keys[at] for at in places])
        for at, outputs in zip(places, written, strict=True):
            best = max(outputs, key=outputs.__getitem__)
            gained += (best == targets[at]) - (keys[at] == targets[at])
    return 100 * gained / max(needed, 1)
