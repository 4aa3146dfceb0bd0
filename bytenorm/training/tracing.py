"""Write torch modules as the ONNX graphs that the pipeline runs."""

import logging
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from bytenorm.infer.candidates import Lexicon
from bytenorm.model.inputs import PACKERS, PAD
from bytenorm.network.loop import Sampler, draw_batch
from bytenorm.network.model import Network
from bytenorm.network.reranker import Reranker
from bytenorm.text.examples import Example
from bytenorm.training.quantize import quantize

_LARGEST_FILE = 1 << 30  # protobuf stops at 2 GB, so larger weights go in a file beside the graph


class _Call(nn.Module):
    def __init__(self, module: nn.Module, function: Callable[..., Any]) -> None:
        super().__init__()
        self.module, self.function = module, function

    def forward(self, *inputs: Tensor) -> Any:
        return self.function(*inputs)


def calibration(sample: Sampler) -> list[Example]:
    return draw_batch(sample, 8000, "calibration")


def export_network(
    network: Network, examples: Sequence[Example], lexicon: Lexicon | None, folder: Path
) -> None:
    """The encoder, decoder and choice head. `examples` calibrate a small backbone's int8 scales."""
    network = network.cpu().float().eval()
    small = PACKERS[network.shape.backbone].small
    batch = network.batch(examples if small else examples[:8], lexicon)
    with torch.no_grad():
        vectors, _, states, *_ = network.encode(*batch.inputs)
    prefixes = nn.functional.pad(batch.outputs, (1, 0), value=PAD)
    steps = []
    for length in range(1, batch.outputs.shape[1] + 1):
        live = batch.outputs[:, length - 1] != PAD
        steps.append(
            [states, batch.spans[live], vectors[batch.changed[live]], prefixes[live, :length]]
        )
    # Sizes of 0 and 1 would be taken for fixed, so the traced step has more of everything.
    traced = [
        states,
        batch.spans.repeat(2, 1),
        vectors[batch.changed].repeat(2, 1),
        prefixes.repeat(2, 2),
    ]

    by_row, by_row_and_column = (0,), (0, 1)
    first = by_row if small else by_row_and_column
    encoder = _trace(
        _Call(network, network.encode), batch.inputs, [first] + [by_row] * (len(batch.inputs) - 1)
    )
    decoder = _trace(
        _Call(network, network.next_byte), traced, [first, by_row, by_row, by_row_and_column]
    )
    graphs = {"encoder": (encoder, [batch.inputs]), "decoder": (decoder, steps)}
    if network.choice and batch.choices:
        asked = [vectors[batch.choices.places], batch.choices.owners, batch.choices.keys]
        graphs["choice"] = (
            _trace(_Call(network.choice, network.choice), asked, [by_row] * 3),
            [asked],
        )
    for name, (graph, samples) in graphs.items():
        if small:
            quantize(graph, [[tensor.numpy() for tensor in sample] for sample in samples])
        _save(graph, folder / f"{name}.onnx")


def export_reranker(reranker: Reranker, path: Path) -> None:
    vectors = torch.zeros(2, reranker.ask_context.in_features)
    inputs = [
        vectors,
        torch.tensor([0, 1, 1]),
        torch.zeros(3, len(reranker.trust)),
        torch.zeros(3, len(reranker.mean)),
    ]
    _save(_trace(_Call(reranker, reranker), inputs, [(0,)] * len(inputs)), path)


def _trace(
    module: nn.Module, inputs: Sequence[Tensor], free: Sequence[Sequence[int]]
) -> onnx.ModelProto:
    shapes = tuple(dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for axes in free)
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            module.eval(),
            tuple(tensor.contiguous() for tensor in inputs),
            dynamic_shapes=(shapes,),
            opset_version=18,
            verbose=False,
        )
    assert program is not None
    for node in program.model.graph.all_nodes():
        node.metadata_props.clear()  # stack traces, with the paths of this machine
    model: onnx.ModelProto = program.model_proto
    for item in (
        model.graph,
        *model.graph.input,
        *model.graph.output,
        *model.graph.value_info,
        *model.graph.initializer,
    ):
        item.ClearField("metadata_props")
    return model


def _save(model: onnx.ModelProto, path: Path) -> None:
    large = sum(len(tensor.raw_data) for tensor in model.graph.initializer) > _LARGEST_FILE
    data = path.with_suffix(".weights")
    data.unlink(missing_ok=True)  # onnx would append to it
    onnx.save(model, path, save_as_external_data=large, location=data.name)
