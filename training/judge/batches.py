"""Groups token sequences into batches that waste little work on padding."""

import ctypes
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import torch
from torch import Tensor

BATCH_TOKENS = 1024


def by_length(sequences: list[list[int]]) -> list[list[int]]:
    """Indexes of the sequences, in batches of similar length and at most BATCH_TOKENS."""
    batches: list[list[int]] = [[]]
    for index in sorted(range(len(sequences)), key=lambda index: len(sequences[index])):
        if (len(batches[-1]) + 1) * len(sequences[index]) > BATCH_TOKENS:
            batches.append([])
        batches[-1].append(index)
    return [batch for batch in batches if batch]


def pad(sequences: list[list[int]]) -> Tensor:
    """Pads to an even length: some bfloat16 kernels are slow on odd ones."""
    length = max(len(ids) + len(ids) % 2 for ids in sequences)
    return torch.tensor([ids + [0] * (length - len(ids)) for ids in sequences])


def workers() -> ThreadPoolExecutor:
    """Threads that take a batch each. On a busy machine that beats threads inside an operator."""
    os.environ.setdefault("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "8192")
    if sys.platform == "linux":
        # Keeps freed activations in the heap, instead of faulting their pages in at every step.
        trim_threshold, top_pad, mmap_threshold = -1, -2, -3
        for option, size in ((trim_threshold, 2**30), (top_pad, 2**26), (mmap_threshold, 2**25)):
            ctypes.CDLL(None).mallopt(option, size)
    torch.set_num_threads(1)
    return ThreadPoolExecutor(os.cpu_count(), initializer=torch.set_num_threads, initargs=(1,))
