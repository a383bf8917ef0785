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
from .corpus import Pair, load
from .evaluate import GATES, LANGUAGES, calibrate, report
from .graph import build
from .predict import Predictor
from .recipe import PREPARED, TOKEN_TABLE

STATIC = Path(__file__).parents[2] / "static" / "judge"
TOLERANCE = 0.03


def _session(graph: bytes, location: str, data: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    array = np.frombuffer(data, np.uint8)
    options.add_external_initializers_from_files_in_memory([location], [array], [len(array)])
    return onnxruntime.InferenceSession(graph, options)


def verify(graphs: dict[str, bytes], predictor: Predictor, pairs: list[Pair]) -> None:
    """Makes the weights as the app does, and compares each graph's answers with PyTorch's."""
    weights = fetch(JUDGE, "model.safetensors")
    table = load_file(weights)[TOKEN_TABLE]
    before, _, after = weights.read_bytes().partition(table.tobytes())
    parts = _session(graphs["recipe"], weights.name, before + after).run(None, {})
    prepared = b"".join(part.tobytes() for part in parts)
    scales = np.abs(table).max(1, keepdims=True) / 127
    table = np.round(table / scales) * scales

    pairs = [pair for pair in pairs[::5] if len(encode(pair.stored, pair.fact)) <= WINDOW]
    expected = np.array(predictor.probabilities(pairs))
    for name in ("judge", "judge-webgpu"):
        session, logits = _session(graphs[name], PREPARED, prepared), []
        for ids in (np.array([encode(pair.stored, pair.fact)]) for pair in pairs):
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "words": table[ids]}
            logits.append(session.run(None, inputs)[0][0])
        found = torch.tensor(np.array(logits)).softmax(-1).numpy()
        gaps = np.abs(found - expected).max(1)
        same = (found.argmax(1) == expected.argmax(1)).mean()
        print(
            f"{name} against PyTorch on {len(pairs)} pairs: the same class for {same:.1%}; "
            f"probabilities differ by {gaps.mean():.4f}, at most {gaps.max():.2f}"
        )
        if not gaps.mean() < TOLERANCE:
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
    graphs = build(load_file(args.adapter), predictor.temperature)
    verify(graphs, predictor, corpus.pairs)
    whole = b"".join(graphs.values())
    manifest = {
        "name": f"memora-judge-{hashlib.sha256(whole).hexdigest()[:8]}",
        "window": WINDOW,
        "gates": asdict(GATES),
        "languages": LANGUAGES,
    }
    args.out.mkdir(parents=True, exist_ok=True)
    for name, graph in graphs.items():
        _replace(args.out / f"{name}.onnx", graph)
    _replace(args.out / "judge.json", f"{json.dumps(manifest, indent=2)}\n".encode())
    print(f"{manifest['name']}: {len(whole) / 1e6:.1f} MB, temperature {predictor.temperature:.2f}")
    report(corpus, predictor)


if __name__ == "__main__":
    main()
