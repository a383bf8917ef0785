"""Writes the graphs of the multilingual embedder: `python export_granite.py`.

As with the judge, the app runs a recipe once to make int8 weights from the downloaded file, and
looks the tokens up itself. A run takes one text's `words`, and gives the first token's state.

The model puts any two texts at a cosine of about 0.75. So the graph takes away what unrelated texts
have in common, and its cosines then have the scale that Memora's thresholds expect.
"""

import json
import math
import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from safetensors.torch import load_file
from tokenizers import Tokenizer
from transformers import AutoModel

from judge.base import fetch
from judge.builder import Builder, Place
from judge.session import session_of

# As in src/lib/shared/catalog.ts.
GRANITE = (
    "ibm-granite/granite-embedding-97m-multilingual-r2",
    "d0638e6c9b1f30388df3fd3187951b547c422883",
)
STATIC = Path(__file__).parents[1] / "static" / "graphs"
DATA = Path(__file__).parent / "data"
TOKEN_TABLE = "embeddings.tok_embeddings.weight"
PREPARED = "prepared"
MASKED = -1e9
LANGUAGES = ("en", "de")
TEXTS_PER_LANGUAGE = 400
KEPT = 0.2
"""The share of the main common direction that stays. With it, the cosines of unrelated, related
and equal texts in `data/histories` are spread much as the default embedder's are."""
SAMPLES = [
    "which port does the API use",
    "Wo liegen die Sitzungen? Сессии хранятся в Postgres.",
    "The importer reads each row, checks it against the schema and stops at a bad one. " * 12,
]

Embed = Callable[[str], np.ndarray]


class _Recipe(Builder):
    """Its outputs, joined in order, are the file that the other graphs point into."""

    def __init__(self) -> None:
        super().__init__(fetch(GRANITE, "model.safetensors"), without=TOKEN_TABLE)
        self._places: dict[str, Place] = {}
        self._size = 0

    def _widened(self, name: str) -> str:
        stored = self.external(name)
        self._tensors[stored].data_type = TensorProto.BFLOAT16
        return self.to_float(stored)

    def _keep(self, name: str, value: str, dims: list[int], kind: int = TensorProto.FLOAT) -> None:
        length = math.prod(dims) * (1 if kind == TensorProto.INT8 else 4)
        self.op("Identity", value, output=f"{len(self._places):04}")
        self._places[name] = Place(PREPARED, self._size, length, dims, kind)
        self._size += length

    def vector(self, name: str) -> Place:
        if name not in self._places:
            self._keep(name, self._widened(name), self.dims(name))
        return self._places[name]

    def matrix(self, name: str) -> tuple[Place, Place]:
        op, scales, (rows, columns) = self.op, f"{name}.scales", self.dims(name)
        if name not in self._places:
            wide = self._widened(name)
            scale = op("Div", op("ReduceMax", op("Abs", wide), axes=[1], keepdims=0), 127.0)
            zeros = op("Cast", op("Mul", scale, 0.0), to=TensorProto.INT8)
            whole = op("Transpose", op("QuantizeLinear", wide, scale, zeros, axis=0))
            self._keep(name, whole, [columns, rows], TensorProto.INT8)
            self._keep(scales, scale, [rows])
        return self._places[name], self._places[scales]

    def finish(self) -> onnx.ModelProto:
        outputs = [
            helper.make_tensor_value_info(f"{index:04}", place.kind, place.dims)
            for index, place in enumerate(self._places.values())
        ]
        return self.assemble([], outputs)


class _ModernBert(Builder):
    """Hidden states are [seq, width], and heads [heads, seq, head width]."""

    def __init__(self, recipe: _Recipe, integer: bool) -> None:
        super().__init__(fetch(GRANITE, "model.safetensors"))
        self.recipe, self.integer = recipe, integer
        self.config = config = json.loads(fetch(GRANITE, "config.json").read_text())
        self.width: int = config["hidden_size"]
        self.heads: int = config["num_attention_heads"]
        self.head_width = self.width // self.heads

        op = self.op
        length = self.to_float(op("Squeeze", op("Shape", "words", start=1, end=2)))
        row = op("Range", 0.0, length, 1.0)
        column = op("Unsqueeze", row, [1])
        far = op("Greater", op("Abs", op("Sub", row, column)), config["local_attention"] / 2)
        self.local_mask = op("Mul", self.to_float(far), MASKED)
        self.turns: dict[str, tuple[str, str]] = {}
        signs = self.constant(np.repeat([-1, 1], self.head_width // 2).astype(np.float32))
        for reach in ("global", "local"):
            steps = np.arange(0, self.head_width, 2) / self.head_width
            rates = np.tile(config[f"{reach}_rope_theta"] ** -steps, 2).astype(np.float32)
            angles = op("Mul", column, self.constant(rates))
            self.turns[reach] = op("Cos", angles), op("Mul", op("Sin", angles), signs)

    def norm(self, x: str, name: str) -> str:
        scale = self.placed(self.recipe.vector(f"{name}.weight"))
        return self.op("LayerNormalization", x, scale, epsilon=self.config["norm_eps"])

    def linear(self, x: str, name: str) -> str:
        op = self.op
        weight, scales = map(self.placed, self.recipe.matrix(f"{name}.weight"))
        if not self.integer:
            return op("MatMul", x, op("Mul", self.to_float(weight), scales))
        # Each token has its own scale: a few have far larger values, and would blur the others.
        step = op("Div", op("ReduceMax", op("Abs", x), axes=[1], keepdims=0), 127.0)
        middle = self.constant(np.array(128, np.uint8), "middle")
        whole = op("QuantizeLinear", x, step, op("Expand", middle, op("Shape", step)), axis=0)
        product = op(
            "MatMulIntegerToFloat", whole, weight, 1.0, scales, middle, domain="com.microsoft"
        )
        return op("Mul", product, op("Unsqueeze", step, [1]))

    def part(self, x: str, place: int, size: int, axis: int) -> str:
        return self.op("Slice", x, [place * size], [(place + 1) * size], [axis])

    def attention(self, x: str, name: str, reach: str) -> str:
        op, (cos, sin) = self.op, self.turns[reach]
        split = op("Reshape", self.linear(x, f"{name}.Wqkv"), [0, -1, self.head_width])
        heads = op("Transpose", split, perm=[1, 0, 2])
        both = self.part(heads, 0, 2 * self.heads, 0)
        halves = (self.part(both, place, self.head_width // 2, 2) for place in (1, 0))
        both = op("Add", op("Mul", both, cos), op("Mul", op("Concat", *halves, axis=2), sin))
        query, key = (self.part(both, place, self.heads, 0) for place in (0, 1))
        scores = op("MatMul", query, op("Transpose", key, perm=[0, 2, 1]))
        scores = op("Mul", scores, self.head_width**-0.5)
        if reach == "local":
            scores = op("Add", scores, self.local_mask)
        context = op("MatMul", op("Softmax", scores, axis=-1), self.part(heads, 2, self.heads, 0))
        context = op("Reshape", op("Transpose", context, perm=[1, 0, 2]), [0, -1])
        return self.linear(context, f"{name}.Wo")

    def feed_forward(self, x: str, name: str) -> str:
        op, both = self.op, self.linear(x, f"{name}.Wi")
        wide, gate = (self.part(both, at, self.config["intermediate_size"], 1) for at in (0, 1))
        return self.linear(op("Mul", op("Mul", wide, op("Sigmoid", wide)), gate), f"{name}.Wo")

    def finish(self, common: np.ndarray) -> onnx.ModelProto:
        """`common` holds the directions to take away, as orthogonal rows."""
        op, layers = self.op, self.config["num_hidden_layers"]
        x = self.norm(op("Squeeze", "words", [0]), "embeddings.norm")
        for index in range(layers):
            name = f"layers.{index}"
            reach = "local" if index % self.config["global_attn_every_n_layers"] else "global"
            normed = self.norm(x, f"{name}.attn_norm") if index else x
            x = op("Add", x, self.attention(normed, f"{name}.attn", reach))
            if index == layers - 1:
                x = self.part(x, 0, 1, 0)
            x = op("Add", x, self.feed_forward(self.norm(x, f"{name}.mlp_norm"), f"{name}.mlp"))
        x, rows = self.norm(x, "final_norm"), self.constant(common.astype(np.float32))
        x = op("Sub", x, op("MatMul", op("Gemm", x, rows, transB=1), rows))
        op("Unsqueeze", x, [0], output="last_hidden_state")
        value = helper.make_tensor_value_info
        model = self.assemble(
            [value("words", TensorProto.FLOAT, [1, "seq", self.width])],
            [value("last_hidden_state", TensorProto.FLOAT, [1, 1, self.width])],
        )
        model.graph.name = "granite"
        return model


def build(common: np.ndarray) -> dict[str, bytes]:
    """The recipe, and a graph for each device. WebGPU multiplies in float32, WASM in integers."""
    recipe = _Recipe()
    graphs = {
        "granite": _ModernBert(recipe, integer=True).finish(common),
        "granite-webgpu": _ModernBert(recipe, integer=False).finish(common),
        "granite-recipe": recipe.finish(),
    }
    return {name: graph.SerializeToString() for name, graph in graphs.items()}


def unit(vector: np.ndarray) -> np.ndarray:
    return np.asarray(vector / np.linalg.norm(vector))


def embedder(graphs: dict[str, bytes], name: str) -> Embed:
    """Makes the weights and the token table as the app does."""
    weights = fetch(GRANITE, "model.safetensors")
    stored = load_file(weights)[TOKEN_TABLE]
    before, _, after = weights.read_bytes().partition(stored.view(torch.uint8).numpy().tobytes())
    parts = session_of(graphs["granite-recipe"], weights.name, before + after).run(None, {})
    session = session_of(graphs[name], PREPARED, b"".join(part.tobytes() for part in parts))
    tokenizer = Tokenizer.from_file(str(fetch(GRANITE, "tokenizer.json")))

    def embed(text: str) -> np.ndarray:
        rows = stored[tokenizer.encode(text).ids].float().numpy()
        scales = np.abs(rows).max(1, keepdims=True) / 127
        words = (np.round(rows / scales) * scales)[None]
        return unit(session.run(None, {"words": words})[0][0, 0])

    return embed


def texts_in(language: str) -> list[str]:
    """A sample of the training data's facts and questions."""
    files = (path.read_text() for path in sorted(DATA.glob("histories/*.txt")))
    own = "\n".join(text for text in files if text.startswith(f"# lang: {language}"))
    found = re.findall(r"^\d+ \| \w+ \| \S+ \| (.+)|^\? (.+?) \|", own, re.MULTILINE)
    step = math.ceil(len(found) / TEXTS_PER_LANGUAGE)
    return [fact or question for fact, question in found[::step]]


def common_directions(embed: Embed) -> np.ndarray:
    """The span of the languages' mean vectors."""
    means = [np.mean([*map(embed, texts_in(language))], 0) for language in LANGUAGES]
    rows = np.asarray(np.linalg.svd(np.array(means), full_matrices=False)[2])
    rows[0] *= (1 - KEPT) ** 0.5
    return rows


def verify(graphs: dict[str, bytes]) -> None:
    """Compares graphs that take nothing away with Transformers."""
    tokenizer = Tokenizer.from_file(str(fetch(GRANITE, "tokenizer.json")))
    folder = fetch(GRANITE, "model.safetensors").parent
    model = AutoModel.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        inputs = (torch.tensor([tokenizer.encode(text).ids]) for text in SAMPLES)
        expected = [unit(model(ids).last_hidden_state[0, 0].numpy()) for ids in inputs]
    for name in ("granite", "granite-webgpu"):
        found = map(embedder(graphs, name), SAMPLES)
        least = min(float(a @ b) for a, b in zip(found, expected, strict=True))
        print(f"{name}: the cosine with Transformers is at least {least:.4f}")
        if not least > 0.99:
            raise SystemExit("The graph does not match the model, and was not written.")


def main() -> None:
    plain = build(np.zeros([1, 384]))
    verify(plain)
    for name, graph in build(common_directions(embedder(plain, "granite"))).items():
        (STATIC / f"{name}.onnx").write_bytes(graph)


if __name__ == "__main__":
    main()
