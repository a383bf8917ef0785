"""Turns notes and their marks into examples, with the neighbours that retrieval finds."""

import random
from collections.abc import Iterator
from itertools import pairwise

from .example import HOLDS, SENTENCE_END, TAGS, Example, Piece, Sentence, Text, Votes
from .mining import nearest
from .notes import Log, Mark, Note, Span

NEIGHBOURS = 6
TAG = {"outdates": "u", "contradicts": "c"}
CLASS = TAG | {"repeats": "d", "extends": "x"}
LEAST_CLAIM = 4
"""Words. Fewer beside a quote are no claim of their own, and get no label."""

Tagged = list[tuple[Span, str]]


def _whole_words(text: str, span: Span) -> Span:
    start, end = span
    while start > 0 and not text[start - 1].isspace():
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    return start, end


def cut(text: str, passes: tuple[Tagged, Tagged], beside: Votes = HOLDS) -> Text:
    """The text in sentences, cut again where a quote starts or ends.

    `beside` is the label of the rest of a sentence that has a quote.
    """
    first, second = ([(_whole_words(text, s), tag) for s, tag in spans] for spans in passes)
    edges = {edge for span, _ in first + second for edge in span}
    ends = [0, *(match.end() for match in SENTENCE_END.finditer(text)), len(text)]

    def tag(spans: Tagged, start: int, end: int) -> str:
        return next((tag for (left, right), tag in spans if left < end and start < right), "h")

    def sentence(start: int, end: int) -> Iterator[Piece]:
        inner = sorted({start, end} | {edge for edge in edges if start < edge < end})
        parts = [(a, b) for a, b in pairwise(inner) if text[a:b].strip()]
        for left, right in parts:
            words = text[left:right].split()
            votes = tag(first, left, right), tag(second, left, right)
            if votes == HOLDS and len(parts) > 1:
                votes = beside if len(words) >= LEAST_CLAIM else (TAGS, TAGS)
            yield Piece(" ".join(words), votes)

    return tuple(found for span in pairwise(ends) if (found := tuple(sentence(*span))))


def _example(log: Log, stored: Note, fact: Note, gone: list[Span]) -> Example:
    """Of words that were outdated before, nothing is known."""
    second = fact.marks if fact.blind is None else fact.blind
    passes = [[mark for mark in marks if mark.of == stored.id] for marks in (fact.marks, second)]

    def vote(marks: list[Mark]) -> str:
        return CLASS[marks[0].verb] if marks else "ucrn" if gone else "rn"

    old = [[(m.old, TAG[m.verb]) for m in ms if m.old] + [(s, TAGS) for s in gone] for ms in passes]
    new = [[(m.new, TAG[m.verb]) for m in ms if m.new] for ms in passes]
    fact_text = cut(fact.text, (new[0], new[1]), beside=(TAGS, TAGS))
    if gone and not any(passes):
        fact_text = tuple((Piece(s[0].text, (TAGS, TAGS)),) for s in fact_text)
    votes = vote(passes[0]), vote(passes[1])
    return Example(cut(stored.text, (old[0], old[1])), fact_text, log.lang, votes)


def _of_cases(log: Log) -> Iterator[tuple[int | None, Example]]:
    for note in log.notes.values():
        if note.id in log.heads:
            head = note
        else:
            yield None, _example(log, head, note, [])


def _of_history(log: Log) -> Iterator[tuple[int | None, Example]]:
    current: dict[int, Note] = {}
    gone: dict[int, list[Span]] = {number: [] for number in log.notes}
    for note in log.notes.values():
        marks = note.marks + (note.blind or [])
        marked = sorted({mark.of for mark in marks})
        others = list(current.values())
        for number in marked:
            yield None, _example(log, log.notes[number], note, gone[number])
        near = nearest(note.text, [other.text for other in others], NEIGHBOURS)
        for rank, other in enumerate(others[place] for place in near):
            if other.id not in marked:
                yield rank, _example(log, other, note, gone[other.id])
        for mark in marks:
            if mark.old:
                gone[mark.of].append(mark.old)
            left = len(log.notes[mark.of].text) - sum(b - a for a, b in set(gone[mark.of]))
            if mark.verb == "extends" or (mark.old and left < 20):
                current.pop(mark.of, None)
        if not any(mark.verb == "repeats" for mark in note.marks):
            current[note.id] = note


def examples(log: Log) -> Iterator[tuple[int | None, Example]]:
    """Each pair with its rank among the retrieved, or with None if it was written as a pair."""
    return _of_cases(log) if log.cases else _of_history(log)


def _matters(sentence: Sentence) -> bool:
    return any(vote in ("u", "c") for piece in sentence for vote in piece.votes)


def crop(text: Text, rng: random.Random, keep_start: bool) -> Text:
    """Without some last sentences, and perhaps first ones, that take no part in a mark."""
    marked = [place for place, sentence in enumerate(text) if _matters(sentence)]
    anchor = marked or [rng.randrange(len(text))]
    start = 0 if keep_start else rng.randint(0, anchor[0])
    return text[start : rng.randint(anchor[-1] + 1, len(text))]
