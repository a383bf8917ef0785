"""Calibrates an adapter and writes static/judge: `python -m judge.export ADAPTER`."""

import argparse
import hashlib
import json
from pathlib import Path

import numpy as np
import torch
from safetensors.numpy import load_file

from .base import JUDGE, WINDOW, fetch
from .evaluate import Judged, Temperatures, calibrate, validation_sets
from .graph import build
from .predict import Predictor
from .recipe import PREPARED, TOKEN_TABLE
from .session import session_of

STATIC = Path(__file__).parents[2] / "static" / "judge"
TOLERANCE = 0.03
GATES = {
    "duplicate": 0.9,
    "excerpt": 0.95,
    "extension": 0.9,
    "update": 0.8,
    "contradiction": 0.6,
    "suspect": 0.03,
    "foreign": 0.95,
}
"""Chosen on the validation split, harm first."""
LANGUAGES = ["en", "de"]
"""Those on which the judge was measured."""


def verify(graphs: dict[str, bytes], judged: Judged, heat: Temperatures) -> None:
    """Makes the weights as the app does, and compares each graph's answers with PyTorch's."""
    weights = fetch(JUDGE, "model.safetensors")
    table = load_file(weights)[TOKEN_TABLE]
    before, _, after = weights.read_bytes().partition(table.tobytes())
    parts = session_of(graphs["recipe"], weights.name, before + after).run(None, {})
    prepared = b"".join(part.tobytes() for part in parts)
    scales = np.abs(table).max(1, keepdims=True) / 127
    table = np.round(table / scales) * scales

    expected = torch.stack([answer.pair / heat.pair for _, answer in judged]).softmax(-1).numpy()
    firsts = (
        torch.stack([answer.pieces[0] / heat.piece for _, answer in judged]).softmax(-1).numpy()
    )
    for name in ("judge", "judge-webgpu"):
        session, logits, tags = session_of(graphs[name], PREPARED, prepared), [], []
        for sequence, places in (example.encoded() for example, _ in judged):
            ids = np.array([sequence])
            inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "words": table[ids]}
            pair, tokens = session.run(None, inputs)
            logits.append(pair[0])
            tags.append(tokens[places[0]].mean(0))
        found, pieces = (torch.tensor(np.array(own)).softmax(-1).numpy() for own in (logits, tags))
        gaps = np.maximum(np.abs(found - expected).max(1), np.abs(pieces - firsts).max(1))
        same = (found.argmax(1) == expected.argmax(1)).mean()
        print(
            f"{name} against PyTorch on {len(judged)} pairs: the same class for {same:.1%}; "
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
    examples = [example for own in validation_sets().values() for example in own[::3]]
    judged = list(zip(examples, Predictor(args.adapter)(examples), strict=True))
    heat = calibrate(judged)
    graphs = build(load_file(args.adapter), heat)
    verify(graphs, judged[::15], heat)
    whole = b"".join(graphs.values())
    manifest = {
        "name": f"memora-judge-{hashlib.sha256(whole).hexdigest()[:8]}",
        "window": WINDOW,
        "gates": GATES,
        "languages": LANGUAGES,
    }
    args.out.mkdir(parents=True, exist_ok=True)
    for name, graph in graphs.items():
        _replace(args.out / f"{name}.onnx", graph)
    _replace(args.out / "judge.json", f"{json.dumps(manifest, indent=2)}\n".encode())
    print(f"{manifest['name']}: {len(whole) / 1e6:.1f} MB, {heat}")


if __name__ == "__main__":
    main()
