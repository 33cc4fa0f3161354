"""The whole player as one torch module, whose arguments and results are those of the contract.

Nothing here branches on a value, so every call runs every network.
"""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.export.planes import KickerPlanes, PolicyPlanes, Position, PositionReader
from doudizhu.export.rules import KickerRules, Referee, at_least, one_hot, table
from doudizhu.export.sources import Seated
from doudizhu.features.bids import DEALT_HAND, LEGAL_BIDS, OPEN_AUCTIONS, PLAYS_CELLS, WON_AUCTIONS
from doudizhu.features.kicker import NUM_KICKERS
from doudizhu.features.ratings import rating_input
from doudizhu.game.auction import Auction, RobAuction
from doudizhu.game.packed.actions import NUM_ACTIONS, NUM_RANKS
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.interop.onnx.contract import CHOSEN_KICKERS, MOST_BIDS, RULES
from doudizhu.models.families.bidding import BidNetwork

_NOISE_SIZES = [NUM_ACTIONS, *[NUM_RANKS] * CHOSEN_KICKERS]
_LEAST_CHANCE = 1e-7  # keeps the noise finite at 0 and at 1


class CardPlayer(nn.Module):
    """One model's choice of an action, and then of its kickers."""

    def __init__(self, seated: Seated, referee: Referee) -> None:
        super().__init__()
        self.model, self.referee = seated.model, referee
        rating = np.array([np.nan if seated.rating is None else seated.rating])
        self._rating = list(map(torch.tensor, rating_input(rating, seated.model.ratings)))
        self.policy_planes, self.kicker_planes = PolicyPlanes(), KickerPlanes()
        self.kicker_rules = KickerRules()
        self.ranks = table(np.arange(NUM_RANKS))

    def forward(
        self, position: Position, legal: Tensor, rules: Tensor, noise: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The move, and the chances of the actions."""
        action_noise, *kicker_noises = torch.split(noise, _NOISE_SIZES)
        logits = self.model.action_logits(
            *self.policy_planes(position), legal[None], *self._rating
        )[0]
        action = self.referee.action((logits + action_noise).argmax(), rules)

        spare = position.hand - action.main_group
        endings = self.kicker_rules.endings(position.hand, action)
        standing = self.kicker_planes.standing(position, action)
        width = action.kicker_width.clamp(min=1)
        chosen, wanted = torch.zeros(NUM_RANKS), action.kicker_cards
        for kicker_noise in kicker_noises:
            ranks = self.kicker_rules.next_ranks(endings, chosen, wanted)
            planes = self.kicker_planes(standing, spare - chosen, chosen, wanted / width, ranks)
            scores = self._kicker_logits(planes, ranks, width) + kicker_noise
            chosen = chosen + one_hot(scores.argmax().float(), self.ranks) * ranks * width
            wanted = action.kicker_cards - chosen.sum()
        chosen = chosen + (spare - chosen) * wanted  # a fifth kicker is the last card
        return action.main_group + chosen, logits.softmax(0)

    def _kicker_logits(self, planes: Tensor, ranks: Tensor, width: Tensor) -> Tensor:
        """[15]: those of the solos, or those of the pairs."""
        legal = torch.cat([ranks, ranks[: NUM_KICKERS - NUM_RANKS]])
        logits = self.model.kicker_logits(planes, legal[None], *self._rating)[0]
        pairs = torch.cat([logits[NUM_RANKS:], torch.full((2,), -torch.inf)])  # jokers make none
        return torch.where(width == 2, pairs, logits[:NUM_RANKS])


class AuctionPlayer(nn.Module):
    def __init__(self, network: BidNetwork) -> None:
        super().__init__()
        known = len(network.is_illegal)
        self.network = network
        self.open_auctions = table(_descriptions(OPEN_AUCTIONS)[:known])
        self.won_auctions = table(_descriptions(WON_AUCTIONS))
        self.legal_bids = table(LEGAL_BIDS[:known])

    def forward(self, hand: Tensor, public: Tensor, auction: Tensor) -> tuple[Tensor, ...]:
        """The bid, the legal bids, and the doubles. `auction` is like a row of `_descriptions`."""
        unread = torch.zeros(len(PLAYS_CELLS))
        cells = torch.cat([at_least(hand).flatten(), unread, at_least(public).flatten()])[None]
        place = ((self.open_auctions - auction).abs().sum(1) == 0).float()
        bid = (place @ self.network(cells[:, : DEALT_HAND.size])[0]).argmax().float().reshape(1)
        doubles = torch.zeros(NUM_SEATS)
        if self.network.doubler:
            # With no match the first is taken, as in `BidNetwork.choose_doubles`.
            won = ((self.won_auctions - auction).abs().sum(1) == 0).float().argmax().reshape(1)
            doubles = (self.network.doubler(cells)[0].index_select(0, won)[0] > 0).float()
        return bid, place @ self.legal_bids, doubles


class WholePlayer(nn.Module):
    def __init__(self, seats: Sequence[Seated], bidder: BidNetwork, preset: str) -> None:
        super().__init__()
        distinct = list(dict.fromkeys(seats))
        self.referee = Referee()
        self.read_position = PositionReader(self.referee)
        self.card_players = nn.ModuleList(CardPlayer(one, self.referee) for one in distinct)
        self.seats = table([[one == seated for seated in seats] for one in distinct])
        self.auction_player = AuctionPlayer(bidder)
        self.own_rules = list(RULES).index(preset)

    def forward(
        self,
        hand: Tensor,
        public: Tensor,
        moves: Tensor,
        turns: Tensor,
        cards: Tensor,
        temperature: Tensor,
        random: Tensor,
        rules: Tensor,
        auction: Tensor,
        bids: Tensor,
        bid_count: Tensor,
    ) -> tuple[Tensor, ...]:
        position = self.read_position(hand, public, moves, turns)
        rules = torch.where(rules == 0, self.own_rules, rules - 1).long()
        legal = self.referee.legal_actions(hand, position.to_beat, rules)
        is_held = (cards - hand).relu().sum(0, keepdim=True) == 0
        allowed = (self.referee.readings(cards, rules) * legal).sum() * is_held

        # The best of the logits plus Gumbel noise is a draw from their softmax.
        noise = -temperature * (-random.clamp(_LEAST_CHANCE, 1 - _LEAST_CHANCE).log()).log()
        answers = [player(position, legal, rules, noise) for player in self.card_players]
        speaker = self.seats @ position.role
        move, chances = (speaker @ torch.stack(parts) for parts in zip(*answers, strict=True))
        bidding = self.auction_player(hand, public, torch.cat([auction, bid_count, bids]))
        return move, chances, legal, allowed, *bidding


def _descriptions(auctions: Iterable[Auction]) -> list[list[int]]:
    """The inputs `auction`, `bid_count` and `bids` of each."""
    return [
        [isinstance(one, RobAuction), len(one.bids), *one.bids, *[0] * (MOST_BIDS - len(one.bids))]
        for one in auctions
    ]
