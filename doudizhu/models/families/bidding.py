"""The bidding network."""

import torch
from torch import Tensor, nn

from doudizhu.features.bids import DEALT_HAND, LEGAL_BIDS
from doudizhu.models.config import BidderShape
from doudizhu.models.device import as_floats
from doudizhu.models.layers.mlp import residual_mlp

_ILLEGAL = -1e4  # finite, so that an illegal bid adds zero to the entropy and not NaN


class BidNetwork(nn.Module):
    is_illegal: Tensor

    def __init__(self, config: BidderShape) -> None:
        super().__init__()
        self.config = config
        self.trunk = nn.Sequential(*residual_mlp(DEALT_HAND.size, config.width, config.depth))
        self.head = nn.Linear(config.width, LEGAL_BIDS.size)
        self.register_buffer("is_illegal", torch.tensor(~LEGAL_BIDS), persistent=False)

    def forward(self, hands: Tensor) -> Tensor:
        """[N, DEALT_HAND.size] to log-probabilities [N, open auction, bid]."""
        logits: Tensor = self.head(self.trunk(as_floats(hands))).float()
        by_auction = logits.view(len(hands), *LEGAL_BIDS.shape)
        return by_auction.masked_fill(self.is_illegal, _ILLEGAL).log_softmax(dim=2)
