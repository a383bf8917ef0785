"""Calibrates an adapter and writes static/judge: `python -m judge.export ADAPTER`."""

import argparse
import hashlib
import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnxruntime
import torch
from safetensors.numpy import load_file

from .base import JUDGE, WINDOW, encode, fetch
from .batches import pad
from .corpus import Pair, load
from .evaluate import GATES, calibrate, report
from .graph import build
from .model import Judge
from .predict import Predictor

STATIC = Path(__file__).parents[2] / "static" / "judge"
LANGUAGES = ["en", "de"]
"""Those in which validation shows that skipping and superseding are safe."""


def verify(graph: bytes, adapter: Path, temperature: float, pairs: list[Pair]) -> None:
    """Compares ONNX Runtime with PyTorch, on a padded batch and on one pair alone."""
    weights = fetch(JUDGE, "model.safetensors")
    data = np.fromfile(weights, np.uint8)
    options = onnxruntime.SessionOptions()
    options.add_external_initializers_from_files_in_memory([weights.name], [data], [len(data)])
    session = onnxruntime.InferenceSession(graph, options)
    judge = Judge.load(adapter, torch.float32)
    sequences = sorted((encode(pair.stored, pair.fact)[:WINDOW] for pair in pairs), key=len)
    for ids in (pad(sequences[:: -len(sequences) // 16]), torch.tensor(sequences[:1])):
        inputs = {"input_ids": ids.numpy(), "attention_mask": (ids != 0).long().numpy()}
        with torch.no_grad():
            expected = (judge(ids) / temperature).numpy()
        gap = np.abs(session.run(None, inputs)[0] - expected).max()
        print(f"ONNX Runtime against PyTorch, {tuple(ids.shape)}: logits differ by {gap:.4f}")
        if not gap < 0.02:
            raise SystemExit("The graph does not match the model, and was not written.")


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_suffix(".partial")
    partial.write_bytes(content)
    partial.replace(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--out", type=Path, default=STATIC)
    args = parser.parse_args()
    corpus, predictor = load(validation=True), Predictor(args.adapter)
    calibrate(predictor, corpus)
    graph = build(load_file(args.adapter), predictor.temperature).SerializeToString()
    verify(graph, args.adapter, predictor.temperature, corpus.pairs)
    manifest = {
        "name": f"memora-judge-{hashlib.sha256(graph).hexdigest()[:8]}",
        "window": WINDOW,
        "gates": asdict(GATES),
        "languages": LANGUAGES,
    }
    args.out.mkdir(parents=True, exist_ok=True)
    _replace(args.out / "judge.onnx", graph)
    _replace(args.out / "judge.json", f"{json.dumps(manifest, indent=2)}\n".encode())
    print(f"{manifest['name']}: {len(graph) / 1e6:.1f} MB, temperature {predictor.temperature:.2f}")
    report(corpus, predictor)


if __name__ == "__main__":
    main()
