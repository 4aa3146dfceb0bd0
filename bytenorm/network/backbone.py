"""What the heads, trainer, export and pipeline need of a backbone."""

from abc import ABC, abstractmethod

from torch import Tensor, nn


class Backbone(nn.Module, ABC):
    width: int
    """The size of a token's vector."""

    @abstractmethod
    def encode(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each token, and the byte states, from the arrays of `model.inputs`."""

    @abstractmethod
    def decode(
        self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor, wanted: Tensor
    ) -> Tensor:
        """For each span, logits of the byte after each `wanted` place of its prefix."""

    @abstractmethod
    def step(self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor) -> Tensor:
        """The same for the last place alone."""
