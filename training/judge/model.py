"""DeBERTa-v3 with the adapter, the overlap features and its heads.

This is the base model's arithmetic with less work: only the relative positions that a batch
needs are projected. `graph.py` mirrors it.
"""

import math
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from .base import CLOSE, HEAD_WIDTH, HEADS, JUDGE, LAYERS, NORM_EPSILON, WIDTH, fetch
from .example import CLASSES, TAGS
from .lora import Adapted

Weights = dict[str, Tensor]

REACH = 256
"""The longest input that the table of relative positions covers."""
MASKED = -1e4
SCORE_SCALE = (3 * HEAD_WIDTH) ** -0.5
OVERLAP_FEATURES = 6


def position_rows() -> list[int]:
    """The base's embedding row for each offset `key - query` in [-REACH, REACH)."""

    def bucket(distance: int) -> int:
        if abs(distance) <= 128:
            return distance
        far = math.ceil(math.log(abs(distance) / 128) / math.log(511 / 128) * 127) + 128
        return far if distance > 0 else -far

    return [256 - bucket(offset) for offset in range(-REACH, REACH)]


def overlap(ids: Tensor, words: Tensor) -> Tensor:
    """For each token: its side, and how well the other side repeats it."""
    separator = (ids == CLOSE).float()
    side = (separator.cumsum(1) - separator).clamp(max=1)
    across = (side[:, :, None] - side[:, None, :]).abs() * (ids != 0)[:, None, :]
    same = (ids[:, :, None] == ids[:, None, :]) * across
    same_before = same * functional.pad(same, (1, -1, 1, -1))
    same_after = same * functional.pad(same, (-1, 1, -1, 1))
    unit = functional.normalize(words, dim=-1)
    similar = unit @ unit.mT * across
    rarity = (ids + 1.0).log() / 6 - 1  # The vocabulary is sorted by frequency.
    matches = [match.amax(2) for match in (same, same_before, same_after, similar)]
    return torch.stack([side, rarity, *matches], dim=-1)


def _norm(x: Tensor, weights: Weights, name: str) -> Tensor:
    scale, shift = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]
    return functional.layer_norm(x, (WIDTH,), scale, shift, NORM_EPSILON)


def _adapted(weights: Weights, names: list[str], rank: int) -> Adapted:
    weight = torch.cat([weights[f"{name}.weight"] for name in names])
    return Adapted(weight, torch.cat([weights[f"{name}.bias"] for name in names]), rank)


def _by_offset(rows: Tensor, table: Tensor, length: int) -> Tensor:
    """`result[.., i, j] = rows[.., i] · table[length + j - i]`, by reshaping, not gathering."""
    scores = (rows @ table.mT).view(-1, 2 * length * length)[:, length:]
    return scores.view(-1, length, 2 * length - 1)[:, :, :length]


class Layer(nn.Module):
    def __init__(self, weights: Weights, index: int, rank: int) -> None:
        super().__init__()
        self.weights, self.name = weights, f"deberta.encoder.layer.{index}"
        parts = [f"{self.name}.attention.self.{part}_proj" for part in ("query", "key", "value")]
        self.project = _adapted(weights, parts, rank)
        self.mix = _adapted(weights, [f"{self.name}.attention.output.dense"], rank)
        self.expand = _adapted(weights, [f"{self.name}.intermediate.dense"], rank)
        self.reduce = _adapted(weights, [f"{self.name}.output.dense"], rank)
        # Positions go through the base's projections only, so they are computed once.
        rows = weights["deberta.encoder.rel_embeddings.weight"][position_rows()]
        positions = _norm(rows, weights, "deberta.encoder")
        projected = functional.linear(positions, self.project.weight, self.project.bias)
        queries, keys, _ = projected.view(-1, 3, HEADS, HEAD_WIDTH).permute(1, 2, 0, 3)
        self.position_keys = keys * SCORE_SCALE
        self.position_queries = queries.flip(1).roll(1, 1) * SCORE_SCALE

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        length = mask.shape[-1]
        near = slice(REACH - length, REACH + length)
        projected = self.project(x).view(-1, 3, HEADS, HEAD_WIDTH).permute(1, 2, 0, 3)
        query, key, value = projected.contiguous()
        to_position = _by_offset(query, self.position_keys[:, near].to(x.dtype), length)
        from_position = _by_offset(key, self.position_queries[:, near].to(x.dtype), length)
        query, key, value = (part.view(-1, length, HEAD_WIDTH) for part in (query, key, value))
        bias = to_position + from_position.mT + mask
        scores = torch.baddbmm(bias, query, key.mT, alpha=SCORE_SCALE)
        context = (scores.softmax(-1) @ value).view(HEADS, -1, HEAD_WIDTH)
        mixed = self.mix(context.transpose(0, 1).reshape(-1, WIDTH))
        x = _norm(x + mixed, self.weights, f"{self.name}.attention.output")
        fed = self.reduce(functional.gelu(self.expand(x)))
        return _norm(x + fed, self.weights, f"{self.name}.output")


class Logits(NamedTuple):
    pair: Tensor
    """[batch, CLASSES]"""
    tokens: Tensor
    """[batch, length, TAGS]"""


class Judge(nn.Module):
    """Its parameters are the adapter alone. The base's weights are plain, frozen tensors."""

    def __init__(self, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        self.weights = weights = load_file(fetch(JUDGE, "model.safetensors"))
        self.dtype = dtype
        self.overlap_in = nn.Linear(OVERLAP_FEATURES, 32)
        self.overlap_out = nn.Linear(32, WIDTH, bias=False)
        nn.init.zeros_(self.overlap_out.weight)
        self.layers = nn.ModuleList(Layer(weights, index, rank) for index in range(LAYERS))
        self.pool = _adapted(weights, ["pooler.dense"], rank)
        self.head = nn.Linear(WIDTH, len(CLASSES))
        self.head_tokens = nn.Linear(WIDTH, len(TAGS))
        nn.init.zeros_(self.head_tokens.weight)
        # Each class starts as a blend of the base's contradiction, entailment and neutral.
        blend = torch.tensor(
            [[0, 1, 0], [0, 0.3, 0.7], [0.6, 0, 0.4], [1, 0, 0], [0.2, 0, 0.8], [0.4, 0, 0.6]]
        )
        self.head.weight.data = blend @ weights["classifier.weight"] / 2
        self.head.bias.data = blend @ weights["classifier.bias"] / 2
        self.merge()

    @staticmethod
    def load(path: Path, dtype: torch.dtype) -> "Judge":
        adapter = load_file(path)
        judge = Judge(len(adapter["pool.down"]), dtype)
        judge.load_state_dict(adapter)
        judge.merge()
        return judge

    def merge(self) -> None:
        for module in self.modules():
            if isinstance(module, Adapted):
                module.merge(self.dtype)

    def forward(self, ids: Tensor) -> Logits:
        """Logits for a batch of pairs, right-padded with id 0."""
        words = self.weights["deberta.embeddings.word_embeddings.weight"][ids]
        marks = self.overlap_out(self.overlap_in(overlap(ids, words)).relu())
        x = (_norm(words, self.weights, "deberta.embeddings") + marks).to(self.dtype)
        x = x.view(-1, WIDTH)
        mask = ((ids == 0) * MASKED).to(self.dtype).repeat(HEADS, 1)[:, None, :]
        for layer in self.layers:
            x = layer(x, mask)
        pair = self.head(functional.gelu(self.pool(x[:: ids.shape[1]])).float())
        by_token = self.head_tokens(x.float()).view(*ids.shape, -1)
        return Logits(pair, by_token)


def fastest_dtype() -> torch.dtype:
    """bfloat16 where the CPU multiplies it natively; elsewhere it is slower than float32."""
    return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
