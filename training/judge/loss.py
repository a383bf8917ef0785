"""A batch of examples as tensors, and what the judge's answers to it cost."""

from typing import NamedTuple

import torch
from torch import Tensor

from .batches import pad
from .example import CLASSES, TAGS, Example, Votes, pieces
from .model import MASKED, Logits

SMOOTHING = 0.01
FACT_WEIGHT = 0.3
"""Of the fact's pieces. They only show where a change is told."""


class Batch(NamedTuple):
    ids: Tensor
    pair_masks: Tensor
    """For each pair and vote, a row that is 0 at the allowed classes."""
    pooling: Tensor
    """For each piece, the share in it of each token of the flattened batch."""
    piece_masks: Tensor
    piece_weights: Tensor


def masks(votes: list[Votes], labels: str) -> Tensor:
    return ~torch.tensor([[[c in vote for c in labels] for vote in two] for two in votes]) * MASKED


def to_batch(examples: list[Example]) -> Batch:
    encoded = [example.encoded() for example in examples]
    ids = pad([sequence for sequence, _ in encoded])
    places = [(row, place) for row, (_, own) in enumerate(encoded) for place in own]
    pooling = torch.zeros(len(places), *ids.shape)
    for index, (row, place) in enumerate(places):
        pooling[index, row, place.start : place.stop] = 1 / max(1, len(place))
    weights = [
        weight
        for example in examples
        for text, weight in ((example.stored, 1.0), (example.fact, FACT_WEIGHT))
        for _ in pieces(text)
    ]
    return Batch(
        ids,
        masks([example.votes for example in examples], CLASSES),
        pooling.flatten(1),
        masks([piece.votes for example in examples for piece in example.pieces()], TAGS),
        torch.tensor(weights),
    )


def vote_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """For each row, minus the log of the probability of what a vote allows."""
    return -(logits.log_softmax(-1)[..., None, :] + allowed).logsumexp(-1).mean(-1)


def _smoothed(logits: Tensor, allowed: Tensor) -> Tensor:
    return vote_loss(logits, allowed) - SMOOTHING * logits.log_softmax(-1).mean(-1)


def loss(logits: Logits, batch: Batch) -> Tensor:
    """A piece counts by the mean of its tokens' logits, as in the product, and token by token.

    The second lets the product cut a text at other places than the labels do.
    """
    tokens = logits.tokens.flatten(0, 1)
    by_piece = _smoothed(batch.pooling @ tokens, batch.piece_masks)
    token_masks = batch.piece_masks[batch.pooling.argmax(0)]
    by_token = batch.pooling @ vote_loss(tokens, token_masks)
    pairs = _smoothed(logits.pair, batch.pair_masks).sum()
    by_statement = ((0.6 * by_piece + 0.4 * by_token) * batch.piece_weights).sum()
    return 0.6 * pairs + by_statement
