"""Reads the notes and cases of data/README.md, which are labelled by statement.

`python -m judge.notes [FILE...]` checks the files and prints their counts. It needs no package.
"""

import re
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

DATA = Path(__file__).parent.parent / "data"
KINDS = ("fact", "decision", "rule", "rejection", "status")

NOTE = re.compile(rf"(\d+) ({'|'.join(KINDS)}) \| (.+)", re.DOTALL)
QUOTING = re.compile(r"(outdates|contradicts) (\d+): (.+?) ==> (.+)", re.DOTALL)
WHOLE = re.compile(r"(repeats|extends) (\d+)")
ANSWER = re.compile(r"(current|stale) (\d+): (.+)", re.DOTALL)

Span = tuple[int, int]


@dataclass(frozen=True)
class Mark:
    """What a note does to the earlier note `of`."""

    verb: str
    of: int
    old: Span | None = None
    """The words of the earlier note that are outdated or contradicted."""
    new: Span | None = None
    """The words of this note that do it."""


@dataclass
class Note:
    id: int
    kind: str
    text: str
    marks: list[Mark] = field(default_factory=list)
    blind: list[Mark] | None = None
    """The second pass's marks, where there was one."""


@dataclass
class Query:
    text: str
    answers: dict[str, list[str]] = field(default_factory=lambda: {"current": [], "stale": []})


@dataclass
class Log:
    """A history, or in cases/ blocks whose later notes each meet only the block's first."""

    name: str
    cases: bool
    lang: str = "en"
    notes: dict[int, Note] = field(default_factory=dict)
    heads: list[int] = field(default_factory=list)
    queries: list[Query] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def quoted(self, number: int, words: str) -> Span:
        if number not in self.notes:
            raise ValueError(f"there is no note {number}")
        start = self.notes[number].text.find(words)
        if start < 0:
            raise ValueError(f"note {number} does not have the words: {words}")
        return start, start + len(words)

    def mark(self, note: Note, line: str) -> Mark:
        match = QUOTING.fullmatch(line) or WHOLE.fullmatch(line)
        if not match:
            raise ValueError("expected a note, a mark or a question")
        verb, of = match[1], int(match[2])
        if of >= note.id or of not in self.notes:
            raise ValueError(f"{of} is no earlier note")
        if match.re is WHOLE:
            return Mark(verb, of)
        return Mark(verb, of, self.quoted(of, match[3]), self.quoted(note.id, match[4]))


def _lines(path: Path) -> list[tuple[str, str]]:
    rows = enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
    return [
        (f"{path.name}:{n}", row.strip().replace("\\n", "\n")) for n, row in rows if row.strip()
    ]


def _take(log: Log, line: str, opens_block: bool) -> None:
    if match := NOTE.fullmatch(line):
        number = int(match[1])
        if number <= max(log.notes, default=0):
            raise ValueError("numbers must rise")
        log.notes[number] = Note(number, match[2], match[3])
        if opens_block:
            log.heads.append(number)
    elif line.startswith("? "):
        log.queries.append(Query(line[2:]))
    elif (match := ANSWER.fullmatch(line)) and log.queries:
        log.quoted(int(match[2]), match[3])
        log.queries[-1].answers[match[1]].append(match[3])
    elif log.notes:
        note = log.notes[max(log.notes)]
        note.marks.append(log.mark(note, line))
    else:
        raise ValueError("expected a note")


def _read_blind(path: Path, log: Log) -> None:
    for note in log.notes.values():
        note.blind = []
    for place, line in _lines(path):
        number, _, rest = line.partition(" ")
        try:
            note = log.notes[int(number)]
            note.blind = [*(note.blind or []), log.mark(note, rest)]
        except (KeyError, ValueError) as error:
            log.problems.append(f"{place}: {error}")


def read(path: Path) -> Log:
    """A file of notes, with the second pass that lies beside it as NAME.blind."""
    log, before = Log(path.stem, path.parent.name == "cases"), ""
    for place, line in _lines(path):
        try:
            if line.startswith("# lang:"):
                log.lang = line.removeprefix("# lang:").strip()
            elif line != "---" and not line.startswith("#"):
                _take(log, line, opens_block=before == "---")
        except ValueError as error:
            log.problems.append(f"{place}: {error}")
        before = line
    if path.with_suffix(".blind").exists():
        _read_blind(path.with_suffix(".blind"), log)
    return log


def paths() -> list[Path]:
    return sorted([*DATA.glob("notes/*.txt"), *DATA.glob("cases/*.txt")])


def main() -> None:
    logs = [read(Path(name).with_suffix(".txt")) for name in sys.argv[1:] or paths()]
    notes = [note for log in logs for note in log.notes.values()]
    words = sorted(len(note.text.split()) for note in notes)
    verbs = Counter(mark.verb for note in notes for mark in note.marks)
    print(f"{len(logs)} files, {len(notes)} notes, median {words[len(words) // 2]} words, {verbs}")
    if problems := [problem for log in logs for problem in log.problems]:
        sys.exit("\n".join(problems))


if __name__ == "__main__":
    main()
