"""What absorb would do with the judge's probabilities, on pairs and on whole histories.

The product adds lexical guards before it skips or supersedes. They are left out here, so these
figures are the judge's own.
"""

from collections import Counter
from dataclasses import dataclass, replace

from .corpus import Fact, History, Pair
from .mining import candidates, embed
from .predict import Predictor

DUPLICATE, UPDATE, CONTRADICTION, RELATED, NEW = range(5)
CANDIDATES = 8
FURTHER_UPDATE = 0.95
"""From this probability, a fact supersedes a memory beside its likeliest one."""


@dataclass(frozen=True)
class Gates:
    duplicate: float
    update: float
    contradiction: float
    doubt: float
    foreign: float
    """Skipping and superseding need at least this in a language other than English."""

    def within(self, lang: str) -> "Gates":
        least = 0 if lang == "en" else self.foreign
        return replace(self, duplicate=max(least, self.duplicate), update=max(least, self.update))

    def decide(self, odds: list[float]) -> str:
        if odds[DUPLICATE] >= self.duplicate:
            return "duplicate"
        if odds[UPDATE] >= self.update:
            return "update"
        if odds[CONTRADICTION] >= self.contradiction:
            return "contradiction"
        return "new" if odds[NEW] >= 0.5 else "related"

    def doubts(self, odds: list[float]) -> bool:
        return self.decide(odds) in ("related", "new") and max(odds[:RELATED]) >= self.doubt


def harmful(label: str | None, decision: str) -> bool:
    if decision == "duplicate":
        return label != "duplicate"
    return decision == "update" and label in ("related", "new")


def score_pairs(pairs: list[Pair], predictor: Predictor, gates: Gates) -> Counter[str]:
    counts: Counter[str] = Counter(pairs=len(pairs))
    for pair, odds in zip(pairs, predictor.probabilities(pairs), strict=True):
        decision = gates.within(pair.lang).decide(odds)
        counts["right"] += decision == pair.label
        counts["harmful"] += harmful(pair.label, decision)
    return counts


def _worth_judging(fact: Fact, current: list[Fact]) -> list[Fact]:
    """As `nearTexts` in src/lib/core/absorb/candidates.ts."""
    near = candidates(fact, current, CANDIDATES)
    cosines = [float(embed(fact.text) @ embed(other.text)) for other in near]
    least = max(0.2, min(0.45, max(cosines, default=0) - 0.2))
    return [other for place, other in enumerate(near) if place == 0 or cosines[place] >= least]


def score_history(history: History, predictor: Predictor, gates: Gates) -> Counter[str]:
    """Absorbs the facts in order, settling nothing."""
    gates = gates.within(history.lang)
    current: set[int] = set()
    asked: set[int] = set()
    named: set[int] = set()
    for fact in history.facts.values():
        near = _worth_judging(fact, [history.facts[number] for number in sorted(current)])
        rows = predictor.probabilities([history.pair(other, fact) for other in near])
        odds = {other.id: row for other, row in zip(near, rows, strict=True)}
        if any(gates.decide(row) == "duplicate" for row in rows):
            continue
        current.add(fact.id)
        updates = {n: row[UPDATE] for n, row in odds.items() if gates.decide(row) == "update"}
        likeliest = max(updates.values(), default=1)
        current -= {n for n, p in updates.items() if p >= min(FURTHER_UPDATE, likeliest)}
        if any(gates.doubts(row) for row in rows) or updates.keys() & current:
            asked.add(fact.id)
        if fact.label == "update":
            named |= {number for number, row in odds.items() if max(row[:RELATED]) >= gates.doubt}

    facts = history.facts.values()
    outdated = {fact.of for fact in facts if fact.label == "update"}
    duplicates = {fact.id for fact in facts if fact.label == "duplicate"}
    true = history.facts.keys() - outdated - duplicates
    return Counter(
        facts=len(facts),
        true=len(true),
        lost=len(true - current),
        replaced=len(outdated),
        stale=len(outdated & current),
        silent=len(outdated & current - named),
        duplicates=len(duplicates),
        repeats=len(duplicates & current),
        asked=len(asked),
    )
