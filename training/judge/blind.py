"""The second pass over notes and cases.

python -m judge.blind sheets DIR   writes each file that has had none, without its marks
python -m judge.blind report       agreement between the passes
"""

import argparse
from collections import Counter
from pathlib import Path

from .notes import Log, Mark, paths, read


def sheet(log: Log) -> str:
    rows = [
        ("---\n" if note.id in log.heads else "") + f"{note.id} | " + note.text.replace("\n", "\\n")
        for note in log.notes.values()
    ]
    return "\n".join(rows) + "\n"


def _same(first: Mark, second: Mark) -> bool:
    if (first.verb, first.of) != (second.verb, second.of):
        return False
    if not first.old or not second.old:
        return True
    return first.old[0] < second.old[1] and second.old[0] < first.old[1]


def report() -> None:
    counts: Counter[str] = Counter()
    for note in (note for path in paths() for note in read(path).notes.values()):
        counts["notes"] += 1
        if note.blind is None:
            continue
        counts["notes with a second pass"] += 1
        for mark in note.marks:
            agreed = any(_same(mark, other) for other in note.blind)
            counts["marks of both" if agreed else "of the first alone"] += 1
        for mark in note.blind:
            counts["of the second alone"] += not any(_same(mark, other) for other in note.marks)
    print(*(f"{count} {name}" for name, count in counts.items()), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("command", choices=["sheets", "report"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs/blind"))
    args = parser.parse_args()
    if args.command == "report":
        report()
        return
    for path in (path for path in paths() if not path.with_suffix(".blind").exists()):
        target = args.folder / path.parent.name / path.name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(sheet(read(path)), encoding="utf-8")


if __name__ == "__main__":
    main()
