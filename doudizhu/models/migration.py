"""What earlier releases stored, as today's code reads it. The files themselves are left alone.

Only this module knows the old shapes of weights, checkpoints and a run's settings.
"""

from typing import Any

import torch
from torch import Tensor, nn

from doudizhu.features.selfplay.open_hands import OPEN_HANDS, OPEN_PLANS
from doudizhu.features.selfplay.options import OPTION
from doudizhu.models.families.selfplay import DEEP_POLICY_INPUTS
from doudizhu.models.layers.beliefs import HandNetwork, ThreatNetwork
from doudizhu.models.layers.mlp import residual_blocks

Tensors = dict[str, Tensor]

_LATER_SETTINGS: dict[str, Any] = {
    **dict.fromkeys(("recipe", "player", "min_rating", "epochs", "network")),
    **dict.fromkeys(("sql", "jokers", "numbers", "encoding", "max_rating")),
    "select_by": "wp",
    "schedule": "linear",
    "warm_up_steps": 100,
    "ratings": False,
    "columns": {},
}
# The first self-play policy was this much surer than its moves' values bear out.
_OVERCONFIDENCE = 2.5
_BELIEF_LAYER, _CRITIC_LAYER = "guesser.trunk.0.weight", "critic.trunk.0.weight"
_OPTION_LAYER = "policy.option.weight"


def migrate_settings(settings: dict[str, Any]) -> dict[str, Any]:
    """The `config` of a run.json."""
    selfplay, bidding = {**settings["selfplay"]}, settings["bidding"]
    if "trace" in selfplay:
        selfplay["gae_lambda"] = selfplay.pop("trace")
    selfplay["shape"] = _selfplay_shape(selfplay["shape"])
    bidding = {**bidding, "shape": _bidder_shape(bidding["shape"])}
    return {**_LATER_SETTINGS, **settings, "selfplay": selfplay, "bidding": bidding}


def migrate_weights(tensors: Tensors, header: dict[str, Any]) -> tuple[Tensors, dict[str, Any]]:
    if header["kind"] == "bidder":
        return tensors, header | {"config": _bidder_shape(header["config"])}
    if header["kind"] == "selfplay" and header.get("features") in (1, 2):
        return _grown(tensors), header | {
            "features": 2,
            "config": _selfplay_shape(header["config"]),
        }
    return tensors, header


def migrate_checkpoint(groups: dict[str, Tensors]) -> dict[str, Tensors]:
    """`groups` has the weights under "model", and each weight's moments under its own name.

    A weight that has grown loses its moments, which the next few steps bring back.
    """
    old, new = groups["model"], _grown(groups["model"])
    kept = (name for name in old.keys() & new.keys() if old[name].shape == new[name].shape)
    return {name: groups[name] for name in kept if name in groups} | {"model": new}


def muon_moments(moments: Tensors) -> Tensors:
    """The first release ran AdamW in bidding runs, whatever their `optimizer`."""
    return {"momentum": moments["exp_avg"]} if "exp_avg" in moments else moments


def _bidder_shape(shape: dict[str, Any]) -> dict[str, Any]:
    return {"robs": False, "plays": True, **shape}


def _selfplay_shape(stored: dict[str, Any]) -> dict[str, Any]:
    if "fast_depth" in stored:
        return stored
    shape = {**stored}
    if shape.pop("version", 1) != 1:
        return shape | {"fast_depth": 1, "fast_move_width": None}
    fast = {f"fast_{name}": shape[name] for name in ("width", "depth", "move_width")}
    return shape | fast | {"move_depth": 1, "critic_depth": shape["depth"]}


def _grown(old: Tensors) -> Tensors:
    """The first self-play model had one policy, and neither it nor the critic saw the histories.

    That policy becomes both the fast one and the deep one, so it makes the same moves. New inputs
    and layers start with no effect. The belief network starts anew, as a uniform deal.
    """
    new = {name: tensor for name, tensor in old.items() if not name.startswith("guesser.")}
    if _CRITIC_LAYER in old and old[_CRITIC_LAYER].shape[1] == OPEN_HANDS.size:
        new[_CRITIC_LAYER] = _with_inputs(old[_CRITIC_LAYER], OPEN_PLANS.size)
    if _OPTION_LAYER not in old or old[_OPTION_LAYER].shape[1] != OPTION.size:
        return new  # a later model, or one of another family

    new["policy.head.weight"] = old["policy.head.weight"].float() / _OVERCONFIDENCE
    policy = {name.removeprefix("policy."): new[name] for name in old if name.startswith("policy.")}
    new |= {f"fast.{name}": tensor for name, tensor in policy.items()}
    for name, inputs in zip(("trunk.0.weight", "option.weight"), DEEP_POLICY_INPUTS, strict=True):
        new[f"policy.{name}"] = _with_inputs(policy[name], inputs)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(0)  # so that a file always loads alike
        added = {"policy.judge.2.": residual_blocks(len(old[_OPTION_LAYER]), 1)[0]}
        if _BELIEF_LAYER in old:  # a checkpoint holds only the networks that its run teaches
            added["threats."] = ThreatNetwork(len(policy["trunk.0.weight"]))
            added["hands."] = HandNetwork(len(old[_BELIEF_LAYER]))
    for prefix, network in added.items():
        new |= network.state_dict(prefix=prefix)
    for name in ("weight", "bias"):
        new[f"policy.judge.2.layers.3.{name}"].zero_()
    return new


def _with_inputs(weight: Tensor, inputs: int) -> Tensor:
    return nn.functional.pad(weight, (0, inputs - weight.shape[1]))
