"""The bidding network."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.errors import DoudizhuError
from doudizhu.features.bids import (
    DEALT_HAND,
    DOUBLING,
    LEGAL_BIDS,
    OPEN_AUCTIONS,
    OPEN_BY_POINTS,
    WON_AUCTIONS,
    dealt_hand_input,
    doubling_input,
)
from doudizhu.game.auction import Auction, Doubling, RobAuction
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.models.config import BidderShape
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import BidModel, ParameterGroup
from doudizhu.models.layers.mlp import residual_mlp

_ILLEGAL = -1e4  # finite, so that an illegal bid adds zero to the entropy and not NaN


class Doubler(nn.Module):
    """Small, as training asks it about six hands a deal. Untrained, it never doubles."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.trunk = nn.Sequential(*residual_mlp(DOUBLING.size, width, 1))
        self.head = nn.Linear(width, len(WON_AUCTIONS) * NUM_SEATS)
        for weight in self.head.parameters():
            nn.init.zeros_(weight)

    def forward(self, hands: Tensor) -> Tensor:
        """[N, DOUBLING.size] to the logits of doubling, [N, won auction, seat]."""
        logits: Tensor = self.head(self.trunk(as_floats(hands))).float()
        return logits.view(len(hands), len(WON_AUCTIONS), NUM_SEATS)


class Robber(nn.Module):
    """Calls and robs. It shares no weights with the auction by points."""

    def __init__(self, config: BidderShape) -> None:
        super().__init__()
        self.trunk = nn.Sequential(*residual_mlp(DEALT_HAND.size, config.width, config.depth))
        self.head = nn.Linear(config.width, LEGAL_BIDS[OPEN_BY_POINTS:].size)

    def forward(self, hands: Tensor) -> Tensor:
        logits: Tensor = self.head(self.trunk(as_floats(hands)))
        return logits


class BidNetwork(BidModel):
    """It makes its likeliest bid. Without `robs`, it knows only the auction by points."""

    kind = "bidder"
    features_version = 1
    config_type = BidderShape
    methods = ("bidding",)
    setting = "bidding.shape"

    is_illegal: Tensor

    def __init__(self, config: BidderShape) -> None:
        super().__init__(config)
        legal = LEGAL_BIDS if config.robs else LEGAL_BIDS[:OPEN_BY_POINTS]
        self.trunk = nn.Sequential(*residual_mlp(DEALT_HAND.size, config.width, config.depth))
        self.head = nn.Linear(config.width, LEGAL_BIDS[:OPEN_BY_POINTS].size)
        self.register_buffer("is_illegal", torch.tensor(~legal), persistent=False)
        self.robs = config.robs
        self.robber = Robber(config) if config.robs else None
        self.doubler = Doubler(-(-config.width // 2)) if config.robs else None

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        trunks = [network.trunk for network in (self, self.robber, self.doubler) if network]
        return {"bidder": ParameterGroup(self, trunks)}

    def choose_bids(
        self, hands: Sequence[Hand], auctions: Sequence[Auction], evaluator: Evaluator
    ) -> list[int]:
        cells = dealt_hand_input(np.array([hand.packed for hand in hands], np.int64))
        asked = list(map(self._place_of, auctions))
        answers = evaluator.infer(self, [cells])[np.arange(len(hands)), asked]
        bids: list[int] = np.where(LEGAL_BIDS[asked], answers, -np.inf).argmax(axis=1).tolist()
        return bids

    def choose_doubles(self, doublings: Sequence[Doubling], evaluator: Evaluator) -> list[bool]:
        """After any other auction than one by robbing, as if the landlord had called unopposed."""
        assert self.doubler
        cards = np.array([(one.hand.packed, one.public.packed) for one in doublings], np.int64)
        logits = evaluator.infer(self.doubler, [doubling_input(*cards.T)])
        return [
            bool(answers[WON_AUCTIONS.get(doubling.auction, 0), doubling.seat] > 0)
            for answers, doubling in zip(logits, doublings, strict=True)
        ]

    def forward(self, hands: Tensor) -> Tensor:
        """[N, DEALT_HAND.size] to log-probabilities [N, open auction, bid]."""
        logits: Tensor = self.head(self.trunk(as_floats(hands)))
        if self.robber:
            logits = torch.cat([logits, self.robber(hands)], dim=1)
        by_auction = logits.float().view(len(hands), *self.is_illegal.shape)
        return by_auction.masked_fill(self.is_illegal, _ILLEGAL).log_softmax(dim=2)

    def _place_of(self, auction: Auction) -> int:
        """A subclass with the same legal bids counts as the same auction."""
        for kind in (Auction, RobAuction) if self.robs else (Auction,):
            if type(auction).legal_bids is kind.legal_bids:
                return OPEN_AUCTIONS[kind(auction.bids)]
        known = "the auction by points" + ", or by robbing" * self.robs
        raise DoudizhuError(f"this network can bid only in {known}")
