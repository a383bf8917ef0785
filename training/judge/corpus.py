"""Reads the histories and pairs described in data/README.md.

`python -m judge.corpus` checks every file and prints the counts for the model card.
"""

import hashlib
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
LABELS = ("duplicate", "update", "contradiction", "related", "new")
DIGEST_LENGTH = 8


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH]


@dataclass(frozen=True)
class Pair:
    stored: str
    fact: str
    label: str | None
    """None for a pair that a program put together and no writer labelled."""
    lang: str

    @property
    def key(self) -> str:
        return digest(self.stored) + digest(self.fact)


@dataclass(frozen=True)
class Fact:
    id: int
    label: str
    of: int | None
    text: str


@dataclass(frozen=True)
class Question:
    query: str
    current: list[int]
    stale: list[int]


@dataclass
class History:
    name: str
    lang: str = "en"
    facts: dict[int, Fact] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    def pair(self, stored: Fact, fact: Fact) -> Pair:
        return Pair(stored.text, fact.text, fact.label if fact.of == stored.id else None, self.lang)

    def pairs(self) -> list[Pair]:
        return [self.pair(self.facts[fact.of], fact) for fact in self.facts.values() if fact.of]


@dataclass
class Corpus:
    histories: list[History] = field(default_factory=list)
    pairs: list[Pair] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def labelled(self) -> list[Pair]:
        return self.pairs + [pair for history in self.histories for pair in history.pairs()]

    def texts(self) -> dict[str, str]:
        """Every text, with its language."""
        written = {text: pair.lang for pair in self.pairs for text in (pair.stored, pair.fact)}
        return written | {f.text: h.lang for h in self.histories for f in h.facts.values()}


def _lines(path: Path) -> Iterator[tuple[str, str, str]]:
    """The place, language and text of each line that holds data."""
    lang = "en"
    for number, raw in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        line = raw.strip().replace("\\n", "\n")
        if line.startswith("# lang:"):
            lang = line.removeprefix("# lang:").strip()
        elif line and not line.startswith("#"):
            yield f"{path.name}:{number}", lang, line


def _read_pairs(path: Path, corpus: Corpus, wanted: Callable[[int], bool]) -> None:
    stored, block = None, 0
    for place, lang, line in _lines(path):
        head, _, text = (part.strip() for part in line.partition(":"))
        if head == "S" and text:
            stored, block = text, block + 1
        elif head in LABELS and text and stored:
            if wanted(block):
                corpus.pairs.append(Pair(stored, text, head, lang))
        else:
            corpus.problems.append(f"{place}: expected 'S: text' or 'LABEL: text'")


def _question(line: str, history: History) -> Question:
    query, *lists = line.removeprefix("?").rsplit("|", 2)
    current, stale = ([int(word) for word in re.findall(r"\d+", ids)] for ids in lists)
    if not history.facts.keys() >= {*current, *stale}:
        raise ValueError("the question names an unknown line")
    return Question(query.strip(), current, stale)


def _fact(line: str, history: History) -> Fact:
    number, label, of, text = (part.strip() for part in line.split("|", 3))
    fact = Fact(int(number), label, None if of == "-" else int(of), text)
    if label not in LABELS or fact.id in history.facts:
        raise ValueError("unknown label or repeated number")
    if (label == "new") != (fact.of is None) or (fact.of and fact.of not in history.facts):
        raise ValueError("`of` must be an earlier line, or '-' for new")
    return fact


def _read_history(path: Path, corpus: Corpus) -> None:
    history = History(path.stem)
    gone: set[int | None] = set()
    for place, history.lang, line in _lines(path):
        try:
            if line.startswith("?"):
                history.questions.append(_question(line, history))
                continue
            fact = _fact(line, history)
        except ValueError as error:
            corpus.problems.append(f"{place}: {error}")
            continue
        history.facts[fact.id] = fact
        if fact.of in gone:
            corpus.problems.append(f"{place}: line {fact.of} is not current")
        if fact.label in ("duplicate", "update"):
            gone.add(fact.of if fact.label == "update" else fact.id)
    corpus.histories.append(history)


@cache
def _held_out() -> dict[str, int]:
    """The patterns of data/validation.txt, each with one in how many blocks it holds out."""
    entries = (line.partition(" 1/") for _, _, line in _lines(DATA / "validation.txt"))
    return {pattern: int(every or 1) for pattern, _, every in entries}


def is_held_out(path: Path, block: int = 0) -> bool:
    return any(path.match(name) and block % every == 0 for name, every in _held_out().items())


def load(*, training: bool = False, validation: bool = False) -> Corpus:
    """Either side of the split in data/validation.txt, or both."""

    def wanted(path: Path, block: int = 0) -> bool:
        return validation if is_held_out(path, block) else training

    corpus = Corpus()
    for path in sorted(DATA.glob("histories/*.txt")):
        if wanted(path):
            _read_history(path, corpus)
    for path in sorted(DATA.glob("pairs/*.txt")):
        _read_pairs(path, corpus, partial(wanted, path))
    return corpus


def main() -> None:
    problems = []
    for name, corpus in (("training", load(training=True)), ("validation", load(validation=True))):
        facts = sum(len(history.facts) for history in corpus.histories)
        pairs = corpus.labelled()
        print(f"{name}: {len(corpus.histories)} histories of {facts} facts,", end=" ")
        print(f"{len(corpus.pairs)} written pairs, {len(pairs)} labelled pairs in all")
        for counts in (Counter(p.label for p in pairs), Counter(p.lang for p in pairs)):
            print("  " + ", ".join(f"{key} {count}" for key, count in counts.most_common()))
        problems += corpus.problems
    if problems:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
