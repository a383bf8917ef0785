"""Replays a history to find the candidates that absorb would judge each fact against."""

import atexit
import math
import pickle
import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from .base import EMBEDDER, fetch
from .corpus import DATA, Fact, History, Pair
from .example import SENTENCE_END

MINED = 5
VECTORS = DATA.parent / "runs" / "vectors.pickle"


@cache
def _embedder() -> tuple[Tokenizer, onnxruntime.InferenceSession]:
    tokenizer = Tokenizer.from_file(str(fetch(EMBEDDER, "tokenizer.json")))
    tokenizer.no_padding()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    path = fetch(EMBEDDER, "onnx/model_quantized.onnx")
    return tokenizer, onnxruntime.InferenceSession(path, options)


@cache
def _vectors() -> dict[str, np.ndarray]:
    """Kept between runs, since embedding every text takes minutes."""
    vectors = pickle.loads(VECTORS.read_bytes()) if VECTORS.exists() else {}
    known = len(vectors)

    def save() -> None:
        if len(vectors) > known:
            partial = VECTORS.with_suffix(".partial")
            partial.parent.mkdir(exist_ok=True)
            partial.write_bytes(pickle.dumps(vectors))
            partial.replace(VECTORS)

    atexit.register(save)
    return vectors


def embed(text: str) -> np.ndarray:
    if text not in _vectors():
        tokenizer, session = _embedder()
        ids = np.array([tokenizer.encode(text).ids])
        inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = session.run(None, inputs)[0][0].mean(0)
        _vectors()[text] = vector / np.linalg.norm(vector)
    return _vectors()[text]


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


def nearest(text: str, others: list[str], count: int) -> list[int]:
    """The places of the nearest others, by the cosines of texts and of sentences, and BM25."""
    if not others:
        return []

    def sentences(whole: str) -> np.ndarray:
        return np.stack([embed(part) for part in SENTENCE_END.split(whole) if part])

    own = sentences(text)
    cosines = np.stack([embed(other) for other in others]) @ embed(text)
    closest = np.array([(sentences(other) @ own.T).max() for other in others])
    signals = (cosines, closest, _bm25(text, others))
    score = sum((s - s.mean()) / (s.std() + 1e-9) for s in signals)
    return np.argsort(-score, kind="stable")[:count].tolist()


def neighbours(history: History) -> Iterator[tuple[int, Pair]]:
    """Retrieved pairs that the writer left unlabelled, with their ranks from 0.

    They should be related or new. The exception is left out: when a fact changes, repeats or
    disputes one side of a contradiction, its bearing on the other side is unknown.
    """
    current: dict[int | None, Fact] = {}
    disputes: set[frozenset[int | None]] = set()
    for fact in history.facts.values():
        others = list(current.values())
        for rank, place in enumerate(nearest(fact.text, [other.text for other in others], MINED)):
            other = others[place]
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
