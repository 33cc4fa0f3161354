"""The move or the bidder's hand that somebody asks about, read from what they typed."""

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEALT_CARDS
from doudizhu.game.view import View
from doudizhu.notation.cards import Notation
from doudizhu.notation.moves import read_move
from doudizhu.notation.readings import read_together


def typed_move(view: View, text: str, notation: Notation) -> Move:
    """Raises DoudizhuError, with the reason, unless it is legal."""

    def legal_move(letters: str) -> Move:
        view.check(move := Move.from_letters(letters))
        return move

    return read_move(text, notation, legal_move)


def typed_bidder(hand: str, auction: Auction, notation: Notation) -> Hand:
    """Raises DoudizhuError, with the reason, unless this hand can be the next to bid."""

    def dealt_hand(ranks: list[str]) -> Hand:
        if len(dealt := Hand.from_letters(*ranks)) != DEALT_CARDS:
            count = len(dealt)
            raise DoudizhuError(Message("bidding_hand_size", expected=DEALT_CARDS, count=count))
        return dealt

    dealt = read_together([hand], notation, dealt_hand)
    if auction.is_over:
        raise IllegalMoveError(Message("auction_over"))
    return dealt
