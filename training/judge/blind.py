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
from .recombine import lookalikes, siblings

STORE = DATA / "blind.txt"
LETTERS = {label[0]: label for label in LABELS}


def blind_labels() -> dict[str, str]:
    """The second pass's label for each `Pair.key`."""
    entries = STORE.read_text().split() if STORE.exists() else []
    return {entry[:-1]: LETTERS[entry[-1]] for entry in entries}


def _hardest(corpus: Corpus, files: str, adapter: Path) -> list[Pair]:
    """Unlabelled pairs, first those that the adapter comes nearest to acting on wrongly."""
    predictor, training = Predictor(adapter), load(training=True, files=files)
    mined = [pair for h in corpus.histories for rank, pair in neighbours(h) if rank < 2]
    recombined = siblings(training) + lookalikes(training)
    recombined = random.Random(0).sample(recombined, len(recombined) // 3)
    # A mined pair should be related or new. Of a recombined one nothing is known.
    suspicion = [8 * sum(odds[:3]) for odds in predictor.probabilities(mined)]
    doubt = [1 - max(*odds[:3], sum(odds[3:])) for odds in predictor.probabilities(recombined)]
    scores = dict(zip(mined + recombined, suspicion + doubt, strict=True))
    return sorted(scores, key=lambda pair: -scores[pair])


def write_sheets(folder: Path, sheets: int, size: int, files: str, adapter: Path) -> None:
    corpus, done = load(training=True, validation=True, files=files), blind_labels()
    versions = [pair for history in corpus.histories for pair in earlier_versions(history)]
    wanted = corpus.labelled() + versions + _hardest(corpus, files, adapter)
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
    lines = [" ".join(entries[start : start + 5]) for start in range(0, len(entries), 5)]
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
    parser.add_argument("--files", default="*", help="a glob on the names of the data files")
    parser.add_argument("--adapter", type=Path, default=Path("runs/judge.safetensors"))
    args = parser.parse_args()
    if args.command == "sheets":
        write_sheets(args.folder, args.sheets, args.size, args.files, args.adapter)
    elif args.command == "read":
        read_labels(args.folder)
    else:
        report()


if __name__ == "__main__":
    main()
