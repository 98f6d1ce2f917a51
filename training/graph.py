"""Writes the encoder's ONNX graph. It has no weights: they are given to it when it is loaded."""

from typing import Any

from onnx import NodeProto, TensorProto, helper

from conch_desktop.encoder.weights import HEADS, LAYERS, MATRICES, WIDTH


class _Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.tensors: list[TensorProto] = []

    def node(self, kind: str, *inputs: str, domain: str = "", **attributes: Any) -> str:
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], domain=domain, **attributes))
        return output

    def weight(self, name: str, *shape: int, kind: int = TensorProto.FLOAT) -> str:
        tensor = TensorProto(name=name, dims=shape, data_type=kind, data_location=TensorProto.EXTERNAL)
        tensor.external_data.add(key="location", value="given")
        self.tensors.append(tensor)
        return name

    def dense(self, states: str, layer: int, matrix: str) -> str:
        name, (rows, columns) = f"{layer}.{matrix}", MATRICES[matrix]
        weights = self.weight(f"{name}.weight", rows, columns, kind=TensorProto.INT8)
        scale, bias = self.weight(f"{name}.scale", columns), self.weight(f"{name}.bias", columns)
        return self.node("DynamicQuantizeMatMul", states, weights, scale, "", bias, domain="com.microsoft")

    def normalised(self, states: str, name: str) -> str:
        weight, bias = self.weight(f"{name}.weight", WIDTH), self.weight(f"{name}.bias", WIDTH)
        return self.node("LayerNormalization", states, weight, bias, epsilon=1e-12)


def encoder_graph() -> bytes:
    """From the sum of a text's embeddings, shaped (1, tokens, width), to the last layer's states."""
    graph = _Graph()
    states = graph.normalised("embeddings", "norm")
    for layer in range(LAYERS):
        parts = [graph.dense(states, layer, name) for name in ("query", "key", "value")]
        attended = graph.node("MultiHeadAttention", *parts, domain="com.microsoft", num_heads=HEADS)
        states = graph.node("Add", states, graph.dense(attended, layer, "attended"))
        states = graph.normalised(states, f"{layer}.attended_norm")
        wide = graph.node("Gelu", graph.dense(states, layer, "widen"), domain="com.microsoft")
        states = graph.normalised(graph.node("Add", states, graph.dense(wide, layer, "narrow")), f"{layer}.norm")
    given, made = (
        helper.make_tensor_value_info(n, TensorProto.FLOAT, (1, "tokens", WIDTH)) for n in ("embeddings", states)
    )
    whole = helper.make_graph(graph.nodes, "encoder", [given], [made], graph.tensors)
    operators = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    return bytes(helper.make_model(whole, opset_imports=operators, ir_version=8).SerializeToString())
