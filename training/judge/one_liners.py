"""Examples from the one-line histories and pairs, and those whose label follows from them."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .corpus import DIGEST_LENGTH, Corpus, Pair, digest
from .example import HOLDS, TAGS, Example, Text, Votes, plain
from .labels import blind_labels, parts
from .marking import TAG, cut
from .mining import neighbours
from .variation import SEVERAL_STATEMENTS, announce, echo, misquote, proper_names, rename, restyle

KEEP_BOTH = "rn"
UNCHECKED_SHARE_BY_RANK = (0.2, 0.1, 0.05, 0.03, 0.03)


@dataclass(frozen=True)
class Voted:
    stored: str
    fact: str
    lang: str
    votes: Votes
    part: str = ""
    """The words of the stored text that an update or a contradiction is about, if not all."""

    def example(self) -> Example:
        first, second = (
            "".join(sorted({label if label in "uc" else "h" for label in vote}))
            for vote in self.votes
        )
        stored, start = plain(self.stored, (first, second)), self.stored.find(self.part)
        if self.part and start >= 0:
            span = start, start + len(self.part)
            stored = cut(self.stored, ([(span, first)], [(span, second)]))
        # Which sentence of a longer fact makes the change is not known.
        several = len(plain(self.fact)) > 1 and (first, second) != HOLDS
        fact = plain(self.fact, (TAGS, TAGS) if several else (first, second))
        return Example(stored, fact, self.lang, self.votes)


class Voter:
    def __init__(self) -> None:
        self.blind, self._parts = blind_labels(), parts()

    def __call__(self, pair: Pair, unlabelled: str = KEEP_BOTH) -> Voted:
        """Where the passes disagree, each gets half of the target."""
        first = pair.label[0] if pair.label else unlabelled
        second = self.blind.get(pair.key, first)
        verb, words = self._parts.get(pair.key, ("", ""))
        if verb:
            first = second = TAG.get(verb, "x")
        votes = (second if second in first else first, second)
        return Voted(pair.stored, pair.fact, pair.lang, votes, words)


def _blind_pairs(corpus: Corpus, blind: dict[str, str]) -> Iterator[Pair]:
    """The blind pass's pairs that are made of this corpus's texts."""
    langs = corpus.texts()
    texts = {digest(text): text for text in langs}
    for key, label in blind.items():
        stored, fact = texts.get(key[:DIGEST_LENGTH]), texts.get(key[DIGEST_LENGTH:])
        if stored and fact:
            yield Pair(stored, fact, label, langs[fact])


class OneLiners:
    def __init__(self, corpus: Corpus, vote: Voter) -> None:
        self.labelled = [vote(pair) for pair in corpus.labelled()]
        updates = {voted.fact for voted in self.labelled if voted.votes[0] == "u"}

        def unchecked_share(rank: int, pair: Pair) -> float:
            """A fact that announces a change is the likeliest to replace the wrong neighbour."""
            return UNCHECKED_SHARE_BY_RANK[rank] * (3 if pair.fact in updates else 1)

        mined = [found for history in corpus.histories for found in neighbours(history)]
        self.sampled = [
            (0.6 if pair.key in vote.blind else unchecked_share(rank, pair), vote(pair))
            for rank, pair in mined
        ]
        known = {pair.key for pair in corpus.labelled()} | {pair.key for _, pair in mined}
        self.sampled += [
            (0.6, vote(pair)) for pair in _blind_pairs(corpus, vote.blind) if pair.key not in known
        ]
        self.stored_by_lang = defaultdict(list)
        for voted in self.labelled:
            self.stored_by_lang[voted.lang].append(voted.stored)
        self.names = proper_names(self.stored_by_lang["en"])

    def epoch(self, rng: random.Random, share_of_all: float) -> list[Example]:
        drawn = self.labelled + [voted for share, voted in self.sampled if rng.random() < share]
        for voted in self.labelled:
            drawn += [found for share, found in self._derived(voted, rng) if rng.random() < share]
        # A change to one of two claims is rare among them, and is never left out.
        kept = [voted for voted in drawn if voted.part or rng.random() < share_of_all]
        return [self._widened(self._varied(voted, rng).example(), rng) for voted in kept]

    def _varied(self, voted: Voted, rng: random.Random) -> Voted:
        if voted.part:
            return voted
        stored, fact = rename(voted.stored, voted.fact, self.names, rng)
        return replace(voted, stored=restyle(stored, rng), fact=restyle(fact, rng))

    def _widened(self, example: Example, rng: random.Random) -> Example:
        """Now and then a text gets a sentence on another subject, which holds."""

        def widen(text: Text) -> Text:
            other = plain(rng.choice(self.stored_by_lang[example.lang]))
            return other + text if rng.random() < 0.5 else text + other

        def relabel(changes: dict[str, str]) -> Votes:
            first, second = ("".join(changes.get(c, c) for c in vote) for vote in example.votes)
            return first, second

        chance = rng.random()
        if chance < 0.1:
            votes = relabel({"x": "r", "n": KEEP_BOTH})
            return replace(example, stored=widen(example.stored), votes=votes)
        if chance < 0.18:
            votes = relabel({"d": "xr", "n": KEEP_BOTH})
            return replace(example, fact=widen(example.fact), votes=votes)
        return example

    def _derived(self, voted: Voted, rng: random.Random) -> Iterator[tuple[float, Voted]]:
        """Pairs whose label follows from an agreed one, each with its chance of being used."""
        label, second = voted.votes
        if label != second or voted.part:
            return
        stored, fact = voted.stored, voted.fact
        other = rng.choice(self.stored_by_lang[voted.lang])

        def derive(stored: str, fact: str, allowed: str) -> Voted:
            return Voted(stored, fact, voted.lang, (allowed, allowed))

        yield 0.005, derive(stored, stored, "d")
        yield 0.02, derive(stored, echo(stored, rng), "d")
        if label in "ucr":
            yield 0.015, derive(stored, echo(fact, rng), "uc" if label in "uc" else label)
        if other != stored:
            yield 0.04, derive(other, fact, "n")
        if not SEVERAL_STATEMENTS.search(stored):
            # A sign of change turns a conflict into an update, and leaves a neighbour a neighbour.
            if label in ("c", "r", "n") and (changed := announce(fact, voted.lang, rng)):
                yield 0.1, derive(stored, changed, "u" if label == "c" else label)
            if wrong := misquote(stored, stored, rng):
                yield 0.02, derive(stored, wrong, "c")
                if changed := announce(wrong, voted.lang, rng):
                    yield 0.04, derive(stored, changed, "u")
        if label == "c":
            yield 0.2, derive(fact, stored, "c")
        if label == "u":
            yield 0.05, derive(fact, stored, "dcr")
        if label == "x":
            yield 0.4, derive(fact, stored, "d")
        if label == "d":
            yield 0.15, derive(fact, stored, "dx")
            if wrong := misquote(stored, fact, rng):
                yield 0.4, derive(stored, wrong, "c")
