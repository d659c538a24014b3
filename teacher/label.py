"""Has the teacher label positions for a student, and appends them to a file of labels."""

import argparse
import ctypes
import functools
import math
import os
import threading
import time
from pathlib import Path

import torch
from torch import Tensor

import network
import options
from driver import LIBRARY, address
from pool import Jobs, Pool, in_threads, of_both_sizes

LARGE_POOL_EVERY = 6

LIBRARY.label_writer_open.restype = ctypes.c_void_p
LIBRARY.label_writer_add.restype = ctypes.c_ssize_t
LIBRARY.label_writer_close.restype = ctypes.c_bool


class Writer:
    """Takes games from any thread. Each block is written as soon as it is full."""

    def __init__(self, path: Path) -> None:
        self.labels, self._lock = 0, threading.Lock()
        self._writer = ctypes.c_void_p(LIBRARY.label_writer_open(os.fsencode(path)))
        if not self._writer:
            raise SystemExit(1)

    def add(self, games: Tensor) -> None:
        if len(games):
            with self._lock:
                added = LIBRARY.label_writer_add(self._writer, address(games), ctypes.c_size_t(len(games)))
                if added < 0:
                    raise SystemExit(1)
                self.labels += added

    def close(self) -> None:
        if not LIBRARY.label_writer_close(self._writer):
            raise SystemExit(1)


def arguments() -> argparse.Namespace:
    parser = options.parser(__doc__)
    parser.add_argument("teacher", type=Path, help="the teacher's weights")
    parser.add_argument("--out", type=Path, required=True, help="the file of labels, which may exist")
    parser.add_argument("--seconds", type=float, default=420, help="how long to label")
    parser.add_argument("--labels", type=options.positive, default=math.inf, help="stop sooner, after about this many")
    parser.add_argument("--views", type=options.positive, default=2, help="symmetries that a label is the mean of")
    parser.add_argument(
        "--nodes", type=options.positive, default=120, help="of a typical search that gives a side line"
    )
    options.add_pools(parser)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    torch.set_num_threads(1)
    pools = of_both_sizes(network.load(args.teacher), args.pools, LARGE_POOL_EVERY, args.games, args.views)
    writer, began = Writer(args.out), time.monotonic()

    def label(pool: Pool, stop: threading.Event) -> None:
        pool.start(Jobs("label", nodes=args.nodes))
        while not stop.is_set() and writer.labels < args.labels and time.monotonic() < began + args.seconds:
            pool.step()
            writer.add(pool.take())

    try:
        with in_threads([functools.partial(label, pool) for pool in pools]) as stop:
            stop.wait()
    finally:
        writer.close()
    print(f"{writer.labels:,} positions labelled in {time.monotonic() - began:.0f} s")


if __name__ == "__main__":
    main()
