"""Replays a history to find the candidates that absorb would judge each fact against."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from .base import EMBEDDER, fetch
from .corpus import Fact, History, Pair

MINED = 5


@cache
def _embedder() -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    tokenizer = Tokenizer.from_file(str(fetch(EMBEDDER, "tokenizer.json")))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = fetch(EMBEDDER, "onnx/model_quantized.onnx")
    return tokenizer, onnxruntime.InferenceSession(path, options)


@cache
def embed(text: str) -> np.ndarray:
    tokenizer, session = _embedder()
    ids = np.array([tokenizer.encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    vector = session.run(None, inputs)[0][0].mean(0)
    return vector / np.linalg.norm(vector)


@cache
def _terms(text: str) -> Counter[str]:
    """Words cut to six letters, which stands in for a stemmer, and single CJK characters."""
    return Counter(word[:6] for word in re.findall(r"[\u3040-\u9fff]|[^\W_]+", text.lower()))


def _bm25(query: str, texts: list[str]) -> np.ndarray:
    documents = [_terms(text) for text in texts]
    lengths = np.array([document.total() + 1 for document in documents])
    damping = 1.2 * (0.25 + 0.75 * lengths / lengths.mean())
    scores = np.zeros(len(texts))
    for term in _terms(query):
        counts = np.array([document[term] for document in documents])
        holders = np.count_nonzero(counts)
        rarity = math.log(1 + (len(texts) - holders + 0.5) / (holders + 0.5))
        scores += rarity * counts / (counts + damping)
    return scores


def candidates(fact: Fact, current: list[Fact], count: int) -> list[Fact]:
    """The nearest current facts, by the summed z-scores of MiniLM's cosine and BM25."""
    if not current:
        return []
    texts = [other.text for other in current]
    cosines = np.stack([embed(text) for text in texts]) @ embed(fact.text)
    score = sum((s - s.mean()) / (s.std() + 1e-9) for s in (cosines, _bm25(fact.text, texts)))
    return [current[index] for index in np.argsort(-score, kind="stable")[:count]]


def neighbours(history: History) -> Iterator[tuple[int, Pair]]:
    """Retrieved pairs that the writer left unlabelled, with their ranks from 0.

    They should be related or new. The exception is left out: when a fact changes, repeats or
    disputes one side of a contradiction, its bearing on the other side is unknown.
    """
    current: dict[int | None, Fact] = {}
    disputes: set[frozenset[int | None]] = set()
    for fact in history.facts.values():
        for rank, other in enumerate(candidates(fact, list(current.values()), MINED)):
            disputed = fact.label != "related" and frozenset((other.id, fact.of)) in disputes
            if other.id != fact.of and not disputed:
                yield rank, history.pair(other, fact)
        if fact.label == "contradiction":
            disputes.add(frozenset((fact.id, fact.of)))
        if fact.label == "update":
            current.pop(fact.of, None)
            disputes |= {pair - {fact.of} | {fact.id} for pair in disputes if fact.of in pair}
        if fact.label != "duplicate":
            current[fact.id] = fact


def earlier_versions(history: History) -> Iterator[Pair]:
    """Each update against the older versions and the rewordings of what it replaces.

    Most are updates too, but not a revert or an addition, so they need a blind label.
    """
    versions: dict[int | None, list[Fact]] = {fact.id: [fact] for fact in history.facts.values()}
    for fact in history.facts.values():
        if fact.label == "duplicate":
            versions[fact.of].append(fact)
        elif fact.label == "update":
            yield from (history.pair(older, fact) for older in versions[fact.of][1:])
            versions[fact.id] += versions[fact.of]
