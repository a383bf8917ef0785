"""Trains an adapter: `python -m judge.train runs/NAME`. Run it again to resume."""

import argparse
import random
import time
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import Tensor

from .base import WINDOW
from .batches import by_length, workers
from .example import Example
from .examples import Examples, Mix
from .loss import loss, to_batch
from .model import Judge, fastest_dtype
from .optimizer import Optimizer

BATCHES_PER_STEP = 2
TYPICAL_STEP_PAIRS = 40
WARM_UP = 0.04
CHECKPOINT_STEPS = 100


def plan(source: Examples, epochs: int, seed: int) -> list[list[list[Example]]]:
    """Every step of the run. It depends only on the data and the seed, so a run can resume."""
    rng = random.Random(seed)
    batches: list[list[Example]] = []
    for _ in range(epochs):
        encoded = [(example.encoded()[0], example) for example in source.epoch(rng)]
        encoded = [(ids, example) for ids, example in encoded if len(ids) <= WINDOW]
        groups = by_length([ids for ids, _ in encoded])
        rng.shuffle(groups)
        batches += [[encoded[index][1] for index in group] for group in groups]
    print(f"{len(encoded)} pairs an epoch", flush=True)
    return [batches[at : at + BATCHES_PER_STEP] for at in range(0, len(batches), BATCHES_PER_STEP)]


def train(args: argparse.Namespace) -> None:
    pool = workers()
    torch.manual_seed(args.seed)
    dtype = fastest_dtype()
    judge = Judge.load(args.start, dtype) if args.start else Judge(args.rank, dtype)
    parameters, optimizer = list(judge.parameters()), Optimizer(judge)
    source = Examples(Mix(*args.mix), args.files, args.start if args.focus else None)
    steps, done = plan(source, args.epochs, args.seed), 0
    checkpoint = args.run / "checkpoint.pt"
    if checkpoint.exists():
        done, adapter, moments = torch.load(checkpoint)
        judge.load_state_dict(adapter)
        optimizer.restore(moments)

    def gradients(examples: list[Example]) -> tuple[float, tuple[Tensor, ...]]:
        batch = to_batch(examples)
        total = loss(judge(batch.ids), batch)
        return total.item(), torch.autograd.grad(total / TYPICAL_STEP_PAIRS, parameters)

    cost, seen, since = 0.0, 0, time.monotonic()
    for step, batches in enumerate(steps[done:], done + 1):
        judge.merge()
        losses, parts = zip(*pool.map(gradients, batches), strict=True)
        for parameter, first, *others in zip(parameters, *parts, strict=True):
            parameter.grad = sum(others, first)
        torch.nn.utils.clip_grad_norm_(parameters, 1.0, foreach=True)
        progress = step / len(steps)
        optimizer.step(args.rate * min(progress / WARM_UP, 1 - progress))

        cost, seen = cost + sum(losses), seen + sum(map(len, batches))
        if step % CHECKPOINT_STEPS == 0:
            speed = seen / (time.monotonic() - since)
            print(f"{step}/{len(steps)} loss {cost / seen:.3f}, {speed:.0f} pairs/s", flush=True)
            cost, seen, since = 0.0, 0, time.monotonic()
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
    parser.add_argument(
        "--mix", type=float, nargs=3, default=[1, 1, 1], help="shares: one-liners, notes, people"
    )
    parser.add_argument("--focus", action="store_true", help="on what the start gets wrong")
    parser.add_argument("--files", default="*", help="a glob on the names of the notes and cases")
    args = parser.parse_args()
    args.run.mkdir(parents=True, exist_ok=True)
    train(args)


if __name__ == "__main__":
    main()
