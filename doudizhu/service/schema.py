"""What the service takes and answers. Its OpenAPI description is made from these classes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message
from doudizhu.game.auction import Auction, auction_of
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_BIDS
from doudizhu.game.rules import Rules
from doudizhu.hosting.position import Position

_POSITION: JsonValue = {"seat": "down", "hand": "335567899TTJJKAA2", "moves": "0,44"}
_BIDDING: JsonValue = {"hand": "3456799TJQKAA222B", "bids": [1]}

Level = Annotated[
    str | None, Field(description="One of `/v1/levels`. Without it, the server's default plays.")
]


class MoveRequest(Position):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [_POSITION]})

    level: Level = None


class AdviceRequest(MoveRequest):
    level: str | None = Field(
        None, description="A level that searches. Without it, a longer search than theirs advises."
    )


class BidRequest(BaseModel):
    # Strict, or `true` would be a bid of 1.
    model_config = ConfigDict(
        extra="forbid", strict=True, json_schema_extra={"examples": [_BIDDING]}
    )

    hand: str = Field(description="The bidder's 17 cards.")
    bids: list[int] = Field(
        [], max_length=MAX_BIDS, description="The bids so far, in the order spoken. 0 is a pass."
    )
    level: Level = None

    def turn(self, rules: Rules) -> tuple[Hand, Auction]:
        """Raises DoudizhuError, with the reason, unless this hand can be the next to bid."""
        hand, auction = Hand.parse(self.hand), auction_of(rules, tuple(self.bids))
        if len(hand) != DEALT_CARDS:
            raise DoudizhuError(Message("bidding_hand_size", expected=DEALT_CARDS, count=len(hand)))
        if auction.is_over:
            raise IllegalMoveError(Message("auction_over"))
        return hand, auction


class MoveAnswer(BaseModel):
    move: str = Field(description="The cards in ascending order, or `pass`.", examples=["55"])


class BidAnswer(BaseModel):
    bid: int = Field(description="0 is a pass.", examples=[2])


class MoveEstimate(MoveAnswer):
    win: float = Field(description="The chance that the mover's side wins.")
    win_margin: float = Field(description="Half the 95% interval over the sampled deals.")
    score: float = Field(description="The mover's expected points at stake 1, without springs.")
    score_margin: float


class LikelyHand(BaseModel):
    hand: str
    chance: float


class Holding(BaseModel):
    seat: str
    cards_left: int
    ranks: dict[str, list[float]] = Field(
        description="For each rank, the chances that the seat holds at least 1, 2, 3 and 4 of it."
    )
    hands: list[LikelyHand] = Field(description="Up to three, each with a chance of 5% or more.")


class Advice(BaseModel):
    seat: str
    to_beat: str | None = Field(description="Null on a lead.")
    moves: list[MoveEstimate] = Field(description="Up to five, the best first.")
    holdings: list[Holding] = Field(description="What each of the other seats is likely to hold.")


class LevelList(BaseModel):
    levels: list[str] = Field(description="The weakest first; the server's own agent is `custom`.")
    default: str


class Health(BaseModel):
    status: Literal["ok"]
    version: str
