"""Turn a graph's matrix products and tables into int8, with scales fixed by calibration.

Fixed scales make a sentence's result independent of its batch, as scales found at run time don't.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from bytenorm.model.graphs import open_session

# Seven bits: with eight, processors without VNNI overflow in their 16-bit sums.
_WEIGHT_RANGE = 63
_OUTLIERS = 1e-5
_SMALLEST = 2048


def quantize(model: onnx.ModelProto, samples: Sequence[Sequence[Any]]) -> None:
    graph = model.graph
    weights = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    large = {
        name
        for name, w in weights.items()
        if w.ndim == 2 and w.size >= _SMALLEST and w.dtype == np.float32
    }
    products = [n for n in graph.node if n.op_type in ("MatMul", "Gemm") and n.input[1] in large]
    ranges = _calibrate(model, list(dict.fromkeys(node.input[0] for node in products)), samples)
    writer = _Writer(graph, weights)
    for node in list(graph.node):
        if node in products:
            writer.product(node, *ranges[node.input[0]])
        elif (
            node.op_type == "Gather"
            and node.input[0] in large
            and weights[node.input[0]].size > 50 * _SMALLEST
        ):
            writer.table(node, weights[node.input[0]])
        else:
            writer.nodes.append(node)
    writer.finish()
    model.opset_import.append(helper.make_opsetid("com.microsoft", 1))


def _calibrate(
    model: onnx.ModelProto, names: list[str], samples: Sequence[Sequence[Any]]
) -> dict[str, tuple[float, float]]:
    if not names:  # onnxruntime would take that for "every output"
        return {}
    probe = onnx.ModelProto()
    probe.CopyFrom(model)
    probe.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = open_session(probe.SerializeToString())
    inputs = [argument.name for argument in session.get_inputs()]
    runs = [session.run(names, dict(zip(inputs, sample, strict=True))) for sample in samples]
    ranges = {}
    for name, values in zip(names, zip(*runs, strict=True), strict=True):
        low, high = np.quantile(
            np.concatenate([v.ravel() for v in values]), [_OUTLIERS, 1 - _OUTLIERS]
        )
        ranges[name] = min(float(low), 0.0), max(float(high), 1e-6)
    return ranges


class _Writer:
    def __init__(self, graph: onnx.GraphProto, weights: dict[str, Any]) -> None:
        self.graph, self._weights = graph, dict(weights)
        self.nodes: list[onnx.NodeProto] = []
        self._quantized: dict[str, list[str]] = {}
        self._makers = {node.output[0]: node for node in graph.node}
        self._count = 0

    def _name(self) -> str:
        self._count += 1
        return f"int8_{self._count}"

    def _constant(self, value: Any) -> str:
        self.graph.initializer.append(
            numpy_helper.from_array(np.asarray(value), name := self._name())
        )
        self._weights[name] = value
        return name

    def _node(self, kind: str, inputs: Sequence[str], output: str = "", **more: Any) -> str:
        self.nodes.append(helper.make_node(kind, inputs, [output or self._name()], **more))
        return str(self.nodes[-1].output[0])

    def _bytes(self, name: str, scale: str, zero: str) -> str:
        """Quantize before a gather, not after it, when there is a third as much to do."""
        if name in self._weights:  # a table whose rows go straight into a product
            table, step, middle = (self._weights[each] for each in (name, scale, zero))
            return self._constant(np.clip(np.round(table / step) + middle, 0, 255).astype(np.uint8))
        maker = self._makers.get(name)
        if maker and maker.op_type in ("Gather", "Reshape", "Flatten"):
            attributes = {a.name: helper.get_attribute_value(a) for a in maker.attribute}
            return self._node(
                maker.op_type,
                [self._bytes(maker.input[0], scale, zero), *maker.input[1:]],
                **attributes,
            )
        return self._node("QuantizeLinear", [name, scale, zero])

    def product(self, node: onnx.NodeProto, low: float, high: float) -> None:
        source, matrix = node.input[0], self._weights[node.input[1]]
        if any(attribute.name == "transB" and attribute.i for attribute in node.attribute):
            matrix = matrix.T
        if source not in self._quantized:
            step = (high - low) / 255
            scale, zero = (
                self._constant(np.float32(step)),
                self._constant(np.uint8(round(-low / step))),
            )
            self._quantized[source] = [self._bytes(source, scale, zero), scale, zero]
        rows, scale, zero = self._quantized[source]
        steps = np.maximum(np.abs(matrix).max(axis=0), 1e-8) / _WEIGHT_RANGE
        integers = self._constant(np.round(matrix / steps).astype(np.int8))
        inputs = [
            rows,
            integers,
            scale,
            self._constant(steps.astype(np.float32)),
            zero,
            self._constant(np.int8(0)),
        ]
        self._node(
            "MatMulIntegerToFloat",
            [*inputs, *node.input[2:]],
            node.output[0],
            domain="com.microsoft",
        )

    def table(self, node: onnx.NodeProto, table: Any) -> None:
        step = np.abs(table).max() / 127
        rows = self._node(
            "Gather", [self._constant(np.round(table / step).astype(np.int8)), node.input[1]]
        )
        self._node("DequantizeLinear", [rows, self._constant(np.float32(step))], node.output[0])

    def finish(self) -> None:
        """Put the new nodes in the graph, less all that nothing needs any more."""
        needed, kept = {output.name for output in self.graph.output}, []
        for node in reversed(self.nodes):
            if not needed.isdisjoint(node.output):
                needed.update(node.input)
                kept.append(node)
        tensors = [tensor for tensor in self.graph.initializer if tensor.name in needed]
        for name, items in (("node", kept[::-1]), ("initializer", tensors), ("value_info", [])):
            self.graph.ClearField(name)
            getattr(self.graph, name).extend(items)
