"""Trains an adapter: `python -m judge.train runs/NAME`. Run it again to resume."""

import argparse
import random
import time
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from .base import WINDOW, encode
from .batches import by_length, pad, workers
from .blind import blind_labels
from .corpus import LABELS, load
from .examples import Example, Examples
from .model import MASKED, Judge, fastest_dtype
from .optimizer import Optimizer
from .predict import Predictor

BATCHES_PER_STEP = 2
TYPICAL_STEP_PAIRS = 40
SMOOTHING = 0.02
WARM_UP = 0.04
CHECKPOINT_STEPS = 100

Batch = tuple[Tensor, Tensor]
"""Token ids, and for each pair and vote a row that is 0 at the allowed labels."""


def vote_masks(examples: list[Example]) -> Tensor:
    allowed = [[[label[0] in vote for label in LABELS] for vote in e.votes] for e in examples]
    return ~torch.tensor(allowed) * MASKED


def vote_loss(logits: Tensor, masks: Tensor) -> Tensor:
    """For each pair, minus the log of the probability of what a vote allows."""
    return -(logits.log_softmax(-1)[:, None] + masks).logsumexp(-1).mean(-1)


def plan(source: Examples, epochs: int, seed: int) -> list[list[Batch]]:
    """Every step of the run. It depends only on the data and the seed, so a run can resume."""
    rng = random.Random(seed)
    batches: list[Batch] = []
    for _ in range(epochs):
        encoded = [(encode(e.stored, e.fact), e) for e in source.epoch(rng)]
        encoded = [(ids, example) for ids, example in encoded if len(ids) <= WINDOW]
        groups = by_length([ids for ids, _ in encoded])
        rng.shuffle(groups)
        for group in groups:
            masks = vote_masks([encoded[index][1] for index in group])
            batches.append((pad([encoded[index][0] for index in group]), masks))
    print(f"{len(encoded)} pairs an epoch", flush=True)
    return [batches[at : at + BATCHES_PER_STEP] for at in range(0, len(batches), BATCHES_PER_STEP)]


def train(args: argparse.Namespace) -> None:
    pool = workers()
    torch.manual_seed(args.seed)
    dtype = fastest_dtype()
    judge = Judge.load(args.start, dtype) if args.start else Judge(args.rank, dtype)
    parameters, optimizer = list(judge.parameters()), Optimizer(judge)
    source = Examples(load(training=True, files=args.files), blind_labels())
    if args.focus:
        source.focus(Predictor(args.start))
    steps, done = plan(source, args.epochs, args.seed), 0
    checkpoint = args.run / "checkpoint.pt"
    if checkpoint.exists():
        done, adapter, moments = torch.load(checkpoint)
        judge.load_state_dict(adapter)
        optimizer.restore(moments)

    def gradients(batch: Batch) -> tuple[float, tuple[Tensor, ...]]:
        logits = judge(batch[0])
        losses = vote_loss(logits, batch[1])
        smoothed = losses - SMOOTHING * logits.log_softmax(-1).mean(-1)
        total = smoothed.sum() / TYPICAL_STEP_PAIRS
        return losses.sum().item(), torch.autograd.grad(total, parameters)

    loss, seen, since = 0.0, 0, time.monotonic()
    for step, batches in enumerate(steps[done:], done + 1):
        judge.merge()
        losses, parts = zip(*pool.map(gradients, batches), strict=True)
        for parameter, first, *others in zip(parameters, *parts, strict=True):
            parameter.grad = sum(others, first)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        progress = step / len(steps)
        optimizer.step(args.rate * min(progress / WARM_UP, 1 - progress))

        loss, seen = loss + sum(losses), seen + sum(len(ids) for ids, _ in batches)
        if step % CHECKPOINT_STEPS == 0:
            speed = seen / (time.monotonic() - since)
            print(f"{step}/{len(steps)} loss {loss / seen:.3f}, {speed:.0f} pairs/s", flush=True)
            loss, seen, since = 0.0, 0, time.monotonic()
            partial = checkpoint.with_suffix(".partial")
            torch.save((step, judge.state_dict(), optimizer.state()), partial)
            partial.replace(checkpoint)
    save_file(judge.state_dict(), args.run / "adapter.safetensors")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="folder for the checkpoint and the adapter")
    parser.add_argument("--epochs", type=int, default=4)
    parser.add_argument("--rank", type=int, default=32)
    parser.add_argument("--rate", type=float, default=1.5e-3, help="peak learning rate")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="an adapter to continue from")
    parser.add_argument("--files", default="*", help="a glob on the names of the data files")
    parser.add_argument("--focus", action="store_true", help="mine the errors of --start")
    args = parser.parse_args()
    if args.focus and not args.start:
        parser.error("--focus needs --start")
    args.run.mkdir(parents=True, exist_ok=True)
    train(args)


if __name__ == "__main__":
    main()
