"""Turns the corpus into training examples, drawn afresh for each epoch."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .corpus import DIGEST_LENGTH, LABELS, Corpus, Pair, digest
from .mining import neighbours
from .predict import Predictor
from .variation import SEVERAL_STATEMENTS, announce, join, misquote, proper_names, rename, restyle

KEEP_BOTH = "rn"
UNCHECKED_SHARE_BY_RANK = (0.25, 0.15, 0.08, 0.05, 0.05)


@dataclass(frozen=True)
class Example:
    stored: str
    fact: str
    lang: str
    votes: tuple[str, str]
    """What each pass allows, as the labels' initials. The loss is the mean over both."""


def voted(pair: Pair, blind: dict[str, str]) -> Example:
    """Where the passes disagree, each gets half of the target."""
    first = pair.label[0] if pair.label else KEEP_BOTH
    second = blind[pair.key][0] if pair.key in blind else first
    return Example(
        pair.stored, pair.fact, pair.lang, (second if second in first else first, second)
    )


def _blind_pairs(corpus: Corpus, blind: dict[str, str]) -> Iterator[Pair]:
    """The blind pass's pairs that are made of this corpus's texts."""
    langs = corpus.texts()
    texts = {digest(text): text for text in langs}
    for key, label in blind.items():
        stored, fact = texts.get(key[:DIGEST_LENGTH]), texts.get(key[DIGEST_LENGTH:])
        if stored and fact:
            yield Pair(stored, fact, label, langs[fact])


class Examples:
    def __init__(self, corpus: Corpus, blind: dict[str, str]) -> None:
        self.labelled = [voted(pair, blind) for pair in corpus.labelled()]
        updates = {example.fact for example in self.labelled if example.votes[0] == "u"}

        def unchecked_share(rank: int, pair: Pair) -> float:
            """A fact that announces a change is the likeliest to replace the wrong neighbour."""
            return UNCHECKED_SHARE_BY_RANK[rank] * (3 if pair.fact in updates else 1)

        mined = [found for history in corpus.histories for found in neighbours(history)]
        self.sampled = [
            (0.8 if pair.key in blind else unchecked_share(rank, pair), voted(pair, blind))
            for rank, pair in mined
        ]
        known = {pair.key for pair in corpus.labelled()} | {pair.key for _, pair in mined}
        self.sampled += [
            (0.8, voted(pair, blind))
            for pair in _blind_pairs(corpus, blind)
            if pair.key not in known
        ]
        self.stored_by_lang = defaultdict(list)
        for example in self.labelled:
            self.stored_by_lang[example.lang].append(example.stored)
        self.names = proper_names(self.stored_by_lang["en"])

    def focus(self, predictor: Predictor) -> None:
        """From here on, draws unlabelled and blind pairs by how wrong an adapter is about them."""
        examples = [example for share, example in self.sampled if share > 0.1]
        pairs = [Pair(example.stored, example.fact, None, example.lang) for example in examples]
        self.sampled = [(share / 2, example) for share, example in self.sampled if share <= 0.1]
        for example, odds in zip(examples, predictor.probabilities(pairs), strict=True):
            allowed = "".join(example.votes)
            wrong = sum(p for p, label in zip(odds, LABELS, strict=True) if label[0] not in allowed)
            self.sampled.append((0.04 + 8 * wrong, example))

    def epoch(self, rng: random.Random) -> list[Example]:
        examples = self.labelled + [e for share, e in self.sampled if rng.random() < share]
        for example in self.labelled:
            examples += [e for share, e in self._derived(example, rng) if rng.random() < share]
        rng.shuffle(examples)
        return [self._varied(example, rng) for example in examples]

    def _varied(self, example: Example, rng: random.Random) -> Example:
        stored, fact = rename(example.stored, example.fact, self.names, rng)
        return replace(example, stored=restyle(stored, rng), fact=restyle(fact, rng))

    def _derived(self, example: Example, rng: random.Random) -> Iterator[tuple[float, Example]]:
        """Pairs whose label follows from an agreed one, each with its chance of being used."""
        label, second = example.votes
        if label != second:
            return
        stored, fact = example.stored, example.fact
        other = rng.choice(self.stored_by_lang[example.lang])

        def derive(stored: str, fact: str, allowed: str) -> Example:
            return Example(stored, fact, example.lang, (allowed, allowed))

        yield 0.01, derive(stored, stored, "d")
        if other != stored:
            yield 0.04, derive(other, fact, "n")
            # With a second statement stored, an update no longer replaces all of it.
            widened = {"u": "r", "n": KEEP_BOTH}.get(label, label)
            yield 0.06 if label == "u" else 0.02, derive(join(stored, other, rng), fact, widened)
        if not SEVERAL_STATEMENTS.search(stored):
            # A sign of change turns a conflict into an update, and leaves a neighbour a neighbour.
            if label in ("c", "r", "n") and (changed := announce(fact, example.lang, rng)):
                yield 0.1, derive(stored, changed, "u" if label == "c" else label)
            if wrong := misquote(stored, stored, rng):
                yield 0.03, derive(stored, wrong, "c")
                if changed := announce(wrong, example.lang, rng):
                    yield 0.04, derive(stored, changed, "u")
        if label == "c":
            yield 0.2, derive(fact, stored, "c")
        if label == "u":
            yield 0.05, derive(fact, stored, "dcr")
        if label == "d":
            yield 0.04, derive(stored, join(fact, other, rng), "ur")
            if wrong := misquote(stored, fact, rng):
                yield 0.4, derive(stored, wrong, "c")
