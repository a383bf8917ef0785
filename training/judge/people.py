"""Pairs from text by people, which needs no labelling: the lines of one document hold together."""

import re
import subprocess
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from .corpus import DATA, Pair
from .mining import embed

SOURCES = DATA.parent / "runs" / "sources"
LINES_OF_A_DOCUMENT = {"collection": 40, "project": 250}
"""A collection has hundreds of documents, which would otherwise drown the projects' own."""
NEAREST = 2
LEAST_COSINE = 0.35


def _git(repository: Path, *arguments: str) -> str:
    command = ["git", f"--git-dir={repository}", *arguments]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode(errors="replace")


def _checkout(name: str, commit: str) -> Path:
    repository = SOURCES / name.replace("/", "+")
    if not repository.exists():
        partial = repository.with_suffix(".partial")
        partial.mkdir(parents=True, exist_ok=True)
        _git(partial, "init", "--bare")
        _git(partial, "fetch", "--depth=1", f"https://github.com/{name}", commit)
        partial.rename(repository)
    return repository


def _lines(markdown: str) -> list[str]:
    """The list items and paragraphs, outside code blocks."""
    prose = re.sub(r"(?ms)^\s*```.*?^\s*```", "", markdown)
    prose = re.sub(r"\(\[#\d+\]\(.*?\)\)|\]\(.*?\)|\[(?=[^\]]*\]\()", "", prose)
    blocks = re.split(r"\n\s*\n|\n\s*(?:[-*+]|\d+\.) +", prose)
    lines = (re.sub(r"^(?:[-*+]|\d+\.) ", "", " ".join(block.split())) for block in blocks)
    wanted = (line for line in lines if 20 <= len(line) <= 320 and line[0] not in "#|<-!>")
    return list(dict.fromkeys(line for line in wanted if not line.endswith(":")))


def documents(side: str) -> Iterator[list[str]]:
    """Lines that hold together. In a changelog, those are the lines of one release."""
    for row in (DATA / "people.txt").read_text().splitlines():
        if not row.startswith(side):
            continue
        _, name, commit, _, *patterns = row.split()
        repository = _checkout(name, commit)
        listed = _git(repository, "ls-tree", "-r", "--name-only", commit).splitlines()
        paths = [path for path in listed if any(fnmatch(path, pattern) for pattern in patterns)]
        most = LINES_OF_A_DOCUMENT["collection" if len(paths) > 100 else "project"]
        for path in paths:
            text = _git(repository, "show", f"{commit}:{path}")
            for part in text.split("\n## ")[:25] if "changelog" in path.lower() else [text]:
                if len(lines := _lines(part)[:most]) > 1:
                    yield lines


def neighbours(side: str) -> list[tuple[float, Pair]]:
    """Each line as a fact against the nearest others of its document, with their cosines."""
    found = {}
    for lines in documents(side):
        vectors = np.stack([embed(line) for line in lines])
        cosines = vectors @ vectors.T - 2 * np.eye(len(lines))
        for fact, row in zip(lines, cosines, strict=True):
            for index in np.argsort(-row, kind="stable")[:NEAREST]:
                if row[index] >= LEAST_COSINE:
                    found[Pair(lines[index], fact, None, "en")] = float(row[index])
    return [(cosine, pair) for pair, cosine in found.items()]
