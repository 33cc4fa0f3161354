"""A small transformer on the planes, trained in a plain PyTorch loop and entered in the arena.

doudizhu records generate --agent selfplay --games 20000 --out games.ddz
python examples/transformer.py games.ddz [--steps 3000] [--deals 1000]
doudizhu evaluate agent=python:examples/transformer.py:trained opponent=rules
"""

import argparse

import torch
from torch import nn
from torch.utils.data import DataLoader, RandomSampler

from doudizhu import PlanesAgent, PlanesDataset, duplicate_match, load_agent

WEIGHTS = "transformer.pt"
BATCH = 256


class Transformer(nn.Module):
    """One token for each of the 15 ranks. The context is added to all of them."""

    def __init__(self, width=64, depth=2):
        super().__init__()
        self.planes, self.context = nn.Linear(19 * 21, width), nn.Linear(112, width)
        self.ranks = nn.Parameter(0.1 * torch.randn(15, width))
        layer = nn.TransformerEncoderLayer(width, 4, 2 * width, dropout=0, batch_first=True)
        self.encoder = nn.TransformerEncoder(layer, depth)
        self.actions = nn.Linear(15 * width, 309)

    def forward(self, planes, context):
        """[B, 15, 19, 21] and [B, 112] to the logits of the 309 actions."""
        tokens = self.planes(planes.flatten(2)) + self.context(context)[:, None] + self.ranks
        return self.actions(self.encoder(tokens).flatten(1))


def train(network, dataset, steps):
    sampler = RandomSampler(dataset, replacement=True, num_samples=steps * BATCH)
    loader = DataLoader(dataset, BATCH, sampler=sampler, num_workers=1)
    optimizer = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.003, total_steps=steps)
    for step, (planes, context, legal_mask, action) in enumerate(loader):
        logits = network(planes.float(), context.float()).masked_fill(legal_mask == 0, -torch.inf)
        loss = nn.functional.cross_entropy(logits, action)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        if step % 200 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)


def trained():
    """The agent that `python:examples/transformer.py:trained` names."""
    network = Transformer()
    network.load_state_dict(torch.load(WEIGHTS, weights_only=True))
    return PlanesAgent(network)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("records")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--deals", type=int, default=1000)
    options = parser.parse_args()

    torch.manual_seed(0)
    network = Transformer()
    train(network, PlanesDataset(options.records), options.steps)
    torch.save(network.state_dict(), WEIGHTS)
    wp = duplicate_match(trained(), load_agent("rules"), deals=options.deals).wp()
    print(f"WP against rules: {wp.value:.3f} ({wp.low:.3f} to {wp.high:.3f})")
