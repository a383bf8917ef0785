"""Calibrates an adapter and measures it on the validation split, without the product's guards.

python -m judge.evaluate ADAPTER [--errors]
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from .base import WINDOW
from .corpus import load
from .example import CLASSES, TAGS, Example, pieces, spelt
from .examples import note_examples, people_examples
from .loss import masks, vote_loss
from .one_liners import Voter
from .predict import Answer, Predictor

GATES = (0.5, 0.7, 0.8, 0.9, 0.95)
SUSPECT_GATES = (0.02, 0.05, 0.1, 0.2)
NEIGHBOURS = 3
ERROR_FROM = 0.7

Judged = list[tuple[Example, Answer]]


@dataclass(frozen=True)
class Temperatures:
    pair: float
    piece: float


def validation_sets() -> dict[str, list[Example]]:
    vote = Voter()
    notes = [e for rank, e in note_examples(validation=True) if (rank or 0) < NEIGHBOURS]
    sets = {
        "notes": notes,
        "one-liners": [vote(pair).example() for pair in load(validation=True).pairs],
        "people": [
            example for share, example in people_examples("validation", vote) if share > 0.1
        ],
    }
    return {name: [e for e in own if len(e.encoded()[0]) <= WINDOW] for name, own in sets.items()}


def calibrate(judged: Judged) -> Temperatures:
    def fitted(logits: Tensor, allowed: Tensor) -> float:
        steps = torch.arange(0.5, 3, 0.02).tolist()
        return min(steps, key=lambda step: vote_loss(logits / step, allowed).mean().item())

    by_piece = masks([piece.votes for example, _ in judged for piece in example.pieces()], TAGS)
    return Temperatures(
        fitted(
            torch.stack([a.pair for _, a in judged]), masks([e.votes for e, _ in judged], CLASSES)
        ),
        fitted(torch.cat([answer.pieces for _, answer in judged]), by_piece),
    )


@dataclass(frozen=True)
class Claim:
    """An answer that the judge could give, and what the two passes make of it."""

    name: str
    probability: float
    right: bool
    wrong: bool
    example: Example
    words: str


def claims(judged: Judged, heat: Temperatures) -> Iterator[Claim]:
    for example, answer in judged:
        odds = (answer.pair / heat.pair).softmax(-1).tolist()
        for name, label in (("duplicate", "d"), ("extension", "x"), ("contradiction", "c")):
            right, wrong = example.votes == (label, label), label not in "".join(example.votes)
            yield Claim(name, odds[CLASSES.index(label)], right, wrong, example, "")
        tags = (answer.pieces / heat.piece).softmax(-1).tolist()
        for piece, (_, update, contradiction) in zip(pieces(example.stored), tags, strict=False):
            right, wrong = piece.votes == ("u", "u"), piece.votes == ("h", "h")
            sure = min(update, odds[CLASSES.index("u")])
            yield Claim("update", sure, right, wrong, example, piece.text)
            yield Claim("suspect", update + contradiction, right, wrong, example, piece.text)


def report(name: str, judged: Judged, heat: Temperatures) -> None:
    print(f"{name}, {len(judged)} pairs. At each gate: right ones found / wrong ones")
    found = list(claims(judged, heat))
    for kind in ("update", "suspect", "duplicate", "extension", "contradiction"):
        own = [claim for claim in found if claim.name == kind]
        cells = [
            f"{gate}: {sum(c.right for c in passed)}/{sum(c.wrong for c in passed)}".ljust(16)
            for gate in (SUSPECT_GATES if kind == "suspect" else GATES)
            for passed in [[claim for claim in own if claim.probability >= gate]]
        ]
        print(f"  {kind:<14} of {sum(claim.right for claim in own):<5}", *cells)


def errors(judged: Judged, heat: Temperatures) -> None:
    for claim in claims(judged, heat):
        missed = claim.name == "suspect" and claim.right and claim.probability < SUSPECT_GATES[1]
        if missed or (claim.name != "suspect" and claim.wrong and claim.probability >= ERROR_FROM):
            stored = spelt(claim.example.stored)
            shown = stored.replace(claim.words, f"[[{claim.words}]]") if claim.words else stored
            what = "missed" if missed else claim.name
            print(f"{what} {claim.probability:.2f}: {shown} => {spelt(claim.example.fact)}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--errors", action="store_true", help="list what is judged wrongly")
    args = parser.parse_args()
    predict = Predictor(args.adapter)
    sets = {n: list(zip(own, predict(own), strict=True)) for n, own in validation_sets().items()}
    heat = calibrate([found for judged in sets.values() for found in judged])
    print(heat)
    for name, judged in sets.items():
        for german in (False, True):
            if own := [found for found in judged if found[0].lang == ("de" if german else "en")]:
                report(f"{name} in {'German' if german else 'English'}", own, heat)
    for judged in sets.values() if args.errors else []:
        errors([found for found in judged if found[0].lang == "en"], heat)


if __name__ == "__main__":
    main()
