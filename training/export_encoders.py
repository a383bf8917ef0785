"""Writes static/graphs: `python export_encoders.py`.

The multilingual embedder and the reranker are plain BERT encoders, downloaded as safetensors. Their
graphs hold no weights, only offsets into that file, as the judge's does.
"""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper
from tokenizers import Tokenizer
from transformers import AutoModel, AutoModelForSequenceClassification

from judge.base import fetch
from judge.builder import Builder

STATIC = Path(__file__).parents[1] / "static" / "graphs"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
MASKED = -1e9
SAMPLES = [
    ("which port does the API use", "The API listens on port 8080, behind the load balancer."),
    ("Wo liegen die Sitzungen?", "Сессии хранятся в Postgres."),
]


@dataclass(frozen=True)
class Encoder:
    name: str
    source: tuple[str, str]
    """The repository and revision, as in src/lib/shared/catalog.ts."""
    scores: bool
    """Whether it gives a pair's `logits`, rather than the `last_hidden_state`."""


ENCODERS = [
    Encoder(
        "multilingual",
        (
            "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
            "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        ),
        scores=False,
    ),
    Encoder(
        "reranker",
        ("cross-encoder/ms-marco-MiniLM-L6-v2", "233902d25c440f23af6f7d6e94d2946bac0bee0a"),
        scores=True,
    ),
]


class _Bert(Builder):
    """Hidden states are [batch * seq, width], and heads [batch, heads, seq, head width]."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__(fetch(encoder.source, "model.safetensors"))
        config = json.loads(fetch(encoder.source, "config.json").read_text())
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.layers: int = config["num_hidden_layers"]
        self.epsilon: float = config["layer_norm_eps"]
        self.prefix = "bert." if encoder.scores else ""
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
        op, name = self.op, f"{self.prefix}embeddings"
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

    def states(self, output: str = "") -> str:
        x = self.embed()
        for index in range(self.layers):
            name = f"{self.prefix}encoder.layer.{index}"
            x = self.attention(x, f"{name}.attention")
            wide = self.gelu(self.linear(x, f"{name}.intermediate.dense"))
            x = self.added(x, wide, f"{name}.output")
        return self.op("Reshape", x, self.op("Concat", self.shape, [-1], axis=0), output=output)


def build(encoder: Encoder) -> onnx.ModelProto:
    bert = _Bert(encoder)
    output = "logits" if encoder.scores else "last_hidden_state"
    if encoder.scores:
        first = bert.op("Gather", bert.states(), bert.constant(np.array(0, np.int64)), axis=1)
        bert.linear(bert.op("Tanh", bert.linear(first, "bert.pooler.dense")), "classifier", output)
    else:
        bert.states(output)
    model = bert.model(INPUTS, output, classes=1)
    model.graph.name = encoder.name
    if not encoder.scores:
        shape = ["batch", "seq", bert.width]
        states = helper.make_tensor_value_info(output, TensorProto.FLOAT, shape)
        model.graph.output[0].CopyFrom(states)
    return model


def verify(graph: bytes, encoder: Encoder) -> None:
    """Compares ONNX Runtime with Transformers, on a padded batch."""
    tokenizer = Tokenizer.from_file(str(fetch(encoder.source, "tokenizer.json")))
    tokenizer.enable_padding()
    batch = tokenizer.encode_batch(SAMPLES)
    columns = zip(*((row.ids, row.attention_mask, row.type_ids) for row in batch), strict=True)
    inputs = {name: torch.tensor(rows) for name, rows in zip(INPUTS, columns, strict=True)}

    weights = fetch(encoder.source, "model.safetensors")
    kind = AutoModelForSequenceClassification if encoder.scores else AutoModel
    with torch.no_grad():
        expected = kind.from_pretrained(weights.parent)(**inputs)[0].numpy()

    data = np.fromfile(weights, np.uint8)
    options = onnxruntime.SessionOptions()
    options.add_external_initializers_from_files_in_memory([weights.name], [data], [len(data)])
    session = onnxruntime.InferenceSession(graph, options)
    found = session.run(None, {name: rows.numpy() for name, rows in inputs.items()})[0]
    gap = np.abs(found - expected).max()
    print(f"{encoder.name}: {len(graph) / 1e3:.0f} kB; differs from Transformers by {gap:.6f}")
    if not gap < 0.001:
        raise SystemExit("The graph does not match the model, and was not written.")


def main() -> None:
    STATIC.mkdir(parents=True, exist_ok=True)
    for encoder in ENCODERS:
        graph = build(encoder).SerializeToString()
        verify(graph, encoder)
        (STATIC / f"{encoder.name}.onnx").write_bytes(graph)


if __name__ == "__main__":
    main()
