"""Runs a trained adapter over examples."""

from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor

from .batches import by_length, workers
from .example import Example
from .loss import to_batch
from .model import Judge, fastest_dtype


class Answer(NamedTuple):
    """Logits, not yet calibrated."""

    pair: Tensor
    pieces: Tensor


class Predictor:
    def __init__(self, adapter: Path) -> None:
        self._pool = workers()
        self._judge = Judge.load(adapter, fastest_dtype())

    def __call__(self, examples: list[Example]) -> list[Answer]:
        answers: dict[int, Answer] = {}

        def run(group: list[int]) -> None:
            batch = to_batch([examples[index] for index in group])
            with torch.no_grad():
                logits = self._judge(batch.ids)
            counts = [len(examples[index].pieces()) for index in group]
            by_piece = (batch.pooling @ logits.tokens.flatten(0, 1)).split(counts)
            answers.update(zip(group, map(Answer, logits.pair, by_piece), strict=True))

        list(self._pool.map(run, by_length([example.encoded()[0] for example in examples])))
        return [answers[index] for index in range(len(examples))]
