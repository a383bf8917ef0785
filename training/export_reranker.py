"""Writes the reranker's graph: `python export_reranker.py`.

It is a plain BERT encoder, downloaded as safetensors. The graph holds no weights, only offsets into
that file.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from tokenizers import Tokenizer
from transformers import AutoModelForSequenceClassification

from judge.base import fetch
from judge.builder import Builder

# As in src/lib/shared/catalog.ts.
RERANKER = ("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a")
STATIC = Path(__file__).parents[1] / "static" / "graphs"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
MASKED = -1e9
SAMPLES = [
    ("which port does the API use", "The API listens on port 8080, behind the load balancer."),
    ("Wo liegen die Sitzungen?", "Сессии хранятся в Postgres."),
]


class _Bert(Builder):
    """Hidden states are [batch * seq, width], and heads [batch, heads, seq, head width]."""

    def __init__(self) -> None:
        super().__init__(fetch(RERANKER, "model.safetensors"))
        config = json.loads(fetch(RERANKER, "config.json").read_text())
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.layers: int = config["num_hidden_layers"]
        self.epsilon: float = config["layer_norm_eps"]
        op = self.op
        self.shape = op("Shape", "input_ids")
        self.heads_shape = op("Concat", self.shape, [self.heads, -1], axis=0)
        absent = op("Sub", 1.0, self.to_float("attention_mask"))
        self.mask = op("Unsqueeze", op("Mul", absent, MASKED), [1, 2])

    def weights(self, name: str) -> tuple[str, str]:
        return self.external(f"{name}.weight"), self.external(f"{name}.bias")

    def norm(self, x: str, name: str) -> str:
        scale, shift = self.weights(f"{name}.LayerNorm")
        return self.op("LayerNormalization", x, scale, shift, epsilon=self.epsilon)

    def linear(self, x: str, name: str, output: str = "") -> str:
        return self.op("Gemm", x, *self.weights(name), transB=1, output=output)

    def embed(self) -> str:
        op, name = self.op, "bert.embeddings"
        words, types, places = (
            self.external(f"{name}.{kind}_embeddings.weight")
            for kind in ("word", "token_type", "position")
        )
        x = op("Add", op("Gather", words, "input_ids"), op("Gather", types, "token_type_ids"))
        x = op("Add", x, op("Slice", places, [0], op("Shape", "input_ids", start=1), [0]))
        return op("Reshape", self.norm(x, name), [-1, self.width])

    def attention(self, x: str, name: str) -> str:
        op = self.op

        def by_head(part: str, perm: list[int]) -> str:
            split = op("Reshape", self.linear(x, f"{name}.self.{part}"), self.heads_shape)
            return op("Transpose", split, perm=perm)

        scores = op("MatMul", by_head("query", [0, 2, 1, 3]), by_head("key", [0, 2, 3, 1]))
        scores = op("Add", op("Mul", scores, (self.heads / self.width) ** 0.5), self.mask)
        context = op("MatMul", op("Softmax", scores, axis=-1), by_head("value", [0, 2, 1, 3]))
        context = op("Reshape", op("Transpose", context, perm=[0, 2, 1, 3]), [-1, self.width])
        return self.added(x, context, f"{name}.output")

    def added(self, x: str, branch: str, name: str) -> str:
        return self.norm(self.op("Add", x, self.linear(branch, f"{name}.dense")), name)

    def states(self) -> str:
        x = self.embed()
        for index in range(self.layers):
            name = f"bert.encoder.layer.{index}"
            x = self.attention(x, f"{name}.attention")
            wide = self.gelu(self.linear(x, f"{name}.intermediate.dense"))
            x = self.added(x, wide, f"{name}.output")
        return self.op("Reshape", x, self.op("Concat", self.shape, [-1], axis=0))


def build() -> onnx.ModelProto:
    bert = _Bert()
    first = bert.op("Gather", bert.states(), bert.constant(np.array(0, np.int64)), axis=1)
    bert.linear(bert.op("Tanh", bert.linear(first, "bert.pooler.dense")), "classifier", "logits")
    model = bert.model(INPUTS, "logits", classes=1)
    model.graph.name = "reranker"
    return model


def verify(graph: bytes) -> None:
    """Compares ONNX Runtime with Transformers, on a padded batch."""
    tokenizer = Tokenizer.from_file(str(fetch(RERANKER, "tokenizer.json")))
    tokenizer.enable_padding()
    batch = tokenizer.encode_batch(SAMPLES)
    columns = zip(*((row.ids, row.attention_mask, row.type_ids) for row in batch), strict=True)
    inputs = {name: torch.tensor(rows) for name, rows in zip(INPUTS, columns, strict=True)}

    weights = fetch(RERANKER, "model.safetensors")
    model = AutoModelForSequenceClassification.from_pretrained(weights.parent)
    with torch.no_grad():
        expected = model(**inputs)[0].numpy()

    data = np.fromfile(weights, np.uint8)
    options = onnxruntime.SessionOptions()
    options.add_external_initializers_from_files_in_memory([weights.name], [data], [len(data)])
    session = onnxruntime.InferenceSession(graph, options)
    found = session.run(None, {name: rows.numpy() for name, rows in inputs.items()})[0]
    gap = np.abs(found - expected).max()
    print(f"{len(graph) / 1e3:.0f} kB; differs from Transformers by {gap:.6f}")
    if not gap < 0.001:
        raise SystemExit("The graph does not match the model, and was not written.")


def main() -> None:
    graph = build().SerializeToString()
    verify(graph)
    (STATIC / "reranker.onnx").write_bytes(graph)


if __name__ == "__main__":
    main()
