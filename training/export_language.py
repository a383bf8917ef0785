"""Writes the graphs of the chat models that run on WASM: `python export_language.py`.

Like the other graphs they hold no weights, only offsets into the downloaded safetensors file. Its
bfloat16 weights are widened once, when the graph is loaded.

A run takes `input_ids` [new] and `past` [seen, 2 * layers, key heads, head width]. It gives the
`logits` of the last token, and `fresh`, the new tokens' rows for `past`. With time as the first
axis, the caller can keep any prefix of a prompt by cutting one array.
"""

import json
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import TensorProto, helper
from tokenizers import Tokenizer
from transformers import AutoModelForCausalLM

from judge.base import fetch
from judge.builder import IR_VERSION, OPSET, Builder

STATIC = Path(__file__).parents[1] / "static" / "graphs"
MASKED = -1e9
SAMPLE = "<|im_start|>user\nWhich port does the API use?<|im_end|>\n<|im_start|>assistant\n"
# The repositories and revisions are those of src/lib/shared/catalog.ts.
MODELS = {
    "smollm2-135m": (
        "HuggingFaceTB/SmolLM2-135M-Instruct",
        "12fd25f77366fa6b3b4b768ec3050bf629380bac",
    ),
    "smollm2-360m": (
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "a10cc1512eabd3dde888204e902eca88bddb4951",
    ),
}


class _Llama(Builder):
    def __init__(self, source: tuple[str, str]) -> None:
        super().__init__(fetch(source, "model.safetensors"))
        config = json.loads(fetch(source, "config.json").read_text())
        self.layers: int = config["num_hidden_layers"]
        self.key_heads: int = config["num_key_value_heads"]
        self.group: int = config["num_attention_heads"] // self.key_heads
        self.head_width: int = config["hidden_size"] // config["num_attention_heads"]
        self.epsilon: float = config["rms_norm_eps"]
        self.fresh: list[str] = []

        op = self.op
        seen, new = (op("Squeeze", op("Shape", name, end=1)) for name in ("past", "input_ids"))
        total = op("Add", seen, new)
        first, end = self.to_float(seen), self.to_float(total)
        places = op("Unsqueeze", op("Range", first, end, 1.0), [1])
        self.mask = op(
            "Mul", self.to_float(op("Greater", op("Range", 0.0, end, 1.0), places)), MASKED
        )
        rates = config["rope_theta"] ** -(np.arange(0, self.head_width, 2) / self.head_width)
        angles = op("Mul", places, self.constant(np.tile(rates, 2).astype(np.float32)))
        self.cos, self.sin = (op("Unsqueeze", op(kind, angles), [1]) for kind in ("Cos", "Sin"))

    def weight(self, name: str) -> str:
        stored = self.external(f"model.{name}.weight")
        self._tensors[stored].data_type = TensorProto.BFLOAT16
        return self.to_float(stored)

    def linear(self, x: str, name: str) -> str:
        return self.op("Gemm", x, self.weight(name), transB=1)

    def norm(self, x: str, name: str) -> str:
        op = self.op
        power = op("Add", op("ReduceMean", op("Mul", x, x), axes=[-1]), self.epsilon)
        return op("Mul", op("Div", x, op("Sqrt", power)), self.weight(name))

    def rotate(self, x: str) -> str:
        op, half = self.op, self.head_width // 2
        low, high = op("Slice", x, [0], [half], [2]), op("Slice", x, [half], [2 * half], [2])
        turned = op("Concat", op("Neg", high), low, axis=2)
        return op("Add", op("Mul", x, self.cos), op("Mul", turned, self.sin))

    def with_past(self, rows: str) -> str:
        """The rows of all tokens so far, as [tokens, 1, key heads, head width]."""
        past = self.op("Gather", "past", [len(self.fresh)], axis=1)
        self.fresh.append(self.op("Unsqueeze", rows, [1]))
        return self.op("Concat", past, self.fresh[-1], axis=0)

    def attention(self, x: str, name: str) -> str:
        op, width = self.op, self.head_width
        q, k, v = (
            op("Reshape", self.linear(x, f"{name}.{part}_proj"), [0, -1, width]) for part in "qkv"
        )
        q = op("Reshape", self.rotate(q), [0, self.key_heads, self.group, width])
        keys = op("Transpose", self.with_past(self.rotate(k)), perm=[2, 1, 3, 0])
        values = op("Transpose", self.with_past(v), perm=[2, 1, 0, 3])
        scores = op("MatMul", op("Transpose", q, perm=[1, 2, 0, 3]), keys)
        scores = op("Add", op("Mul", scores, width**-0.5), self.mask)
        context = op("MatMul", op("Softmax", scores, axis=-1), values)
        context = op("Reshape", op("Transpose", context, perm=[2, 0, 1, 3]), [0, -1])
        return self.linear(context, f"{name}.o_proj")

    def feed_forward(self, x: str, name: str) -> str:
        op, gate = self.op, self.linear(x, f"{name}.gate_proj")
        wide = op("Mul", op("Mul", gate, op("Sigmoid", gate)), self.linear(x, f"{name}.up_proj"))
        return self.linear(wide, f"{name}.down_proj")

    def build(self, title: str) -> onnx.ModelProto:
        op, table = self.op, self.weight("embed_tokens")
        x = op("Gather", table, "input_ids")
        for index in range(self.layers):
            name = f"layers.{index}"
            normed = self.norm(x, f"{name}.input_layernorm")
            x = op("Add", x, self.attention(normed, f"{name}.self_attn"))
            normed = self.norm(x, f"{name}.post_attention_layernorm")
            x = op("Add", x, self.feed_forward(normed, f"{name}.mlp"))
        op("Gemm", self.norm(op("Gather", x, [-1]), "norm"), table, transB=1, output="logits")
        op("Concat", *self.fresh, axis=1, output="fresh")

        row = [2 * self.layers, self.key_heads, self.head_width]
        value, real = helper.make_tensor_value_info, TensorProto.FLOAT
        graph = helper.make_graph(
            self._nodes,
            title,
            [value("input_ids", TensorProto.INT64, ["new"]), value("past", real, ["seen", *row])],
            [value("logits", real, [1, "tokens"]), value("fresh", real, ["new", *row])],
            list(self._tensors.values()),
        )
        opsets = [helper.make_opsetid("", OPSET)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=IR_VERSION)


def verify(graph: bytes, source: tuple[str, str]) -> float:
    """The greatest difference from Transformers, for a prompt that is read in two runs."""
    ids = Tokenizer.from_file(str(fetch(source, "tokenizer.json"))).encode(SAMPLE).ids
    weights = fetch(source, "model.safetensors")
    with torch.no_grad():
        model = AutoModelForCausalLM.from_pretrained(weights.parent, dtype=torch.float32)
        expected = model(torch.tensor([ids])).logits[0, -1].numpy()

    data = np.fromfile(weights, np.uint8)
    options = onnxruntime.SessionOptions()
    options.add_external_initializers_from_files_in_memory([weights.name], [data], [len(data)])
    session = onnxruntime.InferenceSession(graph, options)
    past = np.zeros([0, *session.get_inputs()[1].shape[1:]], np.float32)
    for part in (ids[:9], ids[9:]):
        logits, fresh = session.run(None, {"input_ids": np.array(part), "past": past})
        past = np.concatenate([past, fresh])
    return float(np.abs(logits[0] - expected).max())


def main() -> None:
    for name, source in MODELS.items():
        graph = _Llama(source).build(name).SerializeToString()
        gap = verify(graph, source)
        print(f"{name}: {len(graph) / 1e3:.0f} kB; differs from Transformers by {gap:.6f}")
        if not gap < 0.001:
            raise SystemExit("The graph does not match the model, and was not written.")
        (STATIC / f"{name}.onnx").write_bytes(graph)


if __name__ == "__main__":
    main()
