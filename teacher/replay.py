"""The latest samples of self-play on one size of board, and the teacher's losses on them."""

import torch
import torch.nn.functional as F
from torch import Tensor

import graphs
from driver import DEVICE
from learner import Learner
from network import CELL_BYTES, CELL_FLAGS, SYMMETRIES, TRAINING_TYPE, Network

# driver/src/selfplay.rs describes the rows.
TARGET_BYTES = 4
CERTAIN_DRAW, UNKNOWN_DRAW = 250, 255
# Each loss's weight beside the policy's. The last keeps the logits small enough for 16 bits.
VALUE_WEIGHT, DRAW_WEIGHT, LOGIT_WEIGHT = 4.0, 0.3, 1e-5


class Replay:
    def __init__(self, learner: Learner, side: int, capacity: int, batch: int) -> None:
        """On a GPU this takes steps on rows that mean nothing, so the learner's rate must be 0."""
        self.batch, self.added, self.trained = batch, 0, 0
        self._learner, self._network = learner, Network(side, TRAINING_TYPE)
        self._widths = [side * side * CELL_BYTES, side * side, TARGET_BYTES]
        self._rows = torch.ones(capacity, sum(self._widths), dtype=torch.uint8, device=DEVICE)
        # The samples added and those still held, as a tensor so that a recorded step follows them.
        self._span = torch.tensor([1, 1], device=DEVICE)
        # The steps since the last report, and the sums of their losses.
        self._sums = torch.zeros(5, device=DEVICE)
        self._run_step = graphs.recorded(self._step)
        self._sums.zero_()

    def add(self, samples: Tensor) -> int:
        """Takes the output of self-play, and returns how many samples it held."""
        capacity, width = self._rows.shape
        rows = samples.view(-1, width)[-capacity:].to(DEVICE)
        self._rows[(self.added + torch.arange(len(rows), device=DEVICE)) % capacity] = rows
        self.added += len(rows)
        self._span.copy_(torch.tensor([self.added, max(min(self.added, capacity), 1)]))
        return len(rows)

    def train(self) -> None:
        self._run_step()
        graphs.wait()
        self.trained += self.batch

    def report(self) -> str:
        steps, *sums = self._sums.tolist()
        self._sums.zero_()
        counts = f"{self.added:,} samples, {self.trained:,} trained"
        if not steps:
            return counts
        policy, value, error, draw = (total / steps for total in sums)
        return f"{counts}; policy {policy:.3f}, value {value:.4f}, rms error {error**0.5:.4f}, draw {draw:.3f}"

    def _step(self) -> None:
        # Newer samples are drawn more often.
        ages = ((1 - torch.rand(self.batch, device=DEVICE).sqrt()) * (self._span[1] - 1)).long()
        inputs, roots, targets = self._rows[(self._span[0] - 1 - ages) % len(self._rows)].split(self._widths, 1)
        low, high, draw, weight = targets.float().unbind(1)
        score, shares = (low + 256 * high) / 65535, roots.float().square()
        shares = shares / shares.sum(1, keepdim=True).clamp(min=1)

        symmetries = torch.randint(SYMMETRIES, (self.batch,), device=DEVICE)
        logits, values = self._network(self._learner.rounded(), inputs, symmetries)
        is_illegal = inputs[:, CELL_FLAGS::CELL_BYTES] & 1 == 0
        of_policy = -(weight / 255 * (shares * logits.masked_fill(is_illegal, -1e4).log_softmax(1)).sum(1)).mean()
        of_value = F.binary_cross_entropy_with_logits(values[:, 0], score)
        is_known = (draw != UNKNOWN_DRAW).float()
        of_draw = F.binary_cross_entropy_with_logits(values[:, 1], (draw / CERTAIN_DRAW).clamp(max=1), is_known)
        self._learner.step(
            of_policy + VALUE_WEIGHT * of_value + DRAW_WEIGHT * of_draw + LOGIT_WEIGHT * logits.square().mean()
        )
        with torch.no_grad():
            error = (values[:, 0].sigmoid() - score).square().mean()
            self._sums += torch.stack([torch.ones_like(error), of_policy, of_value, error, of_draw])
