"""The auction that chooses the landlord and the stake."""

from dataclasses import dataclass

from doudizhu.errors import IllegalMoveError, Message, excerpt
from doudizhu.game.packed.engine import NUM_SEATS

MAX_BID = 3


@dataclass(frozen=True)
class Auction:
    """Players 0, 1 and 2 each bid once, in that order. A bid of 0 passes.

    >>> Auction().bid(1).bid(3).landlord
    1
    """

    bids: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if len(self.bids) > NUM_SEATS or MAX_BID in self.bids[:-1]:
            raise IllegalMoveError(Message("auction_over"))
        for turn, bid in enumerate(self.bids):
            legal = _bids_after(self.bids[:turn])
            if type(bid) is not int or bid not in legal:
                choices = ", ".join(map(str, legal))
                raise IllegalMoveError(Message("illegal_bid", bid=excerpt(bid), choices=choices))

    def bid(self, amount: int) -> "Auction":
        return Auction((*self.bids, amount))

    def legal_bids(self) -> tuple[int, ...]:
        return () if self.is_over else _bids_after(self.bids)

    @property
    def bidder(self) -> int:
        """The player who bids next."""
        return len(self.bids)

    @property
    def stake(self) -> int:
        """The highest bid so far."""
        return max(self.bids, default=0)

    @property
    def is_over(self) -> bool:
        return len(self.bids) == NUM_SEATS or self.stake == MAX_BID

    @property
    def landlord(self) -> int | None:
        """The highest bidder so far. None at the end means a new deal."""
        return self.bids.index(self.stake) if self.stake else None


def _bids_after(bids: tuple[int, ...]) -> tuple[int, ...]:
    return 0, *range(max(bids, default=0) + 1, MAX_BID + 1)
