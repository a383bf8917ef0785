"""The pinned models that training starts from, and the shape of the base network."""

from functools import cache
from pathlib import Path

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

JUDGE = ("cross-encoder/nli-deberta-v3-xsmall", "a150876415327c80daeff35ca6f68f5ed8cf5c24")
EMBEDDER = ("Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9")

LAYERS = 12
WIDTH = 384
HEADS = 6
HEAD_WIDTH = WIDTH // HEADS
NORM_EPSILON = 1e-7
OPEN, CLOSE = 1, 2
"""The ids of `[CLS]` and `[SEP]`."""

WINDOW = 192
"""The most tokens of a pair that the judge is trained on, special tokens included."""


def fetch(model: tuple[str, str], name: str) -> Path:
    repo, revision = model
    return Path(hf_hub_download(repo, name, revision=revision))


@cache
def tokenizer() -> Tokenizer:
    return Tokenizer.from_file(str(fetch(JUDGE, "tokenizer.json")))


@cache
def tokens(text: str) -> list[int]:
    return tokenizer().encode(text, add_special_tokens=False).ids
