"""Runs a trained adapter over pairs."""

from pathlib import Path

import torch
from torch import Tensor

from .base import WINDOW, encode
from .batches import by_length, pad, workers
from .corpus import Pair
from .model import Judge, fastest_dtype


class Predictor:
    """Remembers its answers, so that replaying a history under other gates costs little."""

    def __init__(self, adapter: Path) -> None:
        self.temperature = 1.0
        self._pool = workers()
        self._judge = Judge.load(adapter, fastest_dtype())
        self._known: dict[tuple[str, str], Tensor] = {}

    def logits(self, pairs: list[Pair]) -> Tensor:
        """Uncalibrated. A pair past the window gets equal logits, on which no gate acts."""
        unknown = {(pair.stored, pair.fact) for pair in pairs} - self._known.keys()
        encoded = {key: encode(*key) for key in sorted(unknown)}
        self._known |= dict.fromkeys(unknown, torch.zeros(5))
        keys = [key for key, ids in encoded.items() if len(ids) <= WINDOW]

        def run(batch: list[int]) -> None:
            with torch.no_grad():
                rows = self._judge(pad([encoded[keys[index]] for index in batch]))
            self._known.update(zip((keys[index] for index in batch), rows, strict=True))

        list(self._pool.map(run, by_length([encoded[key] for key in keys])))
        return torch.stack([self._known[pair.stored, pair.fact] for pair in pairs])

    def probabilities(self, pairs: list[Pair]) -> list[list[float]]:
        return (self.logits(pairs) / self.temperature).softmax(-1).tolist() if pairs else []
