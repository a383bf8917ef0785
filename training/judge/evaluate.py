"""Calibrates an adapter and measures it on the validation split.

python -m judge.evaluate ADAPTER [--errors] [--sweep]
"""

import argparse
from collections import Counter
from dataclasses import replace
from itertools import product
from pathlib import Path

import torch

from .blind import blind_labels
from .corpus import LABELS, Corpus, Pair, load
from .examples import voted
from .mining import neighbours
from .predict import Predictor
from .replay import Gates, score_history, score_pairs
from .train import vote_loss, vote_masks

GATES = Gates(duplicate=0.9, update=0.8, contradiction=0.6, doubt=0.05, foreign=0.95)
"""Chosen from `--sweep`, harm first."""
LANGUAGES = ["en", "de"]
"""Those in which validation shows that skipping and superseding are safe."""


def _judged(corpus: Corpus) -> list[Pair]:
    """The labelled pairs and the retrieved ones: the mix of classes that absorb meets."""
    mined = [pair for history in corpus.histories for _, pair in neighbours(history)]
    return corpus.labelled() + mined


def calibrate(predictor: Predictor, corpus: Corpus) -> float:
    """Sets the temperature with the least loss, and returns that loss."""
    pairs, blind = _judged(corpus), blind_labels()
    logits, masks = predictor.logits(pairs), vote_masks([voted(pair, blind) for pair in pairs])
    loss, predictor.temperature = min(
        (vote_loss(logits / temperature, masks).mean().item(), temperature)
        for temperature in torch.arange(0.5, 3, 0.02).tolist()
    )
    return loss


def _pair_figures(pairs: list[Pair], predictor: Predictor, gates: Gates) -> str:
    counts = score_pairs(pairs, predictor, gates)
    best = predictor.logits(pairs).argmax(-1).tolist()
    top = sum(LABELS[index] == pair.label for index, pair in zip(best, pairs, strict=True))
    shares = {"right": counts["right"], "harmful": counts["harmful"], "top class right": top}
    return f"{len(pairs)}, " + ", ".join(f"{k} {n / len(pairs):.1%}" for k, n in shares.items())


def _history_figures(corpus: Corpus, predictor: Predictor, gates: Gates) -> str:
    counts: Counter[str] = Counter()
    for history in corpus.histories:
        counts.update(score_history(history, predictor, gates))
    wholes = {
        "lost": "true",
        "stale": "replaced",
        "silent": "replaced",
        "repeats": "duplicates",
        "asked": "facts",
    }
    return ", ".join(f"{part} {counts[part]}/{counts[whole]}" for part, whole in wholes.items())


def report(corpus: Corpus, predictor: Predictor) -> None:
    print(GATES)
    print("histories:", _history_figures(corpus, predictor, GATES))
    print("written pairs:", _pair_figures(corpus.pairs, predictor, GATES))
    for lang, _ in Counter(pair.lang for pair in corpus.pairs).most_common():
        pairs = [pair for pair in corpus.pairs if pair.lang == lang]
        print(f"  {lang}:", _pair_figures(pairs, predictor, GATES))
    odds = predictor.probabilities(corpus.pairs)
    judged = zip(corpus.pairs, odds, strict=True)
    confusion = Counter((p.label, GATES.within(p.lang).decide(o)) for p, o in judged)
    for label in LABELS:
        print(f"{label:>14} ->", *(f"{then[:3]} {confusion[label, then]:<4}" for then in LABELS))


def sweep(corpus: Corpus, predictor: Predictor) -> None:
    trusted = [pair for pair in corpus.pairs if pair.lang in LANGUAGES]
    for action, gate in product(("duplicate", "update"), (0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95)):
        gates = replace(GATES, **{action: gate})
        print(f"{action} {gate}:", _history_figures(corpus, predictor, gates), end="; pairs ")
        print(_pair_figures(trusted, predictor, gates))
    for gate in (0.03, 0.05, 0.1, 0.15, 0.2):
        print(f"doubt at {gate}:", _history_figures(corpus, predictor, replace(GATES, doubt=gate)))


def errors(corpus: Corpus, predictor: Predictor) -> None:
    pairs, blind = _judged(corpus), blind_labels()
    for pair, odds in zip(pairs, predictor.probabilities(pairs), strict=True):
        votes = voted(pair, blind).votes
        chance, label = max(zip(odds, LABELS, strict=True))
        if label[0] not in "".join(votes) and (pair.label or label not in ("related", "new")):
            print(f"{'/'.join(votes)} as {label} {chance:.2f}: {pair.stored} => {pair.fact}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("adapter", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the pairs judged wrongly")
    parser.add_argument("--sweep", action="store_true", help="try other gates")
    args = parser.parse_args()
    corpus, predictor = load(validation=True), Predictor(args.adapter)
    loss = calibrate(predictor, corpus)
    print(f"loss {loss:.4f} at temperature {predictor.temperature:.2f}")
    report(corpus, predictor)
    if args.sweep:
        sweep(corpus, predictor)
    if args.errors:
        errors(corpus, predictor)


if __name__ == "__main__":
    main()
