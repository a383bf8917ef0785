"""Muon for the adapter's factors, and AdamW for the few other parameters."""

from collections import defaultdict
from typing import Any

import torch
from torch import Tensor

from .model import Judge

MOMENTUM = 0.9
SLOW = 0.25
"""The pace of `down` and the head. `up` starts at zero and learns faster, as in LoRA+."""


def _orthogonal(matrices: Tensor) -> Tensor:
    """Sets the singular values of each matrix to one, and its entries' mean square likewise."""
    tall = matrices.shape[1] > matrices.shape[2]
    wide = matrices.mT if tall else matrices
    values, vectors = torch.linalg.eigh(wide @ wide.mT)
    floor = values[:, -1:] * 1e-5 + 1e-20
    whiten = vectors * (wide.shape[2] / values.maximum(floor)).sqrt()[:, None] @ vectors.mT
    return (whiten @ wide).mT if tall else whiten @ wide


class Optimizer:
    def __init__(self, judge: Judge) -> None:
        self._factors: dict[tuple[float, torch.Size], list[Tensor]] = defaultdict(list)
        groups = []
        for name, parameter in judge.named_parameters():
            pace = SLOW if name.endswith(".down") or name.startswith("head") else 1.0
            if name.endswith((".up", ".down")):
                self._factors[pace, parameter.shape].append(parameter)
            else:
                groups.append({"params": [parameter], "pace": pace})
        self._adam = torch.optim.AdamW(groups, betas=(MOMENTUM, 0.99))
        self._momenta = [torch.zeros(len(same), *same[0].shape) for same in self._factors.values()]

    def step(self, rate: float) -> None:
        for group in self._adam.param_groups:
            group["lr"] = rate * group["pace"]
        self._adam.step()
        for ((pace, _), same), momentum in zip(self._factors.items(), self._momenta, strict=True):
            gradient = torch.stack([factor.grad for factor in same])
            momentum.lerp_(gradient, 1 - MOMENTUM)
            updates = _orthogonal(gradient.lerp_(momentum, MOMENTUM))
            for factor, update in zip(same, updates, strict=True):
                # 0.25 is about the size of Adam's updates, so that one rate suits both.
                factor.data.mul_(1 - 0.05 * rate * pace).sub_(update, alpha=0.25 * rate * pace)

    def state(self) -> tuple[Any, list[Tensor]]:
        return self._adam.state_dict(), self._momenta

    def restore(self, state: tuple[Any, list[Tensor]]) -> None:
        self._adam.load_state_dict(state[0])
        self._momenta = state[1]
