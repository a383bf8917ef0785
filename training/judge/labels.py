"""The labels that later passes gave to pairs, by `Pair.key`. They hold no text but quotes."""

from .corpus import DATA

BLIND = DATA / "blind.txt"
PARTS = DATA / "parts.txt"


def blind_labels() -> dict[str, str]:
    """The initial of the second pass's label."""
    return {entry[:-1]: entry[-1] for entry in BLIND.read_text().split()}


def parts() -> dict[str, tuple[str, str]]:
    """What a one-line fact does to a part of the stored text: a verb, and the words."""
    rows = (row.split(" ", 2) + [""] for row in PARTS.read_text(encoding="utf-8").splitlines())
    return {key: (verb, words.replace("\\n", "\n")) for key, verb, words, *_ in rows}
