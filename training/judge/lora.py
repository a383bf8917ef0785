"""A low-rank adapter on a frozen linear layer, arranged for speed on a CPU."""

from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional


class _MergedLinear(torch.autograd.Function):
    """Multiplies by the merged weight, and never forms that weight's full gradient."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, down: Tensor, up: Tensor, layer: "Adapted") -> Tensor:
        ctx.save_for_backward(x, down.to(x.dtype), up.to(x.dtype))
        ctx.merged = layer.merged
        return functional.linear(x, layer.merged, layer.bias.to(x.dtype))

    @staticmethod
    def backward(ctx: Any, grad: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        x, down, up = ctx.saved_tensors
        grad_down = (grad @ up).T @ x
        grad_up = ((x @ down.T).T @ grad).T
        return grad @ ctx.merged, grad_down.float(), grad_up.float().contiguous(), None


class Adapted(nn.Module):
    """`x @ (weight + up @ down).T + bias` for rows `x`. Call `merge` after every update."""

    def __init__(self, weight: Tensor, bias: Tensor, rank: int) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.weight, self.bias, self.merged = weight, bias, weight
        self.down = nn.Parameter(torch.randn(rank, inputs) / (3 * inputs) ** 0.5)
        self.up = nn.Parameter(torch.zeros(outputs, rank))

    def merge(self, dtype: torch.dtype) -> None:
        with torch.no_grad():
            change = self.up.to(dtype) @ self.down.to(dtype)
            self.merged = torch.add(self.weight, change, out=change)

    def forward(self, x: Tensor) -> Tensor:
        return _MergedLinear.apply(x, self.down, self.up, self)
