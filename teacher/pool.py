"""A pool of the driver's jobs, joined to the teacher that answers them."""

import contextlib
import ctypes
import json
import random
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Literal

import torch
from torch import Tensor

import graphs
from driver import DEVICE, LIBRARY, ON_GPU, address
from network import CELL_BYTES, PLAYING_TYPE, SYMMETRIES, Network, Weights

LIBRARY.pool_new.restype = ctypes.c_void_p
LIBRARY.pool_step.restype = LIBRARY.pool_output_length.restype = ctypes.c_size_t

USUAL_SIDE, LARGE_SIDE = 15, 20


@dataclass(frozen=True)
class Jobs:
    task: Literal["selfplay", "label", "duel", "verdict"]
    # Of the teacher's search, for each move. Self-play with none is the engine's alone.
    playouts: int = 0
    # Of the engine's search.
    nodes: int = 0
    # The share of the engine's search in the targets of self-play.
    trust: float = 0
    # For duels and verdicts. The other jobs draw their own rules and openings.
    rule: str = "freestyle"
    openings: Sequence[str] = ()
    engine_weights: str = "embedded"


class Pool:
    """On a GPU, make every pool before any thread starts, since each records a graph."""

    def __init__(self, weights: Weights, side: int, count: int, views: int = 1) -> None:
        """It has room for `count` jobs. Each answer is the mean of so many `views`, by different symmetries."""
        self.side, self.count, self.asked = side, count, 0
        self._weights, self._views, self._network = weights, views, Network(side, PLAYING_TYPE)
        self._jobs = ctypes.c_void_p()
        self.inputs = torch.zeros(count, side * side * CELL_BYTES, dtype=torch.uint8, pin_memory=ON_GPU)
        self._answers = torch.zeros(count, side * side + 2, pin_memory=ON_GPU)
        # The jobs stand still until they are answered, so they go before training.
        self._stream = torch.cuda.Stream(priority=-1) if ON_GPU else None
        self._answer = graphs.recorded(self._evaluate, self._stream)

    def start(self, jobs: Jobs, count: int | None = None) -> None:
        """Replaces the jobs with `count` new ones, or as many as there is room for."""
        LIBRARY.pool_free(self._jobs)
        count = min(count or self.count, self.count)
        request = asdict(jobs) | {"side": self.side, "count": count, "seed": random.getrandbits(64)}
        self._jobs = ctypes.c_void_p(LIBRARY.pool_new(json.dumps(request).encode()))
        if not self._jobs:
            raise SystemExit(1)

    def step(self) -> int:
        """Runs each job until it has a question, answers them all, and returns how many there were."""
        waiting: int = LIBRARY.pool_step(self._jobs, address(self._answers), address(self.inputs))
        self.asked += waiting
        if waiting:
            with torch.cuda.stream(self._stream):
                self._answer()
                graphs.wait()
        return waiting

    def take(self) -> Tensor:
        """The bytes that the jobs have written since the last call."""
        out = torch.empty(LIBRARY.pool_output_length(self._jobs), dtype=torch.uint8)
        if len(out):
            LIBRARY.pool_take(self._jobs, address(out))
        return out

    def lines(self, jobs: Jobs, stop: threading.Event | None = None) -> list[str]:
        """Runs duels or verdicts to their end, or until `stop`, and returns what they wrote."""
        self.start(jobs)
        while self.step() and not (stop and stop.is_set()):
            pass
        return bytes(self.take().tolist()).decode().splitlines()

    @torch.no_grad()
    def _evaluate(self) -> None:
        inputs, slots = self.inputs.to(DEVICE, non_blocking=True), torch.arange(self.count, device=DEVICE)
        # An odd stride reaches every symmetry.
        symmetries = [(slots + 5 * view) % SYMMETRIES for view in range(self._views)]
        views = [torch.cat(self._network(self._weights, inputs, each), 1) for each in symmetries]
        # 16-bit floats can overflow, and the search must get numbers that it can compare.
        mean = torch.stack(views).mean(0).nan_to_num(0, 50, -50)
        answers = torch.cat([mean[:, :-2], (mean[:, -2:-1] / 2).tanh(), mean[:, -1:].sigmoid()], 1)
        self._answers.copy_(answers, non_blocking=True)


def of_both_sizes(weights: Weights, pools: int, large_every: int, count: int, views: int = 1) -> list[Pool]:
    """The second pool has the large board, and then one in `large_every`."""
    return [
        Pool(weights, LARGE_SIDE if index % large_every == 1 else USUAL_SIDE, count, views) for index in range(pools)
    ]


@contextlib.contextmanager
def in_threads(works: Sequence[Callable[[threading.Event], None]]) -> Iterator[threading.Event]:
    """Runs works that heed an event, which is set when one of them or the block ends. A work's error is raised here."""
    stop = threading.Event()
    with ThreadPoolExecutor(len(works)) as threads:
        try:
            futures = [threads.submit(work, stop) for work in works]
            for future in futures:
                future.add_done_callback(lambda _: stop.set())
            yield stop
        finally:
            stop.set()
    for future in futures:
        future.result()
