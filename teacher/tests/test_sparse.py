"""The CUDA kernels against their plain twins, in their results and their gradients."""

import unittest
from collections.abc import Callable

import torch
from torch import Tensor

import sparse
from driver import DEVICE, ON_GPU

POSITIONS, NODES, EDGE_KINDS = 512, 48, 512
# The kernels' results have 16 bits.
TOLERANCE = 0.06


def parameter(*shape: int, dtype: torch.dtype = torch.float32) -> Tensor:
    return torch.randn(shape, device=DEVICE, dtype=dtype, requires_grad=True)


def integers(limit: int, *shape: int) -> Tensor:
    return torch.randint(limit, shape, device=DEVICE)


def cut_short(lists: Tensor) -> Tensor:
    """Ends each list along the last axis at a random place, which may be its start or its end."""
    room = lists.shape[-1]
    return lists.masked_fill(torch.arange(room, device=DEVICE) >= integers(room + 1, *lists.shape[:-1], 1), -1)


@unittest.skipUnless(ON_GPU, "the kernels need a GPU")
class Kernels(unittest.TestCase):
    def setUp(self) -> None:
        torch.manual_seed(1)

    def assert_twins(self, fast: Callable[..., Tensor], plain: Callable[..., Tensor], *inputs: Tensor | float) -> None:
        parameters = [each for each in inputs if isinstance(each, Tensor) and each.requires_grad]
        outputs = fast(*inputs), plain(*inputs)
        gradient = torch.randn_like(outputs[0], dtype=torch.bfloat16)
        results = [(out.detach(), *torch.autograd.grad(out, parameters, gradient.to(out.dtype))) for out in outputs]
        for found, wanted in zip(*results, strict=True):
            self.assertLess(float((found.float() - wanted.float()).norm() / wanted.float().norm()), TOLERANCE)

    def test_bags(self) -> None:
        # The shapes of the embedding, the accumulator and the policy.
        for rows, columns, bags, room in ((17_000, 64, NODES, 7), (4760, 32, 2, 256), (9520, 1, 304, 2)):
            with self.subTest(columns=columns):
                lists = cut_short(integers(rows, POSITIONS, bags, room)).short()
                self.assert_twins(sparse.bags, sparse.plain_bags, parameter(rows, columns), lists)

    def test_exchange(self) -> None:
        shape = (POSITIONS, 352)
        first = integers(NODES, *shape)
        second = (first + 1 + integers(NODES - 1, *shape)) % NODES
        edges = cut_short(first | second << 8 | integers(EDGE_KINDS, *shape) << 16).int()
        nodes, weights = parameter(POSITIONS, NODES, 64, dtype=torch.bfloat16), parameter(EDGE_KINDS + 1, 32)
        self.assert_twins(sparse.exchange, sparse.plain_exchange, nodes, weights, edges, 127 / 32)
