"""The teacher's weights in training, and their optimiser: Muon for the trunk, and AdamW for the rest."""

import torch
from torch import Tensor

import muon
from driver import DEVICE, ON_GPU
from network import PLAYING_TYPE, TRAINING_TYPE, Weights, converted

TRUNK_DECAY, ADAM_DECAY = 0.04, 0.05
# AdamW's rate, as a share of Muon's.
ADAM_SHARE = 0.2
LARGEST_GRADIENT = 10.0


class Learner:
    def __init__(self, weights: Weights) -> None:
        self.exact = {name: tensor.requires_grad_() for name, tensor in converted(weights, torch.float32).items()}
        # A moving average is what plays, and what is saved.
        self.average, self.playing = converted(weights, torch.float32), converted(weights, PLAYING_TYPE)
        # These are tensors so that a recorded step follows them. `blend` is the latest weights' share in the average.
        self.rate, self.blend = torch.zeros((), device=DEVICE), torch.ones((), device=DEVICE)
        self._momenta = torch.zeros_like(self.exact["trunk"]).flatten(2)
        rest = [tensor for name, tensor in self.exact.items() if name != "trunk"]
        self._adam = torch.optim.AdamW(
            rest, self.rate.clone(), (0.9, 0.99), weight_decay=ADAM_DECAY, fused=True, capturable=ON_GPU
        )

    def rounded(self) -> Weights:
        """The weights to compute a loss with. The last layer stays exact."""
        return {
            name: tensor if name.startswith("value") else tensor.to(TRAINING_TYPE)
            for name, tensor in self.exact.items()
        }

    def step(self, loss: Tensor) -> None:
        parameters = list(self.exact.values())
        gradients = torch.autograd.grad(loss, parameters)
        with torch.no_grad():
            for parameter, gradient in zip(parameters, gradients, strict=True):
                parameter.grad = gradient.contiguous().nan_to_num(0, 0, 0)
            torch.nn.utils.clip_grad_norm_(parameters, LARGEST_GRADIENT)
            trunk = self.exact["trunk"]
            direction = muon.direction(trunk.grad.flatten(2), self._momenta).view_as(trunk)
            trunk.sub_(self.rate * (direction + TRUNK_DECAY * trunk))
            self._adam.param_groups[0]["lr"].copy_(ADAM_SHARE * self.rate)
            self._adam.step()
            for name, tensor in self.exact.items():
                self.playing[name].copy_(self.average[name].lerp_(tensor, self.blend))

    def forget_momenta(self) -> None:
        self._momenta.zero_()
        for state in self._adam.state.values():
            for tensor in state.values():
                tensor.zero_()
