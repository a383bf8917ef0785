"""Variation by program: changes that keep a pair's label, or whose effect on it is known."""

import random
import re
from collections.abc import Callable

NUMBER = re.compile(r"(?<![\w.,:/-])\d{2,5}(?![\w:/-]|[.,]\d)")
NAME = re.compile(r"\b[A-Z][a-z]{3,}\b")
SEVERAL_STATEMENTS = re.compile(r"[,;:\n]|\. | (and|but|with|und|aber|mit) ")
CHANGE_MARKS = {
    "en": ["{} now.", "{} from now on.", "{} as of today.", "{} these days.", "Changed: {}."],
    "de": ["Neu: {}.", "Ab sofort gilt: {}.", "Geändert: {}.", "{} (seit heute)."],
}
ECHO_STARTS = [
    *("", "Recalled: ", "Recalled from memory #{n}: ", "From memory: ", "Memory #{n} says: "),
    *("#{n} ({date}) ", "- #{n} ", "According to note #{n}: ", "As stored earlier: ", "[#{n}] "),
]
ECHO_ENDS = [
    *("", "", " (saved by {agent}, {days} days ago)", " [from memory, {date}]", " (memory #{n})"),
    *(" (noted {days} weeks ago)", " Source: Memora #{n}, by {agent}.", " (recalled)"),
]


def _swap(pattern: re.Pattern[str], old: str, new: str, text: str) -> str:
    return pattern.sub(lambda match: new if match[0] == old else match[0], text)


def _shared(pattern: re.Pattern[str], stored: str, fact: str) -> list[str]:
    return sorted(set(pattern.findall(stored)) & set(pattern.findall(fact)))


def _other_number(number: str, rng: random.Random) -> str:
    """The number with another last digit, which keeps its order against most others."""
    return number[:-1] + rng.choice([digit for digit in "0123456789" if digit != number[-1]])


def restyle(text: str, rng: random.Random) -> str:
    """The same words with other capitals, backticks or final stop."""
    edits: list[tuple[float, Callable[[str], str]]] = [
        (0.15, lambda text: text[:-1] if text.endswith(".") else text),
        (0.15, lambda text: text + "." if text[-1].isalnum() and text.isascii() else text),
        (0.25, lambda text: text.replace("`", "")),
        (0.05, str.lower),
        (0.15, lambda text: text[0].upper() + text[1:]),
    ]
    for chance, edit in edits:
        if rng.random() < chance:
            text = edit(text)
    return text


def rename(stored: str, fact: str, names: list[str], rng: random.Random) -> tuple[str, str]:
    """Replaces a name and a number that both texts hold, alike in both."""
    shared_names = [name for name in _shared(NAME, stored, fact) if name in names]
    if shared_names and rng.random() < 0.4:
        old, new = rng.choice(shared_names), rng.choice(names)
        # A name that also occurs inside an identifier would be renamed only in part.
        both = f"{stored} {fact}"
        if new not in both and both.lower().count(old.lower()) == NAME.findall(both).count(old):
            stored, fact = _swap(NAME, old, new, stored), _swap(NAME, old, new, fact)
    shared_numbers = _shared(NUMBER, stored, fact)
    if shared_numbers and rng.random() < 0.3:
        old = rng.choice(shared_numbers)
        new = _other_number(old, rng)
        if new not in stored + fact:
            stored, fact = _swap(NUMBER, old, new, stored), _swap(NUMBER, old, new, fact)
    return stored, fact


def proper_names(english: list[str]) -> list[str]:
    """Capitalised words that occur in mid-sentence and never in lower case."""
    text = "\n".join(english)
    lower = set(re.findall(r"\b[a-z]+\b", text))
    inner = set(re.findall(rf"(?<=[a-z] ){NAME.pattern}", text))
    return sorted(name for name in inner if name.lower() not in lower)


def misquote(stored: str, fact: str, rng: random.Random) -> str | None:
    """The fact with one number of the stored text changed, so no longer a duplicate."""
    numbers = _shared(NUMBER, stored, fact)
    if not numbers:
        return None
    old = rng.choice(numbers)
    return _swap(NUMBER, old, _other_number(old, rng), fact)


def announce(fact: str, lang: str, rng: random.Random) -> str | None:
    """A fact of one statement, marked as a change."""
    if lang not in CHANGE_MARKS or SEVERAL_STATEMENTS.search(fact):
        return None
    return rng.choice(CHANGE_MARKS[lang]).format(fact.rstrip("."))


def echo(text: str, rng: random.Random) -> str:
    """The text as an agent might write it down again after reading it in its memory."""
    values = {
        "n": rng.randint(1, 400),
        "days": rng.randint(2, 30),
        "date": f"202{rng.randint(4, 7)}-0{rng.randint(1, 9)}-{rng.randint(10, 28)}",
        "agent": rng.choice(["claude-code", "codex", "cursor", "cli"]),
    }
    return rng.choice(ECHO_STARTS).format(**values) + text + rng.choice(ECHO_ENDS).format(**values)
