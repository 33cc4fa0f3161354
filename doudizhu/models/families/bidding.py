"""The bidding network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.errors import DoudizhuError
from doudizhu.features.bids import DEALT_HAND, LEGAL_BIDS, OPEN_AUCTIONS, dealt_hand_input
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.models.config import BidderShape
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import BidModel, ParameterGroup
from doudizhu.models.layers.mlp import residual_mlp

_ILLEGAL = -1e4  # finite, so that an illegal bid adds zero to the entropy and not NaN


class BidNetwork(BidModel):
    """For the auction by points. It makes its likeliest bid."""

    kind = "bidder"
    features_version = 1
    config_type = BidderShape
    methods = ("bidding",)
    setting = "bidding.shape"

    is_illegal: Tensor

    def __init__(self, config: BidderShape) -> None:
        super().__init__(config)
        self.trunk = nn.Sequential(*residual_mlp(DEALT_HAND.size, config.width, config.depth))
        self.head = nn.Linear(config.width, LEGAL_BIDS.size)
        self.register_buffer("is_illegal", torch.tensor(~LEGAL_BIDS), persistent=False)

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        return {"bidder": ParameterGroup(self, [self.trunk])}

    def choose_bids(
        self, hands: Sequence[Hand], auctions: Sequence[Auction], evaluator: Evaluator
    ) -> list[int]:
        cells = dealt_hand_input(np.array([hand.packed for hand in hands], np.int64))
        if any(type(auction).legal_bids is not Auction.legal_bids for auction in auctions):
            raise DoudizhuError("this network can bid only in the auction by points")
        asked = [OPEN_AUCTIONS[Auction(auction.bids)] for auction in auctions]
        answers = evaluator.infer(self, [cells])[np.arange(len(hands)), asked]
        bids: list[int] = np.where(LEGAL_BIDS[asked], answers, -np.inf).argmax(axis=1).tolist()
        return bids

    def forward(self, hands: Tensor) -> Tensor:
        """[N, DEALT_HAND.size] to log-probabilities [N, open auction, bid]."""
        logits: Tensor = self.head(self.trunk(as_floats(hands))).float()
        by_auction = logits.view(len(hands), *LEGAL_BIDS.shape)
        return by_auction.masked_fill(self.is_illegal, _ILLEGAL).log_softmax(dim=2)
