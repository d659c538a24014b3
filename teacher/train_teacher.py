"""Trains the teacher by self-play until the time is up. A new one first learns from the engine's own games."""

import argparse
import functools
import math
import os
import queue
import sys
import threading
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

import network
import options
from judge import duel_summary
from learner import Learner
from pool import LARGE_SIDE, USUAL_SIDE, Jobs, Pool, in_threads, of_both_sizes
from replay import Replay

LARGE_POOL_EVERY = 8
# Each size's share of the samples that are held, and the size of its batches.
SHARES = {USUAL_SIDE: 0.86, LARGE_SIDE: 0.14}
BATCH_SHARES = {USUAL_SIDE: 1.0, LARGE_SIDE: 0.75}
# How the sizes' credits compare. The large board gets far fewer samples, and would otherwise never have its turn.
CREDIT_UNITS = {USUAL_SIDE: 1.0, LARGE_SIDE: 0.15}
# The engine's games: its nodes, and the share of --start at which they end. The first fill the replay quickly.
ENGINE_PHASES = ((32, 0.12), (300, 1.0))
WARM_UP_STEPS = 150
LEAST_BLEND = 0.005
POOL_STEPS_PER_DELIVERY = 20
REPORT_SECONDS = 30
DUEL_PAUSE_SECONDS = 100


class Training:
    """Threads play, while the main thread learns from what they deliver."""

    def __init__(self, args: argparse.Namespace) -> None:
        self.args, self.began, self.steps = args, time.monotonic(), 0
        self.learner = Learner(
            network.load(args.resume, torch.float32) if args.resume else network.initial(args.blocks, args.width)
        )
        self.replays = {
            side: Replay(self.learner, side, math.ceil(args.window * share), math.ceil(args.batch * BATCH_SHARES[side]))
            for side, share in SHARES.items()
        }
        self.learner.forget_momenta()
        # The samples that may be trained on before more must be played.
        self.credits = dict.fromkeys(SHARES, 0.0)
        self.deliveries: queue.SimpleQueue[tuple[int, Tensor]] = queue.SimpleQueue()
        self.pools = of_both_sizes(self.learner.playing, args.pools, LARGE_POOL_EVERY, args.games)
        self.duels = Pool(self.learner.playing, USUAL_SIDE, args.duels) if args.openings else None
        ready = self.seconds()
        self.engine_phases = (
            [] if args.resume else [(nodes, ready + share * args.start) for nodes, share in ENGINE_PHASES]
        )

    def seconds(self) -> float:
        return time.monotonic() - self.began

    def run(self) -> None:
        works = [functools.partial(self.play, pool) for pool in self.pools]
        if self.duels:
            works.append(functools.partial(self.measure, self.duels))
        reported = self.seconds()
        with in_threads(works) as stop:
            try:
                while not stop.is_set() and self.seconds() < self.args.seconds and self.steps < self.args.steps:
                    self.receive()
                    self.learn()
                    if self.steps and self.seconds() > reported + REPORT_SECONDS:
                        reported = self.seconds()
                        self.save()
            finally:
                if self.steps:
                    self.save()
        if not self.steps:
            raise SystemExit("error: the time was up before --least samples had been played")

    def play(self, pool: Pool, stop: threading.Event) -> None:
        # Only on Linux is this the thread's own. It lets training keep the GPU busy.
        if sys.platform == "linux":
            os.nice(5)
        for nodes, until in self.engine_phases:
            # Here a step plays a whole game in each job.
            pool.start(Jobs("selfplay", nodes=nodes), max(pool.count // 6, 1))
            while not stop.is_set() and self.seconds() < until:
                pool.step()
                self.deliveries.put((pool.side, pool.take()))
        pool.start(Jobs("selfplay", self.args.playouts, self.args.nodes, self.args.trust))
        while not stop.is_set():
            for _ in range(POOL_STEPS_PER_DELIVERY):
                pool.step()
            self.deliveries.put((pool.side, pool.take()))

    def measure(self, pool: Pool, stop: threading.Event) -> None:
        jobs = Jobs("duel", self.args.duel_playouts, self.args.duel_nodes, openings=self.args.openings)
        # A bad opening is then found at once, and not after the engine's games.
        pool.start(jobs)
        stop.wait(0 if self.args.resume else self.args.start)
        while not stop.is_set():
            since, lines = self.seconds(), pool.lines(jobs, stop)
            if not stop.is_set():
                print(f"{since:.0f} to {self.seconds():.0f} s: {duel_summary(jobs, lines)}", flush=True)
            stop.wait(DUEL_PAUSE_SECONDS)

    def receive(self) -> None:
        for _ in range(self.deliveries.qsize()):
            side, samples = self.deliveries.get()
            credit = self.credits[side] + self.args.reuse * self.replays[side].add(samples)
            most = max(3 * self.args.least * CREDIT_UNITS[side], self.replays[side].batch)
            self.credits[side] = min(credit, most)

    def learn(self) -> None:
        """Takes a step on the size of board that has most credit, or waits a little for samples."""
        due = [
            side
            for side, replay in self.replays.items()
            if replay.added >= self.args.least * SHARES[side] and self.credits[side] >= replay.batch
        ]
        if not due:
            time.sleep(0.005)
            return
        side = max(due, key=lambda side: self.credits[side] / CREDIT_UNITS[side])
        self.steps += 1
        self.credits[side] -= self.replays[side].batch
        rate = np.interp(self.seconds() / self.args.seconds, np.linspace(0, 1, len(self.args.rates)), self.args.rates)
        self.learner.rate.fill_(float(rate) * min(self.steps / WARM_UP_STEPS, 1))
        # A new teacher's average soon forgets its random start.
        self.learner.blend.fill_(max(LEAST_BLEND, 0 if self.args.resume else 8 / (8 + self.steps)))
        self.replays[side].train()

    def save(self) -> None:
        network.save(self.learner.average, self.args.out)
        print(
            f"{self.seconds():.0f} s, {self.steps:,} steps, {sum(pool.asked for pool in self.pools):,} positions judged"
        )
        for side, replay in self.replays.items():
            print(f"    {side}x{side}: {replay.report()}", flush=True)


def arguments() -> argparse.Namespace:
    parser, positive = options.parser(__doc__), options.positive
    add = parser.add_argument
    add("--out", type=Path, required=True, help="the teacher's weights, which are saved every half minute")
    add("--resume", type=Path, help="weights to go on from, which may be those of --out")
    add("--seconds", type=float, default=500, help="how long to train")
    add("--steps", type=positive, default=math.inf, help="stop sooner, after this many")
    add("--start", type=float, default=150, help="seconds for which a new teacher learns from the engine's games")
    add("--blocks", type=options.at_least(network.POOL_EVERY), default=8, help="residual blocks of a new teacher")
    add("--width", type=options.at_least(network.PEAKS), default=128, help="channels of a new teacher")
    add("--rates", type=float, nargs="+", default=[0.004], help="of learning, at even intervals over --seconds")
    add("--batch", type=positive, default=1024, help="samples in a step")
    add("--reuse", type=float, default=5, help="the most samples to train on for each one played")
    add("--window", type=positive, default=3_000_000, help="how many of the latest samples are held")
    add("--least", type=positive, default=150_000, help="samples to play before training starts")
    options.add_pools(parser)
    add("--playouts", type=positive, default=32, help="of the teacher's search, for each move")
    add("--nodes", type=positive, default=300, help="of the engine's search, which advises it")
    add("--trust", type=float, default=0, help="the share of the engine's search in the targets")
    add("--openings", type=options.openings, help="freestyle openings on 15x15, for duels that show the progress")
    add("--duels", type=positive, default=256, help="games in each such measurement")
    add("--duel-playouts", type=positive, default=64, help="of the teacher in them")
    add("--duel-nodes", type=positive, default=10_000, help="of the engine in them")
    args = parser.parse_args()
    if args.out.exists() and not (args.resume and args.resume.resolve() == args.out.resolve()):
        parser.error(f"{args.out} exists: name it with --resume too, or choose another --out")
    if not args.out.parent.is_dir():
        parser.error(f"there is no folder {args.out.parent}")
    return args


def main() -> None:
    torch.set_num_threads(1)
    Training(arguments()).run()


if __name__ == "__main__":
    main()
