"""The engine's network in floating point, and its losses. src/eval/nnue/mod.rs describes it."""

import math
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from samples import Batch
from sparse import bags, exchange

Tensors = dict[str, Tensor]


def forward(description: Any, tensors: Tensors, batch: Batch) -> tuple[Tensors, Tensor]:
    """The named outputs, and each move's logit in bits."""
    limit = description["activation_limit"]
    counted = bags(tensors["accumulator.weight"], batch["counted"]).flatten(1)
    situation = (
        batch["situation"][:, None] == torch.arange(len(description["situations"]), device=counted.device)
    ).float()

    def activate(x: Tensor) -> Tensor:
        return F.hardtanh(x, 0, limit)

    def dense(name: str, x: Tensor) -> Tensor:
        weight, bias = tensors[f"{name}.weight"].to(x.dtype), tensors[f"{name}.bias"].to(x.dtype)
        return F.linear(x, weight, bias[0]) if len(bias) == 1 else F.linear(x, weight) + situation @ bias

    board = activate(counted.float() + tensors["accumulator.bias"])
    nodes = bags(tensors["embedding"], batch["nodes"])
    nodes = nodes + dense("context", board).to(nodes.dtype)[:, None]
    for layer in [name.removesuffix(".edges") for name in tensors if name.endswith(".edges")]:
        weights = torch.cat([tensors[f"{layer}.edges"], tensors[f"{layer}.inbox"]])
        nodes = dense(layer, exchange(nodes, weights, batch["edges"], limit))
    is_node = batch["nodes"][..., 0] >= 0
    nodes = activate(nodes) * is_node[..., None]
    means = activate(nodes.sum(1, dtype=torch.float32) / description["pool_divisor"])
    hidden = activate(dense("hidden", torch.cat([means, nodes.max(1).values.float(), board], 1)))
    outputs = dense("output", activate(dense("second", hidden)))
    named = {name: outputs[:, index] for name, index in description["outputs"].items()}

    of_nodes = (nodes * dense("query", hidden).to(nodes.dtype)[:, None]).sum(2, dtype=torch.float32)
    logits = bags(tensors["policy"], batch["moves"])[..., 0].float()
    logits = logits + F.pad(of_nodes + named["node_logit"][:, None], (0, logits.shape[1] - of_nodes.shape[1]))
    return named, logits.masked_fill(batch["moves"][..., 0] < 0, -1e4)


def losses(description: Any, tensors: Tensors, batch: Batch) -> Tensors:
    """Means over the batch, in nats. `total` is the one to lower. `divergence` is the eval's loss less its floor."""
    settings, (outputs, logits) = description["loss"], forward(description, tensors, batch)
    target, draw, best = batch["expected_score"], batch["draw"], batch["best"].long()
    of_eval = F.binary_cross_entropy_with_logits(outputs["eval"], target, reduction="none")
    of_draw = F.binary_cross_entropy_with_logits(outputs["draw"], draw.clamp(min=0), (draw >= 0).float())

    logit = outputs["eval"].detach()
    of_policy = -(logits * math.log(2)).log_softmax(1).gather(1, best.clamp(min=0)[:, None])[:, 0] * (best >= 0)
    emphasis = settings["base_weight"] + settings["gain_weight"] * (target - logit.sigmoid()).relu()

    # A Poisson loss makes each swing the mean of its targets.
    points = logit * description["points_per_logit"]
    rise = batch["deeper_points"] - points
    targets = torch.stack([rise, -rise]).clamp(0, settings["largest_swing"]) / description["usual_swing"]
    swings = torch.stack([outputs["rise"], outputs["fall"]]) * math.log(2)
    deviance = swings.exp() - targets * (swings + 1) + torch.xlogy(targets, targets)
    of_swings = (deviance.sum(0) * (points.abs() < settings["lopsided_points"])).mean()

    total = (batch["weight"] * of_eval).mean() + settings["policy_share"] * (emphasis * of_policy).mean()
    total = total + settings["draw_share"] * of_draw + settings["swing_share"] * of_swings
    divergence = of_eval + torch.xlogy(target, target) + torch.xlogy(1 - target, 1 - target)
    return {
        "total": total,
        "divergence": (divergence * batch["weight"]).sum() / batch["weight"].sum(),
        "policy": of_policy.mean(),
        "draw": of_draw,
        "swings": of_swings,
    }
