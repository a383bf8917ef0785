"""The graph that the app runs once, after the download, to make the judge's weights.

It holds the adapter and points into the base's safetensors file, less its token table. Its
outputs, joined in order, are the file that the graphs of `graph.py` point into.
"""

import math

import numpy as np
import onnx
from onnx import TensorProto, helper

from .base import HEAD_WIDTH, HEADS, JUDGE, NORM_EPSILON, WINDOW, fetch
from .builder import Builder, Place
from .model import REACH, position_rows

TOKEN_TABLE = "deberta.embeddings.word_embeddings.weight"
PREPARED = "prepared"


class Recipe(Builder):
    """Each method gives the places of what it adds, and adds nothing when asked again."""

    def __init__(self, adapter: dict[str, np.ndarray]) -> None:
        super().__init__(fetch(JUDGE, "model.safetensors"), without=TOKEN_TABLE)
        self._adapter = adapter
        self._places: dict[str, Place] = {}
        self._size = 0
        table = self.op(
            "LayerNormalization",
            self.external("deberta.encoder.rel_embeddings.weight"),
            self.external("deberta.encoder.LayerNorm.weight"),
            self.external("deberta.encoder.LayerNorm.bias"),
            epsilon=NORM_EPSILON,
        )
        rows, near = position_rows(), slice(REACH - WINDOW, REACH + WINDOW)
        self._positions = {
            "key": self.op("Gather", table, rows[near]),
            "query": self.op("Gather", table, (rows[:1] + rows[:0:-1])[near]),
        }

    def _keep(self, name: str, value: str, dims: list[int], kind: int = TensorProto.FLOAT) -> None:
        length = math.prod(dims) * (1 if kind == TensorProto.INT8 else 4)
        self.op("Identity", value, output=f"{len(self._places):04}")
        self._places[name] = Place(PREPARED, self._size, length, dims, kind)
        self._size += length

    def joined(self, names: list[str]) -> Place:
        """Vectors of the base, end to end."""
        if names[0] not in self._places:
            size = sum(self.dims(name)[0] for name in names)
            self._keep(names[0], self.op("Concat", *map(self.external, names), axis=0), [size])
        return self._places[names[0]]

    def matrix(self, bases: list[str], name: str) -> tuple[Place, Place]:
        """The base's matrices side by side, with the adapter merged in: int8, and their scales."""
        op, scales = self.op, f"{name}.scales"
        if name not in self._places:
            up, down = self._adapter[f"{name}.up"], self._adapter[f"{name}.down"]
            base = op("Concat", *(self.external(f"{base}.weight") for base in bases), axis=0)
            merged = op("Gemm", self.half(up), self.half(down), base)
            scale = op("Div", op("ReduceMax", op("Abs", merged), axes=[1], keepdims=0), 127.0)
            zeros = op("Cast", op("Mul", scale, 0.0), to=TensorProto.INT8)
            whole = op("Transpose", op("QuantizeLinear", merged, scale, zeros, axis=0))
            self._keep(name, whole, [down.shape[1], len(up)], TensorProto.INT8)
            self._keep(scales, scale, [len(up)])
        return self._places[name], self._places[scales]

    def positions(self, base: str, part: str) -> Place:
        """The relative positions through one of the base's projections, by head."""
        op, name = self.op, f"{base}.positions"
        if name not in self._places:
            weight, bias = self.external(f"{base}.weight"), self.external(f"{base}.bias")
            table = op("Gemm", self._positions[part], weight, bias, transB=1)
            table = op("Transpose", op("Reshape", table, [-1, HEADS, HEAD_WIDTH]), perm=[1, 2, 0])
            self._keep(name, table, [HEADS, HEAD_WIDTH, 2 * WINDOW])
        return self._places[name]

    def finish(self) -> onnx.ModelProto:
        outputs = [
            helper.make_tensor_value_info(f"{index:04}", place.kind, place.dims)
            for index, place in enumerate(self._places.values())
        ]
        return self.assemble([], outputs)
