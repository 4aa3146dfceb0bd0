"""The choice head: a query from the token's vector meets an embedding of each candidate.

It gives two scores. `fit` is learned from dense batches, where every sense and slip is about as
common, so it says how well a candidate suits the context. `meant` adds what natural noise and the
labelled pairs teach about which are likely. The reranker sees both.
"""

import torch
from torch import Tensor, nn


class ChoiceHead(nn.Module):
    def __init__(self, width: int, size: int, buckets: int) -> None:
        super().__init__()
        self.misfit = nn.Linear(width, 1)
        """Detection, as dense batches teach it."""
        self.fit_query = nn.Linear(width, size)
        self.prior_query = nn.Linear(width, size)
        self.candidates = nn.Embedding(buckets, size)
        self.priors = nn.Embedding(4 * buckets, 1)
        """One for each pair of a spelling and a candidate."""
        nn.init.normal_(self.candidates.weight, std=0.03)
        for weight in (self.priors.weight, *self.prior_query.parameters()):
            nn.init.zeros_(weight)

    def forward(self, vectors: Tensor, owners: Tensor, keys: Tensor) -> tuple[Tensor, Tensor]:
        """`fit` and `meant` for each candidate."""
        embedded, priors = self._embed(keys)
        fit, more = (
            (query(vectors).index_select(0, owners) * embedded).sum(dim=1)
            for query in (self.fit_query, self.prior_query)
        )
        return fit, fit + more + priors

    def either(self, vectors: Tensor, owners: Tensor, keys: Tensor, natural: Tensor) -> Tensor:
        """For half the work: `meant` for the candidates of `natural` tokens, and else `fit`."""
        embedded, priors = self._embed(keys)
        queries = self.fit_query(vectors) + self.prior_query(vectors) * natural[:, None]
        scores = torch.linalg.vecdot(queries.index_select(0, owners).float(), embedded)
        either: Tensor = scores + priors * natural[owners]
        return either

    def _embed(self, keys: Tensor) -> tuple[Tensor, Tensor]:
        own, pair = keys[:, :-1] % self.candidates.num_embeddings, keys[:, -1]
        if self.training:  # quicker, but it would be exported as a loop
            embedded = nn.functional.embedding_bag(own, self.candidates.weight, mode="sum")
        else:
            first, second, third = self.candidates(own.T).unbind()
            embedded = first + second + third
        return embedded, self.priors(pair % self.priors.num_embeddings)[:, 0]
