"""The expected scores of bids and doubles.

The unseen cards are dealt at random, and weighted by how well they fit the bids so far. In each
deal `bidnet` makes all later bids and doubles, and the critic says what the landlord then scores.
"""

import functools
from collections.abc import Sequence
from typing import Any, Generic, TypeVar, cast

import numpy as np

from doudizhu.agents.bots.logic_bidder import LogicBidder
from doudizhu.agents.protocol import RobBidder
from doudizhu.agents.search.agent import SearchAgent
from doudizhu.agents.search.rollouts import SCORE
from doudizhu.analysis.evaluation import Measured, load_analyst, weighted_mean
from doudizhu.features.bids import OPEN_AUCTIONS, WON_AUCTIONS, dealt_hand_input, doubling_input
from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.deal import seated_deals
from doudizhu.game.hand import Hand
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.packed.engine import DEAL, DEALT_CARDS, FULL_DECK, NUM_SEATS
from doudizhu.game.rules import STANDARD
from doudizhu.game.scoring import SEAT_SHARES, with_doubles
from doudizhu.game.seat import Seat, player_at, seat_of
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.roster.loading import load_model
from doudizhu.roster.specs import Weights
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats

Choice = TypeVar("Choice", int, bool)

SAME_WORTH = 0.1
"""The networks err too, so a gain of this many points is none."""

_DEALS_PER_EFFORT = 8  # a deal costs far less here than in a search
_FIRST_DEALS, _MOST_DEALS = 32, 192  # for an agent, which must answer at once
_RANDOM_BIDS = 0.1
_DIGITS = 3


class _Deals:
    """Deals that fit what one player knows, with the hands in the order of bidding."""

    def __init__(self, player: int, dealt: Hand, public: Hand, auction: Auction, count: int):
        self._player, self._evaluator = player, Evaluator(_network().device)
        self.rows = _shuffled(player, dealt, public, count)
        hands, places = np.unique(self.rows["hands"], return_inverse=True)
        answers = self._evaluator.infer(_network(), [dealt_hand_input(hands)]).argmax(axis=2)
        self._bids = answers[places.reshape(count, NUM_SEATS)]
        likelihoods = np.ones(count)
        for turn, bidder in enumerate(auction.bidders()):
            if bidder != player:
                likelihoods *= self._likelihoods(_rewound(auction, turn), auction.bids[turn])
        self.weights = likelihoods / likelihoods.sum()
        self._doubles = functools.cache(self._doubles_of)

    def shares(self, auction: Auction) -> Floats:
        """[landlord, deal]: what the player gets of that landlord's score, from here on."""
        if not auction.is_over:
            bids = self._network_bids(auction)
            made = np.unique(bids).tolist()
            return cast(Floats, sum((bids == bid) * self.shares(auction.bid(bid)) for bid in made))
        if auction.landlord is None:
            return np.zeros((NUM_SEATS, len(self.rows)))
        return self.settled(auction, self.doubles(auction) if auction.has_doubling else [0, 0, 0])

    def doubles(self, auction: Auction) -> list[Any]:
        """For each seat, whether it doubles in each deal."""
        landlord, place = auction.landlord or 0, WON_AUCTIONS.get(auction, 0)
        return [
            self._doubles(player_at(seat, landlord), seat == Seat.LANDLORD)[:, place, seat] > 0
            for seat in Seat
        ]

    def settled(self, auction: Auction, doubles: Sequence[Any]) -> Floats:
        """As `shares`, with these doubles."""
        landlord, shares = auction.landlord or 0, np.zeros((NUM_SEATS, len(self.rows)))
        by_seat = with_doubles(SEAT_SHARES, doubles)
        shares[landlord] = (auction.stake or 1) * by_seat[seat_of(self._player, landlord)]
        return shares

    def scores(self, shares: Floats, critic: SearchAgent) -> Floats:
        """From [choice, landlord, deal] to [choice, deal]."""
        landlords, deals = np.nonzero(shares.any(axis=0))
        landlord_scores = np.zeros(shares.shape[1:])
        if len(deals):
            games = GameBatch.dealt(seated_deals(self.rows[deals], landlords), STANDARD)
            landlord_scores[landlords, deals] = critic.landlord_values(games.states)[:, SCORE]
        return cast(Floats, (shares * landlord_scores).sum(axis=1))

    def mean(self, by_deal: Floats) -> Measured:
        mean, margin = weighted_mean(by_deal, self.weights, 1 / float(self.weights @ self.weights))
        return Measured(round(mean, _DIGITS), round(margin, _DIGITS))

    def _network_bids(self, auction: Auction) -> Ints:
        return cast(Ints, self._bids[:, auction.bidder, OPEN_AUCTIONS[auction]])

    def _likelihoods(self, auction: Auction, bid: int) -> Floats:
        """`bidnet` hardly ever passes first, as people do. So `logic` is as likely to have bid."""
        hands = list(map(Hand, self.rows["hands"][:, auction.bidder].tolist()))
        by_logic = np.array(LogicBidder().bid_batch(hands, [auction] * len(hands)))
        fits = np.mean([self._network_bids(auction) == bid, by_logic == bid], axis=0)
        return cast(Floats, (1 - _RANDOM_BIDS) * fits + _RANDOM_BIDS / len(auction.legal_bids()))

    def _doubles_of(self, player: int, is_landlord: bool) -> Floats:
        doubler, public = _network().doubler, self.rows["public"]
        assert doubler
        hands = self.rows["hands"][:, player] + is_landlord * public
        return self._evaluator.infer(doubler, [doubling_input(hands, public)])


class ChoiceEvaluation(Generic[Choice]):
    """The bids of one turn, or the two answers to a doubling, all tried in the same deals."""

    def __init__(self, key: str, deals: _Deals, scores: dict[Choice, Floats]) -> None:
        self._key, self._deals = key, deals
        self._scores: dict[Choice, Floats] = scores
        self.choices: list[Choice] = sorted(scores, key=lambda one: -deals.mean(scores[one]).value)
        """The best first. But a pass, or not doubling, comes first unless another clearly gains."""
        declining = min(scores)
        if not any(_is_clear(deals.mean(one - scores[declining])) for one in scores.values()):
            self.choices.sort(key=lambda one: one != declining)

    def loss(self, choice: Choice) -> Measured:
        """The points that it gives up against the first choice."""
        return self._deals.mean(self._scores[self.choices[0]] - self._scores[choice])

    def is_close(self, choice: Choice) -> bool:
        return choice != self.choices[0] and not _is_clear(self.loss(choice))

    def summary(self) -> list[dict[str, Any]]:
        scores = {choice: self._deals.mean(self._scores[choice]) for choice in self.choices}
        return [
            {
                self._key: one,
                "score": score,
                "score_margin": margin,
                "too_close": self.is_close(one),
            }
            for one, (score, margin) in scores.items()
        ]


def can_weigh(auction: Auction) -> bool:
    """Whether it is one of the two kinds that `bidnet` knows."""
    return type(auction)() in OPEN_AUCTIONS


def evaluate_bids(hand: Hand, auction: Auction, analyst: SearchAgent) -> ChoiceEvaluation[int]:
    deals = _Deals(auction.bidder, hand, Hand(), auction, _DEALS_PER_EFFORT * analyst.effort)
    bids = auction.legal_bids()
    scores = deals.scores(np.array([deals.shares(auction.bid(bid)) for bid in bids]), analyst)
    return ChoiceEvaluation("bid", deals, dict(zip(bids, scores, strict=True)))


def evaluate_doubles(doubling: Doubling, analyst: SearchAgent) -> ChoiceEvaluation[bool]:
    auction, count = doubling.auction, _DEALS_PER_EFFORT * analyst.effort
    deals = _Deals(doubling.player, doubling.dealt, doubling.public, auction, count)
    doubles = deals.doubles(auction)
    doubles[doubling.seat] = False
    (plain,) = deals.scores(deals.settled(auction, doubles)[None], analyst)
    return ChoiceEvaluation("double", deals, {False: plain, True: 2 * plain})


class SparingBidder(RobBidder):
    """Passes where the bid of another bidder gains nothing on a pass."""

    def __init__(self, bidder: RobBidder) -> None:
        self._bidder, self._critic = bidder, _usual_critic()

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        turns = zip(hands, auctions, self._bidder.bid_batch(hands, auctions), strict=True)
        return [
            bid if bid and self._gains(hand, auction, bid) else 0 for hand, auction, bid in turns
        ]

    def double_batch(self, doublings: Sequence[Doubling]) -> list[bool]:
        return self._bidder.double_batch(doublings)

    def _gains(self, hand: Hand, auction: Auction, bid: int) -> bool:
        """A few deals settle most bids."""
        if not can_weigh(auction):
            return True
        for count in _FIRST_DEALS, _MOST_DEALS:
            deals = _Deals(auction.bidder, hand, Hand(), auction, count)
            shares = deals.shares(auction.bid(bid)) - deals.shares(auction.bid(0))
            gain = deals.mean(*deals.scores(shares[None], self._critic))
            if abs(gain.value - SAME_WORTH) > gain.margin:
                break
        return gain.value > SAME_WORTH


@functools.cache
def _network() -> BidNetwork:
    return cast(BidNetwork, load_model(Weights("bidnet"))[0])


@functools.cache
def _usual_critic() -> SearchAgent:
    return load_analyst()


def _is_clear(gap: Measured) -> bool:
    return gap.value > max(gap.margin, SAME_WORTH)


def _rewound(auction: Auction, turn: int) -> Auction:
    return type(auction)(auction.bids[:turn])


def _shuffled(player: int, dealt: Hand, public: Hand, count: int) -> Rows:
    """They depend on the known cards alone. Unless `public` is given, it is dealt too."""
    unseen = [Hand.from_letters(rank).packed for rank in str(Hand(FULL_DECK) - dealt - public)]
    rng = np.random.default_rng([dealt.packed, public.packed])
    cards = rng.permuted(np.tile(unseen, (count, 1)), axis=1)
    others = cards[:, : 2 * DEALT_CARDS].reshape(count, 2, DEALT_CARDS).sum(axis=2)
    deals = np.empty(count, DEAL)
    deals["hands"] = np.insert(others, player, dealt.packed, axis=1)
    deals["public"] = FULL_DECK - deals["hands"].sum(axis=1)
    return deals
