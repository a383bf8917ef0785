"""`model.py` as an ONNX graph whose weights are those that `recipe.py` makes.

The app looks the tokens up itself, and passes their rows as `words`.
"""

import numpy as np
import onnx
from onnx import TensorProto, helper

from .base import CLOSE, HEAD_WIDTH, HEADS, JUDGE, LAYERS, NORM_EPSILON, WIDTH, WINDOW, fetch
from .builder import Builder
from .evaluate import Temperatures
from .example import CLASSES, TAGS
from .model import MASKED, SCORE_SCALE
from .recipe import Recipe

END = 2**31 - 1
CONTRIB = "com.microsoft"
INPUTS = ("input_ids", "attention_mask")
PARTS = ("query", "key", "value")


class _Graph(Builder):
    """Hidden states are [batch * seq, WIDTH], and heads [HEADS, batch, seq, HEAD_WIDTH]."""

    def __init__(self, adapter: dict[str, np.ndarray], recipe: Recipe, integer: bool) -> None:
        super().__init__(fetch(JUDGE, "model.safetensors"))
        self.adapter, self.recipe, self.integer = adapter, recipe, integer
        op = self.op
        self.length = length = op("Shape", "input_ids", start=1)
        batch = op("Shape", "input_ids", end=1)
        self.present = op("Unsqueeze", self.to_float("attention_mask"), [1])
        self.mask = op("Mul", op("Sub", 1.0, self.present), MASKED)
        self.near = op("Sub", [WINDOW], length), op("Add", [WINDOW], length)
        self.heads_shape = op("Concat", [HEADS], batch, length, [-1], axis=0)
        self.flat_shape = op("Concat", [HEADS], batch, [-1], axis=0)

    def vector(self, *names: str) -> str:
        return self.placed(self.recipe.joined(list(names)))

    def norm(self, x: str, name: str) -> str:
        scale, shift = (self.vector(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift, epsilon=NORM_EPSILON)

    def linear(self, x: str, name: str, *bases: str) -> str:
        op = self.op
        weight, scales = map(self.placed, self.recipe.matrix(list(bases), name))
        bias = self.vector(*(f"{base}.bias" for base in bases))
        if not self.integer:
            return op("Gemm", x, op("Mul", self.to_float(weight), scales), bias)
        # Each token has its own scale: a few have far larger values, and would blur the others.
        step = op("Div", op("ReduceMax", op("Abs", x), axes=[1], keepdims=0), 127.0)
        middle = self.constant(np.array(128, np.uint8), "middle")
        whole = op("QuantizeLinear", x, step, op("Expand", middle, op("Shape", step)), axis=0)
        product = op("MatMulIntegerToFloat", whole, weight, 1.0, scales, middle, domain=CONTRIB)
        return op("Add", op("Mul", product, op("Unsqueeze", step, [1])), bias)

    def overlap(self, words: str) -> str:
        op = self.op

        def across_tokens(kind: str, x: str) -> str:
            return op(kind, op("Unsqueeze", x, [2]), op("Unsqueeze", x, [1]))

        ids = self.to_float("input_ids")
        separator = self.to_float(op("Equal", ids, float(CLOSE)))
        passed = op("CumSum", separator, self.constant(np.array(1, np.int32)), exclusive=1)
        side = op("Clip", passed, 0.0, 1.0)
        across = op("Mul", op("Abs", across_tokens("Sub", side)), self.present)
        same = op("Mul", self.to_float(across_tokens("Equal", ids)), across)
        padded = op("Pad", same, [0, 1, 1, 0, 1, 1])
        same_before = op("Mul", same, op("Slice", padded, [0, 0], [-2, -2], [1, 2]))
        same_after = op("Mul", same, op("Slice", padded, [2, 2], [END, END], [1, 2]))
        unit = op("Div", words, op("ReduceL2", words, axes=[2]))
        similar = op("Mul", op("MatMul", unit, op("Transpose", unit, perm=[0, 2, 1])), across)
        rarity = op("Sub", op("Div", op("Log", op("Add", ids, 1.0)), 6.0), 1.0)
        features = [op("Unsqueeze", feature, [2]) for feature in (side, rarity)]
        features += [op("ReduceMax", m, axes=[2]) for m in (same, same_before, same_after, similar)]
        return op("Concat", *features, axis=2)

    def embed(self) -> str:
        op, adapter = self.op, self.adapter
        hidden = op("MatMul", self.overlap("words"), self.constant(adapter["overlap_in.weight"].T))
        hidden = op("Relu", op("Add", hidden, self.constant(adapter["overlap_in.bias"])))
        marks = op("MatMul", hidden, self.constant(adapter["overlap_out.weight"].T))
        x = op("Add", self.norm("words", "deberta.embeddings"), marks)
        return op("Reshape", x, [-1, WIDTH])

    def by_offset(self, rows: str, name: str, part: str) -> str:
        op = self.op
        table = self.placed(self.recipe.positions(f"{name}.attention.self.{part}_proj", part))
        scores = op("MatMul", rows, op("Slice", table, *self.near, [2]))
        scores = op("Slice", op("Reshape", scores, self.flat_shape), self.length, [END], [2])
        return op("Slice", op("Reshape", scores, self.heads_shape), [0], self.length, [3])

    def attention(self, x: str, name: str, index: int) -> tuple[str, str]:
        """The scores before softmax, and the values."""
        op = self.op
        bases = (f"{name}.attention.self.{part}_proj" for part in PARTS)
        projected = self.linear(x, f"layers.{index}.project", *bases)
        heads = op("Transpose", op("Reshape", projected, [0, -1, HEAD_WIDTH]), perm=[1, 0, 2])
        rows = {
            part: op("Slice", heads, [place * HEADS], [(place + 1) * HEADS], [0])
            for place, part in enumerate(PARTS)
        }
        query, key, value = (op("Reshape", part, self.heads_shape) for part in rows.values())
        by_key = op("MatMul", key, op("Transpose", query, perm=[0, 1, 3, 2]))
        by_key = op("Add", by_key, self.by_offset(rows["key"], name, "query"))
        scores = op("Transpose", by_key, perm=[0, 1, 3, 2])
        scores = op("Add", scores, self.by_offset(rows["query"], name, "key"))
        return op("Add", op("Mul", scores, SCORE_SCALE), self.mask), value

    def layer(self, x: str, index: int) -> str:
        op, name = self.op, f"deberta.encoder.layer.{index}"
        scores, value = self.attention(x, name, index)
        context = op("MatMul", op("Softmax", scores, axis=-1), value)
        context = op("Reshape", op("Transpose", context, perm=[1, 2, 0, 3]), [-1, WIDTH])
        mixed = self.linear(context, f"layers.{index}.mix", f"{name}.attention.output.dense")
        x = self.norm(op("Add", x, mixed), f"{name}.attention.output")
        wide = self.gelu(self.linear(x, f"layers.{index}.expand", f"{name}.intermediate.dense"))
        fed = self.linear(wide, f"layers.{index}.reduce", f"{name}.output.dense")
        return self.norm(op("Add", x, fed), f"{name}.output")

    def head(self, x: str, name: str, temperature: float, output: str = "") -> str:
        parts = (
            self.constant(self.adapter[f"{name}.{p}"] / temperature) for p in ("weight", "bias")
        )
        return self.op("Gemm", x, *parts, transB=1, output=output)

    def finish(self, heat: Temperatures) -> onnx.ModelProto:
        x = self.embed()
        for index in range(LAYERS):
            x = self.layer(x, index)
        first = self.op("Slice", x, [0], [END], [0], self.length)
        self.head(
            self.gelu(self.linear(first, "pool", "pooler.dense")), "head", heat.pair, "logits"
        )
        self.head(x, "head_tokens", heat.piece, "tags")
        value = helper.make_tensor_value_info
        inputs = [value(name, TensorProto.INT64, ["batch", "seq"]) for name in INPUTS]
        inputs.append(value("words", TensorProto.FLOAT, ["batch", "seq", WIDTH]))
        logits = value("logits", TensorProto.FLOAT, ["batch", len(CLASSES)])
        return self.assemble(
            inputs, [logits, value("tags", TensorProto.FLOAT, ["tokens", len(TAGS)])]
        )


def build(adapter: dict[str, np.ndarray], heat: Temperatures) -> dict[str, bytes]:
    """The recipe, and a graph for each device. WebGPU multiplies in float32, WASM in integers."""
    recipe = Recipe(adapter)
    graphs = {
        "judge": _Graph(adapter, recipe, integer=True).finish(heat),
        "judge-webgpu": _Graph(adapter, recipe, integer=False).finish(heat),
        "recipe": recipe.finish(),
    }
    return {name: graph.SerializeToString() for name, graph in graphs.items()}
