"""What the judge is trained on: two texts in pieces, with labels for the pair and each piece."""

import re
from dataclasses import dataclass

from .base import CLOSE, OPEN, tokens

CLASSES = "dxucrn"
"""Duplicate, extension, update, contradiction, related, new."""
TAGS = "huc"
"""A piece holds, takes part in an update, or takes part in a contradiction."""

Votes = tuple[str, str]
"""What each pass allows, as initials. The loss is the mean over both."""
HOLDS: Votes = ("h", "h")
UNKNOWN: Votes = (TAGS, TAGS)

SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^a-z])|(?<=[^.]{6}[.!?])\s+|\s*\n\s*")


@dataclass(frozen=True)
class Piece:
    text: str
    votes: Votes = HOLDS


Sentence = tuple[Piece, ...]
Text = tuple[Sentence, ...]


def plain(text: str, votes: Votes = HOLDS) -> Text:
    """A text whose pieces all have the same label. One that holds is cut into sentences."""
    parts = SENTENCE_END.split(text) if votes == HOLDS else [text]
    return tuple((Piece(part, votes),) for part in parts if part.strip())


def pieces(text: Text) -> list[Piece]:
    return [piece for sentence in text for piece in sentence]


def spelt(text: Text) -> str:
    return " ".join(piece.text for piece in pieces(text))


@dataclass(frozen=True)
class Example:
    stored: Text
    fact: Text
    lang: str
    votes: Votes

    def encoded(self) -> tuple[list[int], list[range]]:
        """The ids of `[CLS] stored [SEP] fact [SEP]`, and the place of each piece among them."""
        ids, places = [OPEN], []
        for text in (self.stored, self.fact):
            for piece in pieces(text):
                start = len(ids)
                ids += tokens(piece.text)
                places.append(range(start, len(ids)))
            ids.append(CLOSE)
        return ids, places

    def pieces(self) -> list[Piece]:
        return pieces(self.stored) + pieces(self.fact)
