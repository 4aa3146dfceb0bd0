"""A Hugging Face ByT5 as the backbone: the sentence is encoded once, and each span decoded."""

from typing import Any

import torch
from torch import Tensor, nn
from transformers import T5Config, T5ForConditionalGeneration

from bytenorm.errors import BytenormError
from bytenorm.model.inputs import ALPHABET, PAD
from bytenorm.network.backbone import Backbone


class ByT5(Backbone):
    def __init__(self, checkpoint: str, config: dict[str, Any] | None = None) -> None:
        """With a `config`, only the shape is built, for weights that are about to be loaded."""
        super().__init__()
        self.t5: Any = (
            T5ForConditionalGeneration(T5Config.from_dict(config)) if config else _load(checkpoint)
        )
        # ByT5's output layer is its own, but a model built from a config ties it to the embeddings.
        self.t5.lm_head.weight = nn.Parameter(self.t5.lm_head.weight.detach().clone())
        self.t5.set_attn_implementation("eager")  # the fused kind can't be exported
        self.width = self.t5.config.d_model
        # Added to the bytes of the span to decode. It starts small, beside what ByT5 has learned.
        self.mark = nn.Parameter(0.05 * torch.randn(self.width))
        self.from_vector = nn.Linear(self.width, self.width)

    def encode(self, *inputs: Tensor) -> tuple[Tensor, Tensor]:
        ids, spans = inputs
        present = ids != PAD
        states = self.t5.encoder(input_ids=ids, attention_mask=present).last_hidden_state
        states = states * present[..., None]
        sums = nn.functional.pad(states.float().cumsum(dim=1), (0, 0, 1, 0))
        rows, starts, ends = spans.unbind(dim=1)
        return (sums[rows, ends] - sums[rows, starts]) / (ends - starts)[:, None], states

    def decode(
        self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor, wanted: Tensor
    ) -> Tensor:
        return self._logits(states, spans, vectors, prefixes)[wanted]

    def step(self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor) -> Tensor:
        return self._logits(states, spans, vectors, prefixes)[:, -1]

    def _logits(self, states: Tensor, spans: Tensor, vectors: Tensor, prefixes: Tensor) -> Tensor:
        sentences = states[spans[:, 0]]
        places = torch.arange(sentences.shape[1], device=spans.device)
        marked = (places >= spans[:, 1:2]) & (places < spans[:, 2:])
        logits: Tensor = self.t5(
            encoder_outputs=(sentences + marked[..., None] * self.mark,),
            attention_mask=sentences.abs().sum(dim=2) > 0,
            decoder_inputs_embeds=self.t5.shared(prefixes) + self.from_vector(vectors)[:, None],
            use_cache=False,
        ).logits
        return logits[..., :ALPHABET]


def _load(checkpoint: str) -> Any:
    try:
        t5 = T5ForConditionalGeneration.from_pretrained(checkpoint)
    except (OSError, ValueError) as error:
        reason = str(error).splitlines()[0]
        raise BytenormError(
            f"can't load {checkpoint}; give a ByT5's name or folder: {reason}"
        ) from None
    if not ALPHABET <= t5.config.vocab_size <= 512:
        raise BytenormError(f"{checkpoint} doesn't read bytes; give a ByT5, not another T5")
    return t5
