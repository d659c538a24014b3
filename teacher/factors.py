"""The student's parameters. Most rows of its tables are rare, so each is the sum of what it shares with similar rows
and a small part of its own. Only the sums are saved."""

import itertools
from typing import Any, Literal

import torch
import torch.nn.functional as F
from torch import Tensor

from driver import DEVICE
from student import Tensors

# What decides a parameter's optimiser and its rate of learning.
Group = Literal["matrix", "plain", "shared", "rare"]
WINDOW_UNITS = 192


def indicators(*traits: Tensor) -> Tensor:
    """For each row, a 1 in a column for its combination of `traits`."""
    return F.one_hot(torch.stack(traits, 1).unique(dim=0, return_inverse=True)[1]).float()


class Factors:
    def __init__(self, description: Any) -> None:
        self.description = description
        self.parameters: Tensors = {}
        self.groups: dict[str, Group] = {}
        combos, windows, kinds, situations = (
            torch.tensor(description[name], device=DEVICE) for name in ("combos", "windows", "edge_kinds", "situations")
        )
        pairs = [indicators(combos[:, a], combos[:, b]) for a, b in itertools.combinations(range(4), 2)]
        self.of_combos = torch.cat([0.5 * F.one_hot(combos).sum(1), 0.3 * torch.stack(pairs).sum(0)], 1)
        sides = F.one_hot(windows).float()
        self.of_windows = torch.stack([sides.flatten(1), sides.flip(1).flatten(1)])
        diagonal, gap, own, opposing = kinds.T
        shared = [(own, opposing), (gap, own), (gap, opposing), (gap, own, opposing)]
        shared += [(diagonal, own), (diagonal, opposing), (diagonal, gap)]
        self.of_edges = 0.5 * torch.cat([indicators(*traits) for traits in shared], 1)
        self.of_situations = torch.cat(
            [indicators(trait) for trait in situations.T] + [self.of_edges.new_ones(len(situations), 1)], 1
        )
        self.tensors()

    def tensors(self) -> Tensors:
        """The engine's tensors, rounded as it will have them. Gradients pass the rounding unchanged."""
        rounded = {}
        for name, spec in self.description["tensors"].items():
            exact = self._tensor(name, *spec["shape"]).clamp(-spec["limit"] / spec["one"], spec["limit"] / spec["one"])
            rounded[name] = exact + ((exact * spec["one"]).round() / spec["one"] - exact).detach()
        return rounded

    def _tensor(self, name: str, rows: int, columns: int) -> Tensor:
        if name == "embedding":
            border = self._parameter("border", "shared", (self.description["border_rows"], columns))
            combos = [self._combos(side, columns, 0.3) for side in ("own", "opposing")]
            return torch.cat([*combos, border, self._windows(columns)])
        if name == "accumulator.weight":
            return self._combos(name, columns, 0.3) / 16
        if name == "policy":
            return torch.cat([self._combos(side, columns, 0) for side in ("attack", "defence")])
        if name.endswith(".edges"):
            return self._shared(name, self.of_edges, columns, 0.15) + self._parameter(
                f"{name}.rare", "rare", (rows, columns)
            )
        if name.endswith(".weight"):
            # A graph layer starts near the identity, and the outputs near zero.
            start = torch.eye(rows, columns, device=DEVICE) if name.startswith("layer") and not self._has(name) else 0.0
            is_output = name.startswith(("output", "query", "context"))
            group: Group = "plain" if name.startswith("output") else "matrix"
            return self._parameter(name, group, (rows, columns), (0.3 if is_output else 0.6) / columns**0.5, start)
        if rows > 1:
            return 0.2 + 0.5 * self._shared(name, self.of_situations, columns, 0)
        return self._parameter(
            name,
            "plain",
            (rows, columns),
            0,
            0.0 if name.startswith(("output", "query", "layer")) and "inbox" not in name else 0.4,
        )

    def _combos(self, name: str, columns: int, spread: float) -> Tensor:
        """The rows for a side without fouls, and for renju's Black, which differ from those by a part of their own."""
        shape = (len(self.of_combos), columns)
        plain = self._shared(name, self.of_combos, columns, spread) + self._parameter(f"{name}.rare", "rare", shape)
        fouls = self._shared(f"{name}.fouls", self.of_combos, columns, 0) + self._parameter(
            f"{name}.fouls.rare", "rare", shape
        )
        return torch.cat([plain, plain + fouls])

    def _windows(self, columns: int) -> Tensor:
        """A small network reads each window both ways."""
        x = self.of_windows
        for layer in ("windows.first", "windows.second"):
            weight = self._parameter(layer, "matrix", (WINDOW_UNITS, x.shape[-1]), x.shape[-1] ** -0.5)
            x = F.linear(x, weight, self._parameter(f"{layer}.bias", "plain", (WINDOW_UNITS,))).relu()
        weight = self._parameter("windows.last", "matrix", (columns, WINDOW_UNITS), 0.6 * WINDOW_UNITS**-0.5)
        return F.linear(x.mean(0), weight) / 2 + self._parameter("windows.rare", "rare", (x.shape[1], columns))

    def _shared(self, name: str, traits: Tensor, columns: int, spread: float) -> Tensor:
        return traits @ self._parameter(name, "shared", (traits.shape[1], columns), spread)

    def _has(self, name: str) -> bool:
        return name in self.parameters

    def _parameter(
        self, name: str, group: Group, shape: tuple[int, ...], spread: float = 0, mean: Tensor | float = 0.0
    ) -> Tensor:
        """It is made when it is first asked for."""
        if not self._has(name):
            self.parameters[name] = (mean + spread * torch.randn(shape, device=DEVICE)).requires_grad_()
            self.groups[name] = group
        return self.parameters[name]
