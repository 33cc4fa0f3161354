"""The bidding network."""

import functools
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.features.bids import (
    DEALT_HAND,
    DOUBLING,
    LEGAL_BIDS,
    OPEN_AUCTIONS,
    OPEN_BY_POINTS,
    PLAYS_CELLS,
    WON_AUCTIONS,
    dealt_hand_input,
    doubling_input,
    known_auction,
)
from doudizhu.features.layout import Layout
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.models.config import BidderShape
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import BidModel, ParameterGroup
from doudizhu.models.layers.mlp import residual_mlp

_ILLEGAL = -1e4  # finite, so that an illegal bid adds zero to the entropy and not NaN


class Trunk(nn.Sequential):
    """Without `plays` it skips those cells of its input, and so reads the cards alone."""

    read_cells: Tensor

    def __init__(self, inputs: Layout, width: int, depth: int, plays: bool) -> None:
        cells = [cell for cell in range(inputs.size) if plays or cell not in PLAYS_CELLS]
        super().__init__(*residual_mlp(len(cells), width, depth))
        self.register_buffer("read_cells", torch.tensor(cells), persistent=False)

    def forward(self, cells: Tensor) -> Tensor:
        read = as_floats(cells).index_select(1, self.read_cells)
        hidden: Tensor = super().forward(read)  # type: ignore[no-untyped-call]
        return hidden


class Doubler(nn.Module):
    """Small, as training asks it about six hands a deal. Untrained, it never doubles."""

    def __init__(self, width: int, plays: bool) -> None:
        super().__init__()
        self.trunk = Trunk(DOUBLING, width, 1, plays)
        self.head = nn.Linear(width, len(WON_AUCTIONS) * NUM_SEATS)
        for weight in self.head.parameters():
            nn.init.zeros_(weight)

    def forward(self, hands: Tensor) -> Tensor:
        """[N, DOUBLING.size] to the logits of doubling, [N, won auction, seat]."""
        logits: Tensor = self.head(self.trunk(hands)).float()
        return logits.view(len(hands), len(WON_AUCTIONS), NUM_SEATS)


class Robber(nn.Module):
    """Calls and robs. It shares no weights with the auction by points."""

    def __init__(self, config: BidderShape) -> None:
        super().__init__()
        self.trunk = Trunk(DEALT_HAND, config.width, config.depth, config.plays)
        self.head = nn.Linear(config.width, LEGAL_BIDS[OPEN_BY_POINTS:].size)

    def forward(self, hands: Tensor) -> Tensor:
        logits: Tensor = self.head(self.trunk(hands))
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
        self.trunk = Trunk(DEALT_HAND, config.width, config.depth, config.plays)
        self.head = nn.Linear(config.width, LEGAL_BIDS[:OPEN_BY_POINTS].size)
        self.register_buffer("is_illegal", torch.tensor(~legal), persistent=False)
        self.robs = config.robs
        self.robber = Robber(config) if config.robs else None
        self.doubler = Doubler(-(-config.width // 2), config.plays) if config.robs else None

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        trunks = [network.trunk for network in (self, self.robber, self.doubler) if network]
        return {"bidder": ParameterGroup(self, trunks)}

    def choose_bids(
        self, hands: Sequence[Hand], auctions: Sequence[Auction], evaluator: Evaluator
    ) -> list[int]:
        cells = dealt_hand_input(np.array([hand.packed for hand in hands], np.int64))
        place_of = functools.cache(lambda auction: OPEN_AUCTIONS[known_auction(auction, self.robs)])
        asked = list(map(place_of, auctions))
        answers = evaluator.infer(self, [cells])[np.arange(len(hands)), asked]
        bids: list[int] = np.where(LEGAL_BIDS[asked], answers, -np.inf).argmax(axis=1).tolist()
        return bids

    def choose_doubles(self, doublings: Sequence[Doubling], evaluator: Evaluator) -> list[bool]:
        """After any other auction than one by robbing, as if the landlord had called unopposed."""
        assert self.doubler
        hands = np.array([one.hand.packed for one in doublings], np.int64)
        public = np.array([one.public.packed for one in doublings], np.int64)
        logits = evaluator.infer(self.doubler, [doubling_input(hands, public)])
        won = [WON_AUCTIONS.get(one.auction, 0) for one in doublings]
        seats = [one.seat for one in doublings]
        doubles: list[bool] = (logits[np.arange(len(doublings)), won, seats] > 0).tolist()
        return doubles

    def forward(self, hands: Tensor) -> Tensor:
        """[N, DEALT_HAND.size] to log-probabilities [N, open auction, bid]."""
        logits: Tensor = self.head(self.trunk(hands))
        if self.robber:
            logits = torch.cat([logits, self.robber(hands)], dim=1)
        by_auction = logits.float().view(len(hands), *self.is_illegal.shape)
        return by_auction.masked_fill(self.is_illegal, _ILLEGAL).log_softmax(dim=2)
