"""Grow self-play weights of version 1 into version 2, which then trains with `init=`.

The policy and the critic keep what they know: new inputs, units and layers start with no effect.
The fast policy learns from the old one. The networks that guess the hidden cards start afresh.

    python scripts/grow_selfplay.py OLD.safetensors NEW.safetensors
"""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import nn

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.game.packed.batch import views_of
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.models.families.selfplay.v2 import SelfPlayV2
from doudizhu.models.weights import save_weights
from doudizhu.roster.loading import load_selfplay
from doudizhu.roster.specs import Weights
from doudizhu.training.muon import Muon
from doudizhu.training.selfplay.environments import Environments

LOGIT_SCALE = 0.4  # PPO left the old policy much surer than its moves' values bear out
GAMES, GROUPS, LEARNING_RATE = 1024, 8, 0.006


@torch.no_grad()
def grow(old: SelfPlayModel) -> SelfPlayV2:
    shape = replace(old.config, version=2, move_width=256, move_depth=2, fast_width=160)
    new = SelfPlayV2(replace(shape, critic_depth=shape.depth + 2))
    for name, weight in (*new.policy.named_parameters(), *new.critic.named_parameters()):
        if ".layers.3." in name:  # the last layer of a residual block
            weight.zero_()
    first_layers = 1 + shape.depth
    for small, large in ((old.fast_policy, new.policy), (old.critic, new.critic)):
        last_layers = len(small.trunk) - first_layers
        embed(small.trunk[:first_layers], large.trunk[:first_layers])
        embed(small.trunk[-last_layers:], large.trunk[-last_layers:])
        embed(small.head, large.head)
    embed(old.fast_policy.option, new.policy.option)
    embed(old.fast_policy.judge[1], new.policy.judge[1])
    new.policy.head.weight *= LOGIT_SCALE
    return new


def embed(small: nn.Module, large: nn.Module) -> None:
    """The first units of `large` then compute what `small` does."""
    for source, target in zip(small.parameters(), large.parameters(), strict=True):
        target[: len(source)] = 0
        target[tuple(map(slice, source.shape))] = source


def teach_fast_policy(old: SelfPlayModel, new: SelfPlayV2, steps: int) -> None:
    evaluator = Evaluator(torch.device("cpu"), low_precision=True)
    matrices = [weight for weight in new.fast.parameters() if min(weight.shape) > 1 < weight.ndim]
    others = set(new.fast.parameters()).difference(matrices)
    optimizers = Muon(matrices, 0.0, evaluator.dtype or torch.float32), torch.optim.Adam(others)
    groups = [Environments(GAMES, seed, 0, LogicBidder(), 0.25) for seed in range(GROUPS)]
    for step in range(steps):
        games = groups[step % GROUPS]
        inputs, owners, moves = old.options(views_of(games.states))
        logits = evaluator.infer(old.fast_policy, inputs) * LOGIT_SCALE
        taught = np.exp(ragged.log_softmax_of_array(logits, owners))
        learned = evaluator.forward_padded(new.fast, evaluator.stage_padded(*inputs))
        log_chances = ragged.log_softmax(learned, torch.tensor(owners), GAMES)
        new.fast.zero_grad()
        torch.autograd.backward(-(torch.tensor(taught) * log_chances).sum() / GAMES)
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
            optimizer.step()
        games.step(moves(ragged.argmax(logits + games.rng.gumbel(size=len(owners)) / 2, owners)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old")
    parser.add_argument("new", type=Path)
    parser.add_argument("--steps", type=int, default=2500, help="of teaching the fast policy")
    arguments = parser.parse_args()
    torch.manual_seed(0)
    old = load_selfplay(Weights(arguments.old))
    if old.features_version != 1:
        parser.error(f"{arguments.old} is of version {old.features_version} already")
    new = grow(old)
    teach_fast_policy(old, new, arguments.steps)
    save_weights(arguments.new, new, {})


if __name__ == "__main__":
    main()
