"""The heart of the optimiser Muon: steps for a matrix that are equally long in every direction."""

import torch
from torch import Tensor

MOMENTUM = 0.95


def direction(gradients: Tensor, momenta: Tensor) -> Tensor:
    """For a stack of wide matrices, updates their `momenta` and returns the directions to step against."""
    x = gradients.lerp(momenta.lerp_(gradients, 1 - MOMENTUM), MOMENTUM)
    x = (x / (x.norm(dim=(1, 2), keepdim=True) + 1e-20)).bfloat16()
    # Newton-Schulz steps, with the coefficients that Muon's authors published, bring the singular values near to 1.
    for _ in range(5):
        square = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(square, square, square, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.to(gradients.dtype)
