"""The student's two sparse operations: in plain PyTorch, and as CUDA kernels that are many times quicker."""

import ctypes
import functools
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from driver import address


def plain_bags(table: Tensor, rows: Tensor) -> Tensor:
    """Sums the table's rows along the last axis of `rows`. A bag ends at its first negative row."""
    sums = F.embedding_bag(rows.flatten(0, -2).long() + 1, F.pad(table, (0, 0, 1, 0)), mode="sum")
    return sums.unflatten(0, rows.shape[:-1])


def plain_exchange(nodes: Tensor, weights: Tensor, edges: Tensor, limit: float) -> Tensor:
    """The input of a graph layer: the messages that each node receives, and the channels that it keeps, both clipped.

    `weights` has a row for each kind of edge, and then the inbox.
    """
    sent, kept = F.hardtanh(nodes.float(), 0, limit).flatten(0, 1).chunk(2, 1)
    positions, slots = (edges >= 0).nonzero(as_tuple=True)
    edge, first = edges[positions, slots].long(), positions * nodes.shape[1]
    a, b, factors = first + (edge & 255), first + (edge >> 8 & 255), weights[edge >> 16]
    received = weights[-1].expand_as(sent).index_add(0, a, factors * sent[b]).index_add(0, b, factors * sent[a])
    return torch.cat([F.hardtanh(received, 0, limit), kept], 1).view_as(nodes)


def bags(table: Tensor, rows: Tensor) -> Tensor:
    return _Bags.apply(table.contiguous(), rows) if table.is_cuda else plain_bags(table, rows)


def exchange(nodes: Tensor, weights: Tensor, edges: Tensor, limit: float) -> Tensor:
    return (_Exchange.apply if nodes.is_cuda else plain_exchange)(nodes.contiguous(), weights, edges, limit)


@functools.cache
def _kernels() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, library = Path(__file__).with_suffix(".cu"), f"{folder}/sparse.so"
        subprocess.run(
            ["nvcc", "-O3", "-arch=native", "-shared", "-Xcompiler=-fPIC", source, "-o", library], check=True
        )
        return ctypes.CDLL(library)


def _launch(name: str, *arguments: Tensor | int | ctypes.c_float | None) -> None:
    plain = [address(argument) if isinstance(argument, Tensor) else argument for argument in arguments]
    getattr(_kernels(), name)(*plain, ctypes.c_void_p(torch.cuda.current_stream().cuda_stream))


def _copies(table: Tensor) -> Tensor:
    return table.new_zeros(min(max(8_000_000 // table.numel(), 1), 64), *table.shape)


class _Bags(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, table: Tensor, rows: Tensor) -> Tensor:
        sums = table.new_empty(*rows.shape[:-1], table.shape[1], dtype=torch.bfloat16)
        context.save_for_backward(table, rows)
        context.sizes = (rows.numel() // rows.shape[-1], rows.shape[-1], table.shape[1], table.numel())
        _launch("run_bags", table, rows, sums, *context.sizes, 0)
        return sums

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, None]:
        table, rows = context.saved_tensors
        copies = _copies(table)
        _launch("run_bags", copies, rows, gradients[0].contiguous(), *context.sizes, len(copies))
        return copies.sum(0), None


class _Exchange(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, nodes: Tensor, weights: Tensor, edges: Tensor, limit: float) -> Tensor:
        assert nodes.shape[2] == 64, "the kernel has a lane of a warp for each channel that is sent"
        outputs = torch.empty_like(nodes)
        context.sizes, context.limit = (*nodes.shape[:2], edges.shape[1], len(weights) - 1), ctypes.c_float(limit)
        _launch("run_exchange", nodes, weights, edges, outputs, None, None, None, *context.sizes, 0, context.limit)
        context.save_for_backward(nodes, weights, edges, outputs)
        return outputs

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, None, None]:
        nodes, weights, edges, outputs = context.saved_tensors
        of_nodes, copies = torch.empty_like(nodes), _copies(weights)
        tensors = (nodes, weights, edges, of_nodes, outputs, gradients[0].contiguous(), copies)
        _launch("run_exchange", *tensors, *context.sizes, len(copies), context.limit)
        return of_nodes, copies.sum(0), None, None
