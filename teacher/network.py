"""The teacher: a residual network of 3x3 convolutions, with no normalisation. driver/src/inputs.rs feeds it."""

import pickle
from pathlib import Path
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from driver import DEVICE, ON_GPU

Weights = dict[str, Tensor]

# A cell's input is a byte for each line through it, its own flags, and the position's flags.
LINES = 4
CELL_FLAGS, POSITION_FLAGS = 4, 5
CELL_BYTES = 6
PATTERNS = 14
PLANES = 128
SYMMETRIES = 8
# The last block of every three also sees the whole board: each channel's sum, and the peaks of the first few.
POOL_EVERY = 3
PEAKS = 32
# Sums over the board are divided by this on any size of board.
SUM_DIVISOR = 225
HEAD, HIDDEN = 64, 256

# A CPU without instructions for 16-bit floats is far quicker with 32.
TRAINING_TYPE = torch.bfloat16 if ON_GPU or torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
PLAYING_TYPE = torch.float16 if ON_GPU else TRAINING_TYPE

torch.backends.cudnn.benchmark = True


def initial(blocks: int, width: int) -> Weights:
    """Untrained weights. Convolutions are stored as [out, y, x, in]."""
    trunk = torch.randn(2 * blocks, width, 3, 3, width) * (2 / (9 * width)) ** 0.5
    # Each block starts near the identity.
    trunk[1::2] *= 0.2
    return {
        "stem": torch.randn(width, 3, 3, PLANES) * 0.05,
        "stem_bias": torch.zeros(width),
        "trunk": trunk,
        "trunk_bias": torch.zeros(2 * blocks, width),
        "pool": torch.zeros(blocks // POOL_EVERY, width, width + PEAKS),
        "head": torch.randn(HEAD, width) / width**0.5,
        "head_bias": torch.zeros(HEAD),
        # Only the first row is used. Eight suit a GPU's matrix units.
        "policy": torch.randn(8, width) * 0.01,
        "hidden": torch.randn(HIDDEN, 2 * HEAD) / HEAD**0.5 / 2,
        "hidden_bias": torch.zeros(HIDDEN),
        "value": torch.zeros(2, HIDDEN),
        "value_bias": torch.tensor([0.0, -2.0]),
    }


def converted(weights: Weights, dtype: torch.dtype) -> Weights:
    return {name: tensor.to(DEVICE, dtype, copy=True) for name, tensor in weights.items()}


def load(path: Path, dtype: torch.dtype = PLAYING_TYPE) -> Weights:
    try:
        with path.open("rb") as file:
            try:
                weights = torch.load(file, "cpu")
            except (EOFError, OSError, RuntimeError, LookupError, ValueError, pickle.UnpicklingError):
                weights = None
    except OSError as error:
        raise SystemExit(f"error: cannot read {path}: {error.strerror}") from error
    if not isinstance(weights, dict) or weights.keys() != initial(POOL_EVERY, PEAKS).keys():
        raise SystemExit(f"error: {path} is damaged, or holds no teacher")
    return converted(weights, dtype)


def save(weights: Weights, path: Path) -> None:
    draft = path.with_name(f"{path.name}.draft")
    try:
        with draft.open("wb") as file:
            torch.save({name: tensor.half().cpu() for name, tensor in weights.items()}, file)
        draft.replace(path)
    except OSError as error:
        raise SystemExit(f"error: cannot write {path}: {error.strerror}") from error


class _FusedLayer(torch.autograd.Function):
    """cuDNN's convolution, bias, skip and ReLU in one kernel, for which PyTorch has no gradient."""

    # The stride, padding and dilation.
    GEOMETRY = ([1, 1], [1, 1], [1, 1])

    @staticmethod
    def forward(context: Any, x: Tensor, weight: Tensor, bias: Tensor, skip: Tensor | None) -> Tensor:
        if skip is None:
            y = torch.cudnn_convolution_relu(x, weight, bias, *_FusedLayer.GEOMETRY, 1)
        else:
            y = torch.cudnn_convolution_add_relu(x, weight, skip, 1.0, bias, *_FusedLayer.GEOMETRY, 1)
        context.save_for_backward(x, weight, y)
        return y

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor | None]:
        (x, weight, y), needs = context.saved_tensors, context.needs_input_grad
        of_sum = torch.ops.aten.threshold_backward(gradients[0], y, 0).contiguous(memory_format=torch.channels_last)
        of_x, of_weight, _ = torch.ops.aten.convolution_backward(
            of_sum, x, weight, None, *_FusedLayer.GEOMETRY, False, [0, 0], 1, [needs[0], True, False]
        )
        return of_x, of_weight, of_sum.sum((0, 2, 3)), of_sum if needs[3] else None


def _layer(x: Tensor, weight: Tensor, bias: Tensor, skip: Tensor | None = None) -> Tensor:
    if x.is_cuda:
        return _FusedLayer.apply(x, weight, bias, skip)
    y = F.conv2d(x, weight, bias, padding=1)
    return (y if skip is None else y + skip).relu()


def _by_point(x: Tensor) -> Tensor:
    return x.permute(0, 2, 3, 1).flatten(1, 2)


def _pooled(points: Tensor, peaks: int) -> Tensor:
    return torch.cat([points.sum(1) / SUM_DIVISOR, points[..., :peaks].max(1).values], 1)


def _plane_tables() -> tuple[Tensor, Tensor]:
    """The planes for each value of a line's byte, and for each value of the five and six bits of flags."""
    byte = torch.arange(256)
    of_lines = [F.one_hot(pattern, 16)[:, :PATTERNS] for pattern in (byte >> 4, byte & 15)]
    code = torch.arange(32 * 64)
    cell, position = code & 31, code >> 5
    role, is_threatened, pressure = position & 7, position >> 3 & 1, position >> 4
    of_flags = [
        cell[:, None] >> torch.arange(5) & 1,
        # This tells the board from the padding around it.
        torch.ones(len(code), 1),
        F.one_hot(role, 8)[:, :6],
        is_threatened[:, None],
        F.one_hot(pressure, 4)[:, 1:],
    ]
    return torch.cat(of_lines, 1), torch.cat(of_flags, 1)


def _turned(side: int, symmetry: int) -> tuple[Tensor, Tensor]:
    """Where each point of a turned board comes from, and each byte of its input. The lines turn with the board."""
    grid, order = torch.arange(side * side).view(side, side), list(range(CELL_BYTES))
    for axis in (0, 1):
        if symmetry >> axis & 1:
            grid, order[2], order[3] = grid.flip(axis), order[3], order[2]
    if symmetry & 4:
        grid, order[0], order[1] = grid.T, 1, 0
    return grid.flatten(), (grid.flatten()[:, None] * CELL_BYTES + torch.tensor(order)).flatten()


class Network:
    """Runs weights of one type of number on boards of one size."""

    def __init__(self, side: int, dtype: torch.dtype) -> None:
        self.side, self.dtype = side, dtype
        # Rows are gathered as 64-bit words, which is several times quicker.
        self.of_lines, self.of_flags = (
            table.to(DEVICE, dtype).contiguous().view(torch.int64) for table in _plane_tables()
        )
        points, sources = zip(*(_turned(side, symmetry) for symmetry in range(SYMMETRIES)), strict=True)
        self.sources, self.turned_back = torch.stack(sources).to(DEVICE), torch.stack(points).argsort(1).to(DEVICE)

    def __call__(self, weights: Weights, inputs: Tensor, symmetries: Tensor) -> tuple[Tensor, Tensor]:
        """Each point's logit, and the logits of the expected score and of a draw. Each board is turned first."""
        x = _layer(self._planes(inputs, symmetries), weights["stem"].permute(0, 3, 1, 2), weights["stem_bias"])
        filters = weights["trunk"].permute(0, 1, 4, 2, 3).unbind()
        biases, pools = weights["trunk_bias"].unbind(), weights["pool"].unbind()
        for block in range(len(filters) // 2):
            inner = _layer(x, filters[2 * block], biases[2 * block])
            if block % POOL_EVERY == POOL_EVERY - 1:
                x = x + F.linear(_pooled(_by_point(inner), PEAKS), pools[block // POOL_EVERY])[..., None, None]
            x = _layer(inner, filters[2 * block + 1], biases[2 * block + 1], x)
        points = _by_point(x)
        head = F.linear(points, weights["head"], weights["head_bias"]).relu()
        hidden = F.linear(_pooled(head, HEAD), weights["hidden"], weights["hidden_bias"]).relu()
        logits = F.linear(points, weights["policy"])[..., 0].float().gather(1, self.turned_back[symmetries])
        return logits, F.linear(hidden.float(), weights["value"].float(), weights["value_bias"].float())

    def _planes(self, inputs: Tensor, symmetries: Tensor) -> Tensor:
        cells = inputs.gather(1, self.sources[symmetries]).view(len(inputs), -1, CELL_BYTES).long()
        of_flags = self.of_flags[cells[..., CELL_FLAGS] + 32 * cells[..., POSITION_FLAGS]]
        words = torch.cat([self.of_lines[cells[..., :LINES]].flatten(2), of_flags], 2)
        return words.view(self.dtype).view(len(inputs), self.side, self.side, PLANES).permute(0, 3, 1, 2)
