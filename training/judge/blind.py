"""The second pass: shuffled sheets without labels go out, and a letter per pair comes back.

python -m judge.blind sheets DIR [--adapter FILE]   sheets of the pairs not yet labelled blind
python -m judge.blind read DIR                      adds DIR/labels-K.txt to data/blind.txt
python -m judge.blind report                        agreement between the passes
"""

import argparse
import random
import re
from collections import Counter
from pathlib import Path

from .corpus import DATA, LABELS, Corpus, Pair, load
from .mining import earlier_versions, neighbours
from .predict import Predictor

STORE = DATA / "blind.txt"
LETTERS = {label[0]: label for label in LABELS}


def blind_labels() -> dict[str, str]:
    """The second pass's label for each `Pair.key`."""
    entries = STORE.read_text().split() if STORE.exists() else []
    return {entry[:-1]: LETTERS[entry[-1]] for entry in entries}


def _hardest_neighbours(corpus: Corpus, adapter: Path | None) -> list[Pair]:
    """Mined pairs, first those that the adapter is least sure are new, or else the nearest."""
    mined = [found for history in corpus.histories for found in neighbours(history)]
    pairs = [pair for _, pair in sorted(mined, key=lambda found: found[0])]
    if adapter is None:
        return pairs
    odds = dict(zip(pairs, Predictor(adapter).probabilities(pairs), strict=True))
    return sorted(pairs, key=lambda pair: -sum(odds[pair][:3]))


def write_sheets(folder: Path, sheets: int, size: int, adapter: Path | None) -> None:
    corpus = load(training=True, validation=True)
    versions = [pair for history in corpus.histories for pair in earlier_versions(history)]
    wanted = corpus.labelled() + versions + _hardest_neighbours(corpus, adapter)
    done = blind_labels()
    pairs = list({pair.key: pair for pair in wanted if pair.key not in done}.values())
    pairs = pairs[: sheets * size]
    random.Random(0).shuffle(pairs)
    folder.mkdir(parents=True, exist_ok=True)
    for sheet in range(sheets):
        rows = [
            "\t".join(re.sub(r"[\t\n]", r"\\n", cell) for cell in (str(n), pair.stored, pair.fact))
            for n, pair in enumerate(pairs[sheet::sheets], 1)
        ]
        (folder / f"sheet-{sheet + 1}.txt").write_text("\n".join(rows) + "\n", encoding="utf-8")


def read_labels(folder: Path) -> None:
    labels = blind_labels()
    for path in sorted(folder.glob("labels-*.txt")):
        letters = dict(re.findall(r"(\d+)([ducrn])\b", path.read_text()))
        sheet = path.with_name(path.name.replace("labels", "sheet"))
        rows = sheet.read_text(encoding="utf-8").splitlines()
        for number, stored, fact in (row.replace("\\n", "\n").split("\t") for row in rows):
            if number in letters:
                labels[Pair(stored, fact, None, "").key] = LETTERS[letters[number]]
        print(f"{path.name}: {len(letters)} of {len(rows)}")
    entries = [key + label[0] for key, label in sorted(labels.items())]
    lines = [" ".join(entries[start : start + 8]) for start in range(0, len(entries), 8)]
    STORE.write_text("\n".join(lines) + "\n")


def report() -> None:
    corpus, labels = load(training=True, validation=True), blind_labels()
    groups = {
        "written": corpus.pairs,
        "history": [pair for history in corpus.histories for pair in history.pairs()],
        "versions": [pair for history in corpus.histories for pair in earlier_versions(history)],
        "mined": [pair for history in corpus.histories for _, pair in neighbours(history)],
    }
    for name, pairs in groups.items():
        counts = Counter((pair.label, labels[pair.key]) for pair in pairs if pair.key in labels)
        agreed = sum(counts[label, label] for label in LABELS)
        print(f"{name}: {counts.total()} of {len(pairs)} labelled blind, {agreed} agree")
        for first in (*LABELS, None):
            if row := [f"{then} {counts[first, then]}" for then in LABELS if counts[first, then]]:
                print(f"  {first or 'unlabelled'}: {', '.join(row)}")


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("command", choices=["sheets", "read", "report"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path("runs/blind"))
    parser.add_argument("--sheets", type=int, default=6)
    parser.add_argument("--size", type=int, default=2200, help="the most pairs on a sheet")
    parser.add_argument("--adapter", type=Path, help="picks the mined pairs worth checking")
    args = parser.parse_args()
    if args.command == "sheets":
        write_sheets(args.folder, args.sheets, args.size, args.adapter)
    elif args.command == "read":
        read_labels(args.folder)
    else:
        report()


if __name__ == "__main__":
    main()
