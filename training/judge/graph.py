"""`model.py` as an ONNX graph that holds the adapter but none of the base's weights.

Whatever depends on weights alone (merging the adapter, projecting the relative positions) is a
constant subgraph, which ONNX Runtime folds when it loads the model.
"""

import numpy as np
import onnx

from .base import HEAD_WIDTH, HEADS, JUDGE, LAYERS, NORM_EPSILON, SEPARATOR, WIDTH, fetch
from .builder import Builder
from .model import MASKED, REACH, SCORE_SCALE, position_rows

END = 2**31 - 1


class _Graph(Builder):
    """Hidden states are [batch * seq, WIDTH], and heads [HEADS, batch, seq, HEAD_WIDTH]."""

    def __init__(self, adapter: dict[str, np.ndarray]) -> None:
        super().__init__(fetch(JUDGE, "model.safetensors"))
        self.adapter = adapter
        op = self.op
        self.length = length = op("Shape", "input_ids", start=1)
        batch = op("Shape", "input_ids", end=1)
        self.present = op("Unsqueeze", self.to_float("attention_mask"), [1])
        self.mask = op("Mul", op("Sub", 1.0, self.present), MASKED)
        self.near = op("Sub", [REACH], length), op("Add", [REACH], length)
        self.heads_shape = op("Concat", [HEADS], batch, length, [-1], axis=0)
        self.flat_shape = op("Concat", [HEADS], batch, [-1], axis=0)
        table = self.external("deberta.encoder.rel_embeddings.weight")
        rows, table = position_rows(), self.norm(table, "deberta.encoder")
        self.positions = {
            "key": op("Gather", table, rows),
            "query": op("Gather", table, rows[:1] + rows[:0:-1]),
        }

    def norm(self, x: str, name: str) -> str:
        scale, shift = (self.external(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        return self.op("LayerNormalization", x, scale, shift, epsilon=NORM_EPSILON)

    def linear(self, x: str, base: str, down: str, up: np.ndarray) -> str:
        merged = self.op("Gemm", self.half(up), down, self.external(f"{base}.weight"))
        return self.op("Gemm", x, merged, self.external(f"{base}.bias"), transB=1)

    def adapted(self, x: str, base: str, name: str) -> str:
        down = self.half(self.adapter[f"{name}.down"])
        return self.linear(x, base, down, self.adapter[f"{name}.up"])

    def overlap(self, words: str) -> str:
        op = self.op

        def across_tokens(kind: str, x: str) -> str:
            return op(kind, op("Unsqueeze", x, [2]), op("Unsqueeze", x, [1]))

        ids = self.to_float("input_ids")
        separator = self.to_float(op("Equal", ids, float(SEPARATOR)))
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
        table = self.external("deberta.embeddings.word_embeddings.weight")
        words = op("Gather", table, "input_ids")
        hidden = op("MatMul", self.overlap(words), self.constant(adapter["overlap_in.weight"].T))
        hidden = op("Relu", op("Add", hidden, self.constant(adapter["overlap_in.bias"])))
        marks = op("MatMul", hidden, self.constant(adapter["overlap_out.weight"].T))
        return op("Reshape", op("Add", self.norm(words, "deberta.embeddings"), marks), [-1, WIDTH])

    def by_offset(self, rows: str, name: str, part: str) -> str:
        op, base = self.op, f"{name}.attention.self.{part}_proj"
        weight, bias = self.external(f"{base}.weight"), self.external(f"{base}.bias")
        table = op("Gemm", self.positions[part], weight, bias, transB=1)
        table = op("Transpose", op("Reshape", table, [-1, HEADS, HEAD_WIDTH]), perm=[1, 2, 0])
        scores = op("MatMul", rows, op("Slice", table, *self.near, [2]))
        scores = op("Slice", op("Reshape", scores, self.flat_shape), self.length, [END], [2])
        return op("Slice", op("Reshape", scores, self.heads_shape), [0], self.length, [3])

    def attention(self, x: str, name: str, index: int) -> tuple[str, str]:
        """The scores before softmax, and the values."""
        op = self.op
        down = self.half(self.adapter[f"layers.{index}.project.down"])
        ups = np.split(self.adapter[f"layers.{index}.project.up"], 3)
        rows = {}
        for part, up in zip(("query", "key", "value"), ups, strict=True):
            projected = self.linear(x, f"{name}.attention.self.{part}_proj", down, up)
            split = op("Reshape", projected, [-1, HEADS, HEAD_WIDTH])
            rows[part] = op("Transpose", split, perm=[1, 0, 2])
        query, key, value = (op("Reshape", part, self.heads_shape) for part in rows.values())
        by_key = op("MatMul", key, op("Transpose", query, perm=[0, 1, 3, 2]))
        by_key = op("Add", by_key, self.by_offset(rows["key"], name, "query"))
        scores = op("Transpose", by_key, perm=[0, 1, 3, 2])
        scores = op("Add", scores, self.by_offset(rows["query"], name, "key"))
        return op("Add", op("Mul", scores, SCORE_SCALE), self.mask), value

    def layer(self, x: str, index: int) -> str:
        op, name = self.op, f"deberta.encoder.layer.{index}"
        scores, value = self.attention(x, name, index)
        if index == LAYERS - 1:
            scores, x = (
                op("Slice", scores, [0], [1], [2]),
                op("Slice", x, [0], [END], [0], self.length),
            )
        context = op("MatMul", op("Softmax", scores, axis=-1), value)
        context = op("Reshape", op("Transpose", context, perm=[1, 2, 0, 3]), [-1, WIDTH])
        mixed = self.adapted(context, f"{name}.attention.output.dense", f"layers.{index}.mix")
        x = self.norm(op("Add", x, mixed), f"{name}.attention.output")
        wide = self.gelu(self.adapted(x, f"{name}.intermediate.dense", f"layers.{index}.expand"))
        fed = self.adapted(wide, f"{name}.output.dense", f"layers.{index}.reduce")
        return self.norm(op("Add", x, fed), f"{name}.output")


def build(adapter: dict[str, np.ndarray], temperature: float) -> onnx.ModelProto:
    graph = _Graph(adapter)
    x = graph.embed()
    for index in range(LAYERS):
        x = graph.layer(x, index)
    pooled = graph.gelu(graph.adapted(x, "pooler.dense", "pool"))
    head = (graph.constant(adapter[f"head.{part}"] / temperature) for part in ("weight", "bias"))
    graph.op("Gemm", pooled, *head, transB=1, output="logits")
    return graph.model(["input_ids", "attention_mask"], "logits", classes=5)
