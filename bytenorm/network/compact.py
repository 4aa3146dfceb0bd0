"""A byte-level encoder-decoder of a few million weights, shaped for a CPU.

Nearly all its work is large matrix products over unpadded rows. Bytes are pooled into tokens
before the sentence layers, which are gated convolutions. The decoder sees its last bytes through
a window and the typed bytes through attention, so it needs no cache between steps.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional

from bytenorm.model.inputs import (
    ALPHABET,
    LONGEST_OUTPUT,
    PAD,
    PAIR_KEYS,
    RADIUS,
    SPELLING_BYTES,
    SPELLING_KEYS,
)
from bytenorm.network.backbone import Backbone
from bytenorm.recipe import Architecture

_HISTORY = 12
_PAIR_WIDTH = 16


def _table(rows: int, width: int, scale: float = 0.3) -> nn.Embedding:
    table = nn.Embedding(rows, width)
    nn.init.normal_(table.weight, std=scale)
    return table


def _with_zeros(matrix: Tensor) -> Tensor:
    return torch.cat([matrix, torch.zeros_like(matrix[:1])])


def _rows(matrix: Tensor, index: Tensor) -> Tensor:
    """`matrix[index]`, where one past the last row is zeros."""
    return functional.embedding(index, _with_zeros(matrix))


class _Gated(nn.Module):
    """A residual layer over each row or, given `taps`, over each row and its neighbours."""

    def __init__(self, width: int, taps: int = 1) -> None:
        super().__init__()
        hidden = width * 3 // 2
        self.norm = nn.LayerNorm(width)
        self.gate = nn.Linear(taps * width, hidden, bias=False)
        self.value = nn.Linear(taps * width, hidden, bias=False)
        self.out = nn.Linear(hidden, width, bias=False)
        # A layer that starts as noise is silenced by its gates, which then never open again.
        nn.init.zeros_(self.out.weight)
        self.dropout = nn.Dropout(0.0)

    def forward(self, rows: Tensor, taps: Tensor | None = None) -> Tensor:
        seen = self.norm(rows)
        if taps is not None:
            seen = _rows(seen, taps).flatten(1)
        change: Tensor = self.dropout(self.out(self.gate(seen).relu() * self.value(seen)))
        return rows + change


class Compact(Backbone):
    def __init__(self, shape: Architecture) -> None:
        super().__init__()
        self.width = width = shape.width
        self.dilations = shape.dilations
        byte, state, key = width // 8, width * 3 // 8, width // 4

        self.byte_table = _table(ALPHABET, byte, 1.0)
        self.byte_places = nn.Parameter(0.3 * torch.randn(SPELLING_BYTES, state))
        self.byte_mix = nn.Linear(3 * byte, state, bias=False)
        self.key_table = _table(shape.buckets, key, 0.1)
        self.pool = nn.Linear(state + SPELLING_KEYS * key, width)
        self.dropout = nn.Dropout(0.0)
        self.layers = nn.ModuleList(_Gated(width, taps=3) for _ in shape.dilations)
        self.to_topic = nn.Linear(width, key)
        self.from_topic = nn.Linear(key, width, bias=False)
        self.norm = nn.LayerNorm(width)

        self.history_table = _table(ALPHABET, byte, 1.0)
        self.place_table = _table(LONGEST_OUTPUT + 1, width)
        self.from_history = nn.Linear(_HISTORY * byte, width, bias=False)
        self.from_vector = nn.Linear(width, width)
        self.decoder = nn.ModuleList(_Gated(width) for _ in range(shape.decoder_layers))
        self.query = nn.Linear(width, state)
        self.from_states = nn.Linear(state, width, bias=False)
        self.decoder_norm = nn.LayerNorm(width)
        self.output = nn.Linear(width, ALPHABET)

        if shape.pairs:  # they remember collocations for almost no work
            self.pair_table = _table(shape.pairs, _PAIR_WIDTH, 0.01)
            self.from_pairs = nn.Linear(PAIR_KEYS * _PAIR_WIDTH, width, bias=False)

    def encode(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        spellings, keys, index, window, *pairs = inputs
        padded = functional.pad(spellings, (1, 1), value=PAD)
        trigrams = torch.stack([padded[:, :-2], spellings, padded[:, 2:]], dim=2)
        mixed = self.byte_mix(self.byte_table(trigrams).flatten(2))
        states = (mixed + self.byte_places.to(mixed.dtype)).relu() * (spellings != PAD)[..., None]
        words = self.key_table(keys % self.key_table.num_embeddings).flatten(1).to(states.dtype)
        pooled = self.pool(torch.cat([states.amax(dim=1), self.dropout(words)], dim=1))
        rows = functional.embedding(index, pooled)
        if pairs:
            remembered = self.pair_table(pairs[0] % self.pair_table.num_embeddings).flatten(1)
            rows = rows + self.from_pairs(self.dropout(remembered))
        for depth, (layer, step) in enumerate(zip(self.layers, self.dilations, strict=True)):
            if depth == len(self.layers) // 3:
                # What convolutions can't reach: the topic, the language, whether marks are used.
                topic = self._sum_over(self.to_topic(rows).relu(), window)
                size = (window < rows.shape[0]).to(topic.dtype).sum(dim=1, keepdim=True)
                rows = rows + self.from_topic(topic / size)
            rows = layer(rows, window[:, RADIUS - step : RADIUS + step + 1 : step])
        return self.norm(rows), states

    def _sum_over(self, rows: Tensor, window: Tensor) -> Tensor:
        if self.training:  # quicker, but it would be exported as a loop
            return functional.embedding_bag(window, _with_zeros(rows), mode="sum")
        return _rows(rows, window).sum(dim=1)

    def decode(
        self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor, wanted: Tensor
    ) -> Tensor:
        owners, places = wanted.nonzero(as_tuple=True)
        history = functional.pad(prefixes, (_HISTORY - 1, 0), value=PAD).unfold(1, _HISTORY, 1)
        started = functional.embedding(owners, self.from_vector(vectors))
        rows = self._begin(started, history[owners, places], places)
        asked = self.query(rows)
        flat = owners * wanted.shape[1] + places
        queries = asked.new_zeros(wanted.numel(), asked.shape[1]).index_copy(0, flat, asked)
        read = self._attend(queries.unflatten(0, wanted.shape), states, spans)
        return self._finish(rows, read.flatten(0, 1).index_select(0, flat))

    def step(self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor) -> Tensor:
        history = functional.pad(prefixes, (_HISTORY, 0), value=PAD)[:, -_HISTORY:]
        place = (prefixes != PAD).sum(dim=1)
        rows = self._begin(self.from_vector(vectors), history, place)
        return self._finish(rows, self._attend(self.query(rows)[:, None], states, spans)[:, 0])

    def _begin(self, started: Tensor, history: Tensor, places: Tensor) -> Tensor:
        rows = started + self.from_history(self.history_table(history).flatten(1))
        begun: Tensor = self.decoder[0](rows + self.place_table(places).to(rows.dtype))
        return begun

    def _attend(self, queries: Tensor, states: Tensor, spans: Tensor) -> Tensor:
        typed = states.index_select(0, spans[:, 0])
        outside = torch.arange(SPELLING_BYTES, device=spans.device) >= spans[:, 2:]
        scores: Tensor = (typed @ queries.transpose(1, 2)).transpose(1, 2) * typed.shape[2] ** -0.5
        return scores.masked_fill(outside[:, None], -1e4).softmax(dim=2) @ typed

    def _finish(self, rows: Tensor, read: Tensor) -> Tensor:
        rows = rows + self.from_states(read)
        for layer in list(self.decoder)[1:]:
            rows = layer(rows)
        logits: Tensor = self.output(self.decoder_norm(rows))
        return logits
