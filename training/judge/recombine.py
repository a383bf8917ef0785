"""New, unlabelled pairs from the corpus's texts, for the blind pass to label."""

from collections import defaultdict
from itertools import permutations

import numpy as np

from .corpus import Corpus, Pair
from .mining import embed


def _families(corpus: Corpus) -> dict[str, list[str]]:
    """Each stored text, followed by the facts that were written against it."""
    families: dict[str, list[str]] = defaultdict(list)
    for pair in corpus.labelled():
        if pair.label != "new":
            families[pair.stored].append(pair.fact)
    return {stored: [stored, *facts] for stored, facts in families.items()}


def siblings(corpus: Corpus) -> list[Pair]:
    """The facts about one stored text against each other, and that text against them."""
    langs = corpus.texts()
    return [
        Pair(stored, fact, None, langs[fact])
        for head, family in _families(corpus).items()
        for stored, fact in permutations(family, 2)
        if stored != head
    ]


def lookalikes(corpus: Corpus) -> list[Pair]:
    """Each text as a fact against the nearest one that was written for another purpose.

    Independent projects often speak of the same things, in words that owe nothing to each other.
    """
    langs = corpus.texts()
    origins = {pair.fact: pair.stored for pair in corpus.pairs}
    origins |= {
        f.text: history.name for history in corpus.histories for f in history.facts.values()
    }
    pairs = []
    for lang in sorted(set(langs.values())):
        texts = [text for text in langs if langs[text] == lang]
        origin = np.unique([origins.get(text, text) for text in texts], return_inverse=True)[1]
        vectors = np.stack([embed(text) for text in texts])
        cosines = np.where(origin[:, None] == origin, -1, vectors @ vectors.T)
        nearest = zip(cosines.argmax(1), texts, strict=True)
        pairs += [Pair(texts[index], fact, None, lang) for index, fact in nearest]
    return pairs
