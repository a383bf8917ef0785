"""Averages adapters of one line of training: `python -m judge.average OUT ADAPTER...`."""

import argparse
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor


def average(name: str, tensors: list[Tensor]) -> Tensor:
    """The factors stand side by side, since their mean's product is not their products' mean."""
    if name.endswith(".down"):
        return torch.cat(tensors)
    if name.endswith(".up"):
        return torch.cat(tensors, dim=1) / len(tensors)
    return torch.stack(tensors).mean(0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("adapters", type=Path, nargs="+")
    args = parser.parse_args()
    adapters = [load_file(path) for path in args.adapters]
    mean = {name: average(name, [adapter[name] for adapter in adapters]) for name in adapters[0]}
    save_file(mean, args.out)


if __name__ == "__main__":
    main()
