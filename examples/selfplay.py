"""Self-play on the vector environment: an actor-critic whose critic sees the hidden hands.

Try: python examples/selfplay.py [--updates 500] [--deals 1000]
"""

import argparse

import torch
from torch import nn

from doudizhu import PlanesAgent, VectorEnv, duplicate_match, load_agent

GAMES, HORIZON, GAE_LAMBDA, ENTROPY = 256, 8, 0.9, 0.02
PLANES = [0, 17, 18, 19, 20]  # earlier cards, the last two moves, the unseen cards and the hand
FEATURES = 15 * 19 * len(PLANES) + 112


def features(planes, context):
    return torch.cat([planes[..., PLANES].flatten(1), context], dim=1).float()


def mlp(inputs, outputs, width=128):
    hidden = nn.Linear(inputs, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
    return nn.Sequential(*hidden, nn.Linear(width, outputs))


class Actor(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = mlp(FEATURES, 309)

    def forward(self, planes, context):
        return self.layers(features(planes, context))


def loss_of_rollout(env, actor, critic):
    """Plays HORIZON turns in every game. Values and rewards are the landlord's."""
    turns = []
    for turn in range(HORIZON + 1):
        planes, context, legal_mask = map(torch.from_numpy, env.observe())
        seen, hidden = features(planes, context), torch.from_numpy(env.hidden_hands())
        value = critic(torch.cat([seen, hidden.flatten(1)], dim=1))[:, 0]
        if turn < HORIZON:
            logits = actor.layers(seen).masked_fill(legal_mask == 0, -1e9)
            policy = torch.distributions.Categorical(logits=logits, validate_args=False)
            action, side = policy.sample(), torch.where(torch.from_numpy(env.seats) == 0, 1, -1)
            rewards, ended = map(torch.from_numpy, env.step(env.moves_of(action.numpy())))
            turns.append((policy, action, side, value, rewards[:, 0].sign(), ended))

    loss, next_value, target = 0, value.detach(), value.detach()
    for policy, action, side, value, reward, ended in reversed(turns):
        target = torch.where(ended, reward, torch.lerp(next_value, target, GAE_LAMBDA))
        next_value = value.detach()
        gain = policy.log_prob(action) * side * (target - next_value) + ENTROPY * policy.entropy()
        loss += ((value - target) ** 2 - gain).mean() / HORIZON
    return loss


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--updates", type=int, default=500)
    parser.add_argument("--deals", type=int, default=1000)
    options = parser.parse_args()

    torch.manual_seed(0)
    env, actor, critic = VectorEnv(GAMES, seed=0), Actor(), mlp(FEATURES + 2 * 15, 1)
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], 0.001)
    for update in range(options.updates + 1):
        if update % 250 == 0 or update == options.updates:
            result = duplicate_match(PlanesAgent(actor), load_agent("greedy"), deals=options.deals)
            print(f"update {update}: WP against greedy {result.wp().value:.3f}", flush=True)
        optimizer.zero_grad()
        loss_of_rollout(env, actor, critic).backward()
        optimizer.step()
