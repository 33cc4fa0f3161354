"""The bidder that asks a bidding network."""

from collections.abc import Sequence

import numpy as np

from doudizhu.agents.protocol import Bidder
from doudizhu.features.bids import LEGAL_BIDS, OPEN_AUCTIONS, dealt_hand_input
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.models.device import device_of
from doudizhu.models.evaluator import infer, torch_threads
from doudizhu.models.families.bidding import BidNetwork


class NetworkBidder(Bidder):
    """Makes its likeliest bid."""

    def __init__(self, model: BidNetwork) -> None:
        self._model = model

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        cells = dealt_hand_input(np.array([hand.packed for hand in hands], np.int64))
        with torch_threads(1):
            answers = infer(self._model, [cells], device_of(self._model))
        asked = [OPEN_AUCTIONS[auction] for auction in auctions]
        merits = np.where(LEGAL_BIDS[asked], answers[np.arange(len(hands)), asked], -np.inf)
        bids: list[int] = merits.argmax(axis=1).tolist()
        return bids
