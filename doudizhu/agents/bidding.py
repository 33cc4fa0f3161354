"""The paper's logic bid module: control cards and tidiness."""

from doudizhu.agents.splitting import fewest_plays
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand

_CONTROL_POINTS = {"B": 4.0, "S": 3.0, "2": 2.0, "A": 0.75}
_BOMB_POINTS = 4.0
_POINTS_PER_PLAY = 1.0
_STRENGTH_FOR_BID = {3: 3.0, 2: 1.5, 1: 0.0}


def hand_strength(hand: Hand) -> float:
    """Points for control cards and bombs, less a point for each play that the hand needs."""
    letters = str(hand)
    control = sum(_CONTROL_POINTS.get(letter, 0.0) for letter in letters)
    bombs = sum(letters.count(letter) == 4 for letter in set(letters))
    return control + _BOMB_POINTS * bombs - _POINTS_PER_PLAY * fewest_plays(hand)


def logic_bid(hand: Hand, auction: Auction) -> int:
    """What the 17 cards are worth, or 0 if the auction is already that high."""
    strength = hand_strength(hand)
    worth = max((bid for bid, needed in _STRENGTH_FOR_BID.items() if strength >= needed), default=0)
    return worth if worth in auction.legal_bids() else 0
