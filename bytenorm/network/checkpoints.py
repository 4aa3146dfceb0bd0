"""All that a killed run needs to go on, in one file that is replaced whole."""

import pickle
from collections.abc import Sequence
from pathlib import Path
from typing import Any, BinaryIO, cast

import torch
from torch import nn

from bytenorm.errors import BytenormError
from bytenorm.io.saving import whole_file
from bytenorm.network.model import set_to_mean
from bytenorm.recipe import Schedule

FORMAT = 1


class Checkpoints:
    def __init__(
        self,
        path: Path,
        network: nn.Module,
        optimizers: Sequence[torch.optim.Optimizer],
        schedule: Schedule,
    ) -> None:
        self.path, self._network, self._optimizers = path, network, optimizers
        self._schedule = schedule
        self._kept: list[tuple[float, int, list[torch.Tensor]]] = []

    def resume(self) -> int:
        """The number of steps that are done."""
        if not self.path.exists():
            return 0
        try:
            state = torch.load(self.path, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
            raise BytenormError(f"{self.path} is damaged; delete it to begin again") from None
        if state["format"] > FORMAT:
            raise BytenormError(f"{self.path} was written by a newer bytenorm; upgrade")
        self._network.load_state_dict(state["network"])
        for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
            optimizer.load_state_dict(saved)
        self._kept = state["kept"]
        return int(state["step"])

    def save(self, step: int, score: float) -> None:
        by_score = self._schedule.keep == "best"
        if by_score or self._schedule.average > 1:
            weights = [
                weight.detach().to("cpu", copy=True) for weight in self._network.parameters()
            ]
            self._kept.append((score * by_score, step, weights))
            self._kept = sorted(self._kept, key=lambda kept: kept[:2])[-self._schedule.average :]
        state: dict[str, Any] = {
            "format": FORMAT,
            "step": step,
            "network": self._network.state_dict(),
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
            "kept": self._kept,
        }
        with whole_file(self.path) as file:
            torch.save(state, cast(BinaryIO, file))

    def settle(self) -> None:
        """Give the network the mean of the kept weights."""
        if self._kept:
            set_to_mean(self._network, [weights for *_, weights in self._kept])
