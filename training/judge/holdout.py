"""Writes the validation split in the formats of `npm run eval`: `python -m judge.holdout DIR`."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from .corpus import load


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    corpus = load(validation=True)
    lines = [json.dumps(asdict(pair), ensure_ascii=False) + "\n" for pair in corpus.pairs]
    (folder / "pairs.jsonl").write_text("".join(lines), encoding="utf-8")
    for history in corpus.histories:
        facts = [
            {key: value for key, value in asdict(fact).items() if value is not None}
            for fact in history.facts.values()
        ]
        story = {"facts": facts, "questions": [asdict(question) for question in history.questions]}
        text = json.dumps(story, ensure_ascii=False, indent=1)
        (folder / f"story-{history.name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
