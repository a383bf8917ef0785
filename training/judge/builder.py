"""A small builder of ONNX graphs whose large weights stay in a safetensors file."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

OPSET = 17
IR_VERSION = 8

Operand = str | float | list[int]
"""A value's name, a float32 scalar or an int64 vector."""


class Place(NamedTuple):
    """Where a tensor's bytes are."""

    location: str
    offset: int
    length: int
    dims: list[int]
    kind: int = TensorProto.FLOAT


class Builder:
    def __init__(self, safetensors: Path, without: str | None = None) -> None:
        """`without` names a tensor whose bytes are cut from the file before the graph gets it."""
        with safetensors.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            self._header = json.loads(file.read(header_size))
        self._data_start = 8 + header_size
        self._cut: list[int] = self._header[without]["data_offsets"] if without else [0, 0]
        self._location = safetensors.name
        self._nodes: list[onnx.NodeProto] = []
        self._tensors: dict[str, onnx.TensorProto] = {}

    def dims(self, name: str) -> list[int]:
        return list(self._header[name]["shape"])

    def external(self, name: str) -> str:
        """A base weight, named by its offset in the safetensors file."""
        start, end = self._header[name]["data_offsets"]
        cut = self._cut[1] - self._cut[0] if start >= self._cut[1] else 0
        offset = self._data_start + start - cut
        return self.placed(Place(self._location, offset, end - start, self.dims(name)), name)

    def placed(self, place: Place, name: str = "") -> str:
        name = name or f"{place.location}{place.offset}"
        tensor = TensorProto(name=name, dims=place.dims)
        tensor.data_type, tensor.data_location = place.kind, TensorProto.EXTERNAL
        for key in ("location", "offset", "length"):
            tensor.external_data.add(key=key, value=str(getattr(place, key)))
        self._tensors[name] = tensor
        return name

    def constant(self, array: np.ndarray, name: str = "") -> str:
        name = name or f"constant{len(self._tensors)}"
        self._tensors[name] = numpy_helper.from_array(array, name)
        return name

    def half(self, array: np.ndarray) -> str:
        """Stored as float16, and widened once when the graph is loaded."""
        return self.to_float(self.constant(array.astype(np.float16)))

    def to_float(self, x: str) -> str:
        return self.op("Cast", x, to=TensorProto.FLOAT)

    def gelu(self, x: str) -> str:
        """Spelt as the runtime's optimiser expects, so that it becomes one kernel."""
        erf = self.op("Erf", self.op("Div", x, 2**0.5))
        return self.op("Mul", self.op("Mul", x, self.op("Add", erf, 1.0)), 0.5)

    def op(self, kind: str, *operands: Operand, output: str = "", **attributes: object) -> str:
        output = output or f"{kind}{len(self._nodes)}"
        inputs = [self._name(operand) for operand in operands]
        self._nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def _name(self, operand: Operand) -> str:
        if isinstance(operand, str):
            return operand
        dtype = np.int64 if isinstance(operand, list) else np.float32
        return self.constant(np.array(operand, dtype), repr(operand))

    def model(self, inputs: list[str], output: str, classes: int) -> onnx.ModelProto:
        return self.assemble(
            [helper.make_tensor_value_info(n, TensorProto.INT64, ["batch", "seq"]) for n in inputs],
            [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["batch", classes])],
        )

    def assemble(
        self, inputs: list[onnx.ValueInfoProto], outputs: list[onnx.ValueInfoProto]
    ) -> onnx.ModelProto:
        tensors = list(self._tensors.values())
        graph = helper.make_graph(self._nodes, "judge", inputs, outputs, tensors)
        domains = sorted({node.domain for node in self._nodes})
        opsets = [helper.make_opsetid(domain, 1 if domain else OPSET) for domain in domains]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)
