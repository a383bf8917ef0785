"""The mix of one epoch, drawn afresh each time: one-liners, notes, and text by people."""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from . import marking, notes, people
from .base import WINDOW
from .corpus import is_held_out, load
from .example import HOLDS, Example, Piece, Text, pieces, spelt
from .one_liners import KEEP_BOTH, OneLiners, Voter
from .predict import Predictor

NEIGHBOUR_SHARE_BY_RANK = (0.55, 0.3, 0.15, 0.1, 0.06, 0.04)
FOCUS_RANKS = 4
"""How many neighbours are tried of a note that changes something. Other notes seldom mislead."""
UNTRIED = 0.3
"""What the neighbours that are not tried keep of their share."""
MAY_REPEAT = 0.75
"""From this cosine, two lines of one document often say the same."""

Ranked = list[tuple[int | None, Example]]
Shares = list[tuple[float, Example]]


@dataclass(frozen=True)
class Mix:
    """How much of each source an epoch takes, where 1 is the usual share."""

    one_liners: float
    notes: float
    people: float


def note_examples(*, validation: bool, files: str = "*") -> Ranked:
    paths = [
        path for path in notes.paths() if is_held_out(path) == validation and path.match(files)
    ]
    return [found for path in paths for found in marking.examples(notes.read(path))]


def people_examples(side: str, vote: Voter) -> Shares:
    """Each with its share. The nearer two lines are, the more they teach."""
    found = []
    for cosine, pair in people.neighbours(side):
        voted = vote(pair, KEEP_BOTH if cosine < MAY_REPEAT else f"dx{KEEP_BOTH}")
        found.append((0.6 if pair.key in vote.blind else cosine**3 * 0.7, voted.example()))
    return found


def _without_backticks(text: Text) -> Text:
    return tuple(tuple(Piece(p.text.replace("`", "") or "`", p.votes) for p in s) for s in text)


def _varied(example: Example, rng: random.Random) -> Example:
    """Shorter notes teach as much in less time. A repeat or an extension needs every word."""
    if rng.random() < 0.1:
        example = replace(example, fact=_without_backticks(example.fact))
    if set("".join(example.votes)) & set("dx"):
        return example
    for attempt in range(6):
        if attempt and len(example.encoded()[0]) <= WINDOW:
            break
        if attempt or rng.random() < 0.4:
            keep_start = attempt < 2 and rng.random() < 0.8
            example = replace(example, stored=marking.crop(example.stored, rng, keep_start))
        if attempt or rng.random() < 0.25:
            example = replace(example, fact=marking.crop(example.fact, rng, attempt < 2))
    return example


def _by_error(ranked: Ranked, adapter: Path) -> Shares:
    """Draws the neighbours by how near the adapter comes to retiring something of them."""
    found: Shares = [(1, example) for rank, example in ranked if rank is None]
    changing = {spelt(example.fact) for _, example in found}
    tried = []
    for rank, example in ranked:
        if rank is None:
            continue
        fits = len(example.encoded()[0]) <= WINDOW
        if fits and rank < FOCUS_RANKS and spelt(example.fact) in changing:
            tried.append(example)
        else:
            found.append((UNTRIED * NEIGHBOUR_SHARE_BY_RANK[rank], example))
    print(f"trying {len(tried)} neighbours", flush=True)
    for example, answer in zip(tried, Predictor(adapter)(tried), strict=True):
        holds = zip(pieces(example.stored), answer.pieces.softmax(-1)[:, 0].tolist(), strict=False)
        error = max((1 - chance for piece, chance in holds if piece.votes == HOLDS), default=0)
        found += [(min(1, 0.05 + 3 * error), example)] * (2 if error > 0.5 else 1)
    return found


class Examples:
    def __init__(self, mix: Mix, files: str, focus: Path | None) -> None:
        vote, ranked = Voter(), note_examples(validation=False, files=files)
        self.mix = mix
        self.one_liners = OneLiners(load(training=True), vote)
        self.people = people_examples("training", vote)
        self.notes = (
            _by_error(ranked, focus)
            if focus
            else [(1 if rank is None else NEIGHBOUR_SHARE_BY_RANK[rank], e) for rank, e in ranked]
        )

    def epoch(self, rng: random.Random) -> list[Example]:
        mix = self.mix
        drawn = self.one_liners.epoch(rng, mix.one_liners)
        drawn += [e for share, e in self.people if rng.random() < share * mix.people]
        drawn += [_varied(e, rng) for share, e in self.notes if rng.random() < share * mix.notes]
        rng.shuffle(drawn)
        return drawn
