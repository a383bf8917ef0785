"""Reads the adapter back out of an exported judge, so that training can go on from it.

python -m judge.recover FOLDER ADAPTER
"""

import argparse
from pathlib import Path

import onnx
import torch
from onnx import TensorProto, numpy_helper
from safetensors.torch import save_file
from torch import Tensor

from .base import LAYERS
from .example import CLASSES
from .model import Judge

MATRICES = [
    *(
        f"layers.{n}.{part}"
        for n in range(LAYERS)
        for part in ("project", "mix", "expand", "reduce")
    ),
    "pool",
]
SMALL = ["overlap_in.weight", "overlap_in.bias", "overlap_out.weight", "head.weight", "head.bias"]
SMALL += ["head_tokens.weight", "head_tokens.bias"]


def _constants(path: Path, kind: int) -> list[Tensor]:
    """The graph's own arrays of one type, in the order in which they were added."""
    tensors = onnx.load(path, load_external_data=False).graph.initializer
    own = [t for t in tensors if t.name.startswith("constant") and t.data_type == kind]
    return [torch.tensor(numpy_helper.to_array(tensor)).float() for tensor in own]


def recover(folder: Path) -> dict[str, Tensor]:
    """Heads that the graphs lack start afresh. Without a class for extensions, they are updates."""
    factors = [f"{matrix}.{factor}" for matrix in MATRICES for factor in ("up", "down")]
    found = dict(zip(factors, _constants(folder / "recipe.onnx", TensorProto.FLOAT16), strict=True))
    found |= zip(SMALL, _constants(folder / "judge.onnx", TensorProto.FLOAT), strict=False)
    for name in ("overlap_in.weight", "overlap_out.weight"):
        found[name] = found[name].T.contiguous()
    if len(found["head.bias"]) < len(CLASSES):
        for name in ("head.weight", "head.bias"):
            found[name] = found[name][[0, 1, 1, 2, 3, 4]]
    return Judge(len(found["pool.down"]), torch.float32).state_dict() | found


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("adapter", type=Path)
    args = parser.parse_args()
    save_file(recover(args.folder), args.adapter)


if __name__ == "__main__":
    main()
