"""`bidding.shape.plays`."""

import numpy as np
import pytest
import torch

from doudizhu import Deal
from doudizhu.features.bids import DEALT_HAND, PLAYS_CELLS, doubling_input
from doudizhu.roster.loading import load_model
from doudizhu.roster.specs import Weights


@pytest.mark.parametrize(("name", "reads_plays"), [("bidnet", True), ("bidnet-cards", False)])
def test_a_bidder_without_plays_reads_every_other_cell(name, reads_plays):
    network, _ = load_model(Weights(name))
    deal = Deal.shuffled(0)
    (cells,) = doubling_input(np.array([deal.hands[0].packed]), np.array([deal.public.packed]))
    flipped = torch.tensor(cells ^ np.eye(len(cells) + 1, len(cells), dtype=np.uint8))
    dealt = flipped[:, : DEALT_HAND.size]
    for part, inputs in ((network, dealt), (network.robber, dealt), (network.doubler, flipped)):
        features = part.trunk(inputs)
        matters = (features - features[-1]).abs().amax(1)[: inputs.shape[1]] > 1e-4
        assert matters.tolist() == [
            reads_plays or at not in PLAYS_CELLS for at in range(len(matters))
        ]
