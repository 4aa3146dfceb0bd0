"""Examples as the tensors that a network learns from."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor

from bytenorm.infer.candidates import Lexicon
from bytenorm.model.inputs import CANDIDATE_KEYS, END, LONGEST_OUTPUT, PACKERS, PAD, byte_ids, pad
from bytenorm.text.examples import Example

_PRACTICE = 0.04  # the share of other changes that the decoder learns, beside the novel spellings


@dataclass(frozen=True)
class Choices:
    """The tokens that have a choice, and then a row for each of their candidates."""

    places: Tensor
    must_change: Tensor
    owners: Tensor
    keys: Tensor
    right: Tensor


@dataclass(frozen=True)
class Batch:
    inputs: list[Tensor]
    natural: Tensor
    """For each token, whether its sentence's noise is."""
    labelled: Tensor
    """The tokens of which it is known whether they need a change."""
    needs_change: Tensor
    changed: Tensor
    """The tokens that the decoder learns from."""
    spans: Tensor
    outputs: Tensor
    """The bytes that each of those should become."""
    choices: Choices | None

    def to(self, device: torch.device) -> "Batch":
        return _moved(self, device)  # type: ignore[no-any-return]


def _moved(value: Any, device: torch.device) -> Any:
    if isinstance(value, Batch | Choices):
        return type(value)(*(_moved(each, device) for each in vars(value).values()))
    if isinstance(value, list):
        return [_moved(each, device) for each in value]
    return value if value is None else value.to(device)


def make_batch(
    examples: Sequence[Example],
    backbone: str,
    inputs: Sequence[str],
    lexicon: Lexicon | None,
) -> Batch:
    """The `lexicon` gives a choice head its candidates."""
    packed = PACKERS[backbone].pack([example.tokens for example in examples])
    labelled, needs_change, changed, outputs = [], [], [], []
    random, place = Random(len(examples)), 0
    for example in examples:
        for at, (token, target) in enumerate(zip(example.tokens, example.targets, strict=True)):
            if target is None:
                continue
            needed = example.needs_change(at) if at in example.others else target != token.key
            if needed is not None:
                labelled.append(place + at)
                needs_change.append(needed)
            if not needed:
                continue
            if lexicon is None or (
                not example.dense and (lexicon.is_novel(token.key) or random.random() < _PRACTICE)
            ):
                if len(output := [*byte_ids(target), END]) <= LONGEST_OUTPUT:
                    changed.append(place + at)
                    outputs.append(output)
        place += len(example.tokens)
    if not changed:  # every weight must take part, or the other processes wait for ever
        changed, outputs = [0], [[PAD]]

    def tensor(values: Any) -> Tensor:
        return torch.as_tensor(values, dtype=torch.int64)

    natural = np.repeat([not e.dense for e in examples], [len(e.tokens) for e in examples])
    return Batch(
        inputs=[tensor(packed.inputs[name]) for name in inputs],
        natural=tensor(natural).bool(),
        labelled=tensor(labelled),
        needs_change=tensor(needs_change),
        changed=tensor(changed),
        spans=tensor(packed.spans[changed]),
        outputs=tensor(pad(outputs)),
        choices=Choices(*map(tensor, _choices(examples, lexicon))) if lexicon else None,
    )


def _choices(examples: Sequence[Example], lexicon: Lexicon) -> tuple[Any, ...]:
    """The fields of `Choices`. An answer that the lexicon lacks is added, as the decoder would."""
    places, must_change, sizes, keys, rights = [], [], [], [], []
    place = rows = 0
    for example in examples:
        others = example.others
        for at, (token, target) in enumerate(zip(example.tokens, example.targets, strict=True)):
            if not target:
                continue
            proposal = lexicon.propose(token.key)
            texts, size = proposal.texts, len(proposal.texts)
            answers = example.answers(at) if at in others else (target,)
            right = [rows + texts[answer] for answer in answers if answer in texts]
            if right and size > 1:
                keys.append(proposal.keys)
            elif not right and (offered := lexicon.offer(token.key, target)):
                keys += proposal.keys, offered.keys
                right, size = [rows + size], size + 1
            else:
                continue
            places.append(place + at)
            must_change.append(rows not in right)
            sizes.append(size)
            rights += right
            rows += size
        place += len(example.tokens)
    is_right = np.zeros(rows, np.int64)
    is_right[rights] = 1
    table = np.frombuffer(b"".join(keys), np.uint32).reshape(-1, CANDIDATE_KEYS).astype(np.int64)
    return places, must_change, np.repeat(np.arange(len(sizes)), sizes), table, is_right
