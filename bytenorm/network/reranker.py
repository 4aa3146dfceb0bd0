"""The Rule Attention Network: weigh each source's vote by the token's context, and add evidence."""

import json
from dataclasses import asdict
from pathlib import Path

import torch
from safetensors import safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from bytenorm.io.saving import whole_file
from bytenorm.model.contract import Contract

_QUERY = 16


class Reranker(nn.Module):
    mean: Tensor
    spread: Tensor

    def __init__(self, context: int, contract: Contract, width: int) -> None:
        super().__init__()
        self.contract = contract
        sources, evidence = len(contract.sources), len(contract.evidence)
        self.register_buffer("mean", torch.zeros(evidence))
        self.register_buffer("spread", torch.ones(evidence))
        self.read = nn.Sequential(nn.Linear(evidence + sources, width), nn.ReLU())
        self.ask_context = nn.Linear(context, _QUERY)
        self.dropout = nn.Dropout(0.5)
        self.ask_evidence = nn.Linear(width, _QUERY)
        self.sources = nn.Linear(_QUERY, sources)  # its rows are the sources' embeddings
        self.trust = nn.Parameter(torch.ones(sources))
        self.judge = nn.Sequential(
            nn.Linear(width + sources, width), nn.ReLU(), nn.Linear(width, 2)
        )

    @classmethod
    def load(cls, path: Path, contract: Contract) -> "Reranker":
        weights = load_file(path)
        context, width = (
            weights["ask_context.weight"].shape[1],
            weights["ask_evidence.weight"].shape[1],
        )
        reranker = cls(context, contract, width)
        reranker.load_state_dict(weights)
        return reranker.eval()

    def save(self, path: Path) -> None:
        with whole_file(path) as file:
            file.write(save(self.state_dict(), {"contract": json.dumps(asdict(self.contract))}))

    def forward(
        self, vectors: Tensor, owners: Tensor, votes: Tensor, evidence: Tensor
    ) -> tuple[Tensor, Tensor]:
        """Each candidate's score, beside that of "none of these"; and its weighed votes."""
        read = self.read(torch.cat([(evidence - self.mean) / self.spread, 3 * votes], dim=1))
        query = torch.tanh(
            self.ask_context(self.dropout(vectors)).index_select(0, owners)
            + self.ask_evidence(read)
        )
        weighed = torch.sigmoid(self.sources(query)) * votes
        scores = self.judge(torch.cat([read, 3 * weighed], dim=1))
        return scores + (weighed * self.trust).sum(dim=1, keepdim=True), weighed


def stored_contract(path: Path) -> Contract | None:
    """What a reranker's weights were trained with. Those of format 1 don't say."""
    with safe_open(path, "pt") as file:
        stored = (file.metadata() or {}).get("contract")
    return Contract.from_dict(json.loads(stored)) if stored else None
