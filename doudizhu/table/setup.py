"""What a person chooses for a new table, and the games that follow from it."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, Field

from doudizhu.analysis.review import pick_game
from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.auction import auction_of
from doudizhu.game.deal import Deal
from doudizhu.game.episode import Episode
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import POINTS, ROB, Rules
from doudizhu.game.seat import Seat
from doudizhu.records.reader import parse_records

MAX_CHALLENGE = 30
MAX_ROOM_DEALS = 99
MAX_NAME_LENGTH = 20


def _printable(name: str) -> str:
    return "".join(filter(str.isprintable, " ".join(name.split())))


Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH), AfterValidator(_printable)]


class Setup(BaseModel):
    role: Literal["bid", "landlord", "down", "up"] = "bid"
    auction: str | None = None
    """By default the server's."""
    level: str | None = None
    open_hands: bool = False
    quick: bool = False
    """Agents move without a pause."""
    challenge: int = Field(0, ge=0, le=MAX_CHALLENGE)
    """The number of deals."""
    friends: int = Field(0, ge=0, lt=NUM_SEATS)
    """A table with friends is a room."""
    deals: int = Field(0, ge=0, le=MAX_ROOM_DEALS)
    """After which a room ends. With 0 it goes on."""
    name: Name = ""
    deal: str | None = Field(None, exclude=True)
    """From a link: the first deal, with `player` as your place in the auction."""
    player: int = Field(0, ge=0, lt=NUM_SEATS)
    record: str | None = Field(None, exclude=True)
    """From a review: a game to take over after `turn` turns."""
    turn: int = Field(0, ge=0)

    @property
    def has_auction(self) -> bool:
        return self.role == "bid" and not self.challenge

    @property
    def allows_aids(self) -> bool:
        return not (self.challenge or self.friends)

    def check(self) -> None:
        if self.auction:  # an unknown one is refused even where none will be held
            auction_of(Rules(auction=self.auction))
        shows_cards = self.open_hands or self.deal is not None or self.record is not None
        if self.challenge and (shows_cards or self.friends):
            raise DoudizhuError(Message("challenge_setup"))
        if self.friends and shows_cards:
            raise DoudizhuError(Message("friends_setup"))
        if self.deals and not self.friends:
            raise DoudizhuError(Message("deals_setup"))

    def game(self, deal: Deal, rules: Rules) -> Episode:
        auction = (self.auction or rules.auction) if self.has_auction else POINTS
        rules = replace(rules, springs=not self.challenge, auction=auction)
        return Episode(deal, rules, self.has_auction, has_doubling=auction == ROB)

    def host_player(self, place: int) -> int:
        """`place` goes round the table: in the auction, or through the seats of a challenge."""
        return place % NUM_SEATS if self.role == "bid" or self.challenge else Seat.parse(self.role)

    def taken_over_game(self) -> Episode:
        record = pick_game(parse_records(self.record or ""), 1)
        if self.turn >= len(record.moves):
            raise DoudizhuError(Message("turn_past_end", count=len(record.moves)))
        moves = record.moves[: self.turn]
        return Episode(record.deal, record.rules, has_auction=False, events=moves)

    def friends_chairs(self) -> list[int]:
        """Whoever opens the table has chair 0. A peasant's first friend is the other peasant."""
        return ([2, 1] if self.role == "up" else [1, 2])[: self.friends]
