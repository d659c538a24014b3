"""Trains the engine's network from nothing on files of labels, until the time is up. The same command resumes."""

import argparse
import contextlib
import ctypes
import itertools
import os
import time
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

import muon
import samples
from driver import DEVICE, LIBRARY, ON_GPU, address
from factors import Factors, Group
from graphs import recorded
from student import losses

# Each group's highest rate of learning, and its weight decay.
RATES: dict[Group, tuple[float, float]] = {
    "matrix": (0.009, 0.04),
    "plain": (0.003, 0.02),
    "shared": (0.007, 0.03),
    "rare": (0.002, 0.15),
}
WARM_UP_STEPS = 200
BATCHES_PER_CHUNK = 4
REPORT_SECONDS = 30


class Optimiser:
    """Muon for the matrices, and AdamW for the rest. Its rate is a tensor, so that a recorded step follows it."""

    def __init__(self, factors: Factors) -> None:
        members = {
            group: [factors.parameters[name] for name, its in factors.groups.items() if its == group] for group in RATES
        }
        self.share = torch.zeros((), device=DEVICE)
        self.matrices = members.pop("matrix")
        self.side = max(max(matrix.shape) for matrix in self.matrices)
        self.momenta = torch.zeros(len(self.matrices), self.side, self.side, device=DEVICE)
        groups = [
            # A rare row's few gradients are mostly noise, which a large epsilon keeps from being scaled up.
            {
                "params": parameters,
                "lr": self.share.clone(),
                "peak": RATES[group][0],
                "weight_decay": RATES[group][1],
                "eps": 1e-6 if group == "rare" else 1e-8,
            }
            for group, parameters in members.items()
        ]
        self.adam = torch.optim.AdamW(groups, self.share.clone(), (0.9, 0.99), fused=True, capturable=ON_GPU)

    def step(self, loss: Tensor) -> None:
        self.adam.zero_grad()
        gradients = torch.autograd.grad(
            loss, self.matrices + [each for group in self.adam.param_groups for each in group["params"]]
        )
        with torch.no_grad():
            rest = iter(gradients[len(self.matrices) :])
            for group in self.adam.param_groups:
                group["lr"].copy_(self.share * group["peak"])
                for parameter in group["params"]:
                    parameter.grad = next(rest).contiguous()
            self.adam.step()
            # Padded with zeros, all the matrices take their step together.
            padded = [
                F.pad(each, (0, self.side - each.shape[1], 0, self.side - each.shape[0]))
                for each in gradients[: len(self.matrices)]
            ]
            rate, decay = self.share * RATES["matrix"][0], RATES["matrix"][1]
            for matrix, direction in zip(self.matrices, muon.direction(torch.stack(padded), self.momenta), strict=True):
                matrix.addcmul_(
                    torch.add(direction[: matrix.shape[0], : matrix.shape[1]], matrix, alpha=decay), rate, value=-1
                )


def write_weights(factors: Factors, depth: int, path: Path) -> None:
    specs = factors.description["tensors"]
    parts = [
        (tensor.detach() * specs[name]["one"]).round().flatten() for name, tensor in sorted(factors.tensors().items())
    ]
    numbers = torch.cat(parts).to("cpu", torch.int16)
    LIBRARY.student_write.restype = ctypes.c_bool
    if not LIBRARY.student_write(
        ctypes.c_size_t(depth), address(numbers), ctypes.c_size_t(len(numbers)), os.fsencode(path)
    ):
        raise SystemExit(1)


@torch.no_grad()
def report(factors: Factors, packed: Tensor) -> str:
    tensors = factors.tensors()
    parts = [(len(part), losses(factors.description, tensors, samples.fields(part))) for part in packed.split(8192)]
    means = {name: sum(count * float(loss[name]) for count, loss in parts) / len(packed) for name in parts[0][1]}
    return ", ".join(f"{name} {mean:.5f}" for name, mean in means.items() if name != "total")


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("labels", nargs="+", help="files of labels; one that is named twice counts twice")
    parser.add_argument("--out", type=Path, required=True, help="the weights file; its checkpoint is kept beside it")
    parser.add_argument("--seconds", type=float, default=550, help="how long to train")
    parser.add_argument("--depth", type=int, default=3, help="graph layers")
    parser.add_argument("--batch", type=int, default=8192, help="samples in a step")
    parser.add_argument("--shuffle", type=int, default=64, help="chunks of four batches that a batch is drawn from")
    parser.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def main() -> None:
    args = arguments()
    torch.manual_seed(args.seed)
    torch.set_float32_matmul_precision("high")
    factors, checkpoint = Factors(samples.describe(args.depth)), args.out.with_name(f"{args.out.name}.checkpoint")
    if args.out.exists() and not checkpoint.exists():
        raise SystemExit(f"error: {args.out} exists, and has no checkpoint to resume from")
    saved: dict[str, Any] = (
        torch.load(checkpoint, DEVICE) if checkpoint.exists() else {"seconds": 0.0, "samples": 0, "parameters": {}}
    )
    for name, parameter in saved["parameters"].items():
        factors.parameters[name].data.copy_(parameter)
    training, held_out = samples.blocks_of(args.labels)
    if not training:
        raise SystemExit("error: the files hold no labels")
    held = samples.read(iter(held_out), 48 * args.batch, 0).to(DEVICE)

    with contextlib.closing(
        samples.chunks(training, BATCHES_PER_CHUNK * args.batch, args.seed + saved["samples"])
    ) as chunks:
        pool = torch.stack(list(itertools.islice((chunk for chunk in chunks if chunk is not None), args.shuffle)))
        rows, places, optimiser = pool.flatten(0, 1), itertools.cycle(range(len(pool))), Optimiser(factors)

        def step() -> None:
            batch = samples.fields(rows[torch.randint(len(rows), (args.batch,), device=DEVICE)])
            optimiser.step(losses(factors.description, factors.tensors(), batch)["total"])

        run_step, began, reported = recorded(step), time.monotonic() - saved["seconds"], saved["seconds"]
        for index, chunk in enumerate(chunks):
            if chunk is not None:
                pool[next(places)] = chunk
            optimiser.share.fill_(
                min((index + 1) * BATCHES_PER_CHUNK / WARM_UP_STEPS, 1) * max(1 - saved["seconds"] / args.seconds, 0)
            )
            for _ in range(BATCHES_PER_CHUNK):
                run_step()
            if ON_GPU:
                torch.cuda.current_stream().synchronize()
            saved = {
                "seconds": time.monotonic() - began,
                "samples": saved["samples"] + pool.shape[1],
                "parameters": factors.parameters,
            }
            if saved["seconds"] >= min(reported + REPORT_SECONDS, args.seconds):
                reported, draft = saved["seconds"], checkpoint.with_suffix(".draft")
                torch.save(saved, draft)
                draft.replace(checkpoint)
                write_weights(factors, args.depth, args.out)
                trained = report(factors, rows[:: args.shuffle // 8 + 1])
                print(f"{reported:.0f} s, {saved['samples']:,} samples; training: {trained}", flush=True)
                if len(held):
                    print(f"    held out: {report(factors, held)}", flush=True)
                if reported >= args.seconds:
                    break


if __name__ == "__main__":
    main()
