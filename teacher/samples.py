"""Streams samples from files of labels, in memory that does not grow with them."""

import ctypes
import json
import math
import os
import random
from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import Any

import torch

from driver import DEVICE, LIBRARY, address

Block = tuple[ctypes.c_void_p, int]
Batch = dict[str, torch.Tensor]

LIBRARY.student_describe.restype = ctypes.c_char_p
LIBRARY.labels_open.restype = ctypes.c_void_p
LIBRARY.labels_block_count.restype = ctypes.c_size_t
LIBRARY.labels_is_held_out.restype = ctypes.c_bool
LIBRARY.labels_samples.restype = ctypes.c_ssize_t


def describe(depth: int) -> Any:
    """The library's account of a student with `depth` layers, and of its samples."""
    return json.loads(LIBRARY.student_describe(ctypes.c_size_t(depth)))


_DESCRIPTION = describe(0)


def fields(packed: torch.Tensor) -> Batch:
    """Takes apart a matrix of bytes with a sample in each row."""
    batch = {}
    for name, (offset, type_name, shape) in _DESCRIPTION["fields"].items():
        dtype = getattr(torch, type_name)
        columns = packed[:, offset : offset + dtype.itemsize * math.prod(shape)]
        batch[name] = columns.view(dtype).reshape(len(packed), *shape).contiguous()
    return batch


def blocks_of(paths: list[str]) -> tuple[list[Block], list[Block]]:
    """Those to learn from, and those held out."""
    training: list[Block] = []
    held_out: list[Block] = []
    for path in paths:
        file = ctypes.c_void_p(LIBRARY.labels_open(os.fsencode(path)))
        if not file:
            raise SystemExit(1)
        for index in range(LIBRARY.labels_block_count(file)):
            (held_out if LIBRARY.labels_is_held_out(ctypes.c_size_t(index)) else training).append((file, index))
    return training, held_out


def read(blocks: Iterator[Block], count: int, seed: int) -> torch.Tensor:
    """Up to `count` samples from the next blocks. With a `seed` of 0, they have all the nodes that the engine may."""
    packed = torch.empty(count, _DESCRIPTION["sample_bytes"], dtype=torch.uint8, pin_memory=DEVICE == "cuda")
    filled = 0
    for file, index in blocks:
        where = (ctypes.c_size_t(index), ctypes.c_uint64(seed and seed + filled))
        written = LIBRARY.labels_samples(file, *where, address(packed[filled:]), ctypes.c_size_t(count - filled))
        if written < 0:
            raise SystemExit(1)
        filled += written
        if filled == count:
            break
    return packed[:filled]


def chunks(blocks: list[Block], count: int, seed: int) -> Generator[torch.Tensor | None, None, None]:
    """Endless chunks of `count` samples from blocks drawn at random, which most of the cores work ahead on.

    A GPU learns faster than they can work. So it gets `None` while no chunk is ready, and need not wait.
    """
    seeds, threads = random.Random(seed), max(min(os.cpu_count() or 1, 16) - 2, 1)

    def chunk(seed: int) -> torch.Tensor:
        draws = random.Random(seed)
        packed = read(iter(lambda: draws.choice(blocks), None), count, seed)
        with torch.cuda.stream(torch.cuda.Stream() if DEVICE == "cuda" else None):
            return packed.to(DEVICE)

    with ThreadPoolExecutor(threads) as pool:
        ahead = deque(pool.submit(chunk, seeds.randrange(1, 1 << 62)) for _ in range(threads))
        while True:
            ready = wait(ahead, 0.0005 if DEVICE == "cuda" else None, FIRST_COMPLETED).done
            first = next((each for each in ahead if each in ready), None)
            if first:
                ahead.remove(first)
                ahead.append(pool.submit(chunk, seeds.randrange(1, 1 << 62)))
            yield first.result() if first else None
