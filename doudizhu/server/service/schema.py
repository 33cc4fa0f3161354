"""What the service takes and answers. Its OpenAPI description is made from these classes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from doudizhu.errors import DoudizhuError, IllegalMoveError, Message
from doudizhu.game.auction import Auction, Doubling, auction_of, typed_doubling
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_BIDS
from doudizhu.game.rules import POINTS, Rules
from doudizhu.notation.readings import read_together
from doudizhu.server.position import Position, WithCards

_POSITION: JsonValue = {"seat": "down", "hand": "335567899TTJJKAA2", "moves": "0,44"}
_BIDDING: JsonValue = {"hand": "3456799TJQKAA222B", "bids": [1]}
_DOUBLING: JsonValue = {
    "seat": "up",
    "hand": "3456799TJQKAA222B",
    "public": "48K",
    "bids": [1, 0, 0],
}

Level = Annotated[
    str | None, Field(description="One of `/v1/levels`. Without it, the server's default plays.")
]


class MoveRequest(Position):
    model_config = ConfigDict(json_schema_extra={"examples": [_POSITION]})

    level: Level = None
    rating: float | None = Field(
        None,
        strict=True,
        description="Play like the recorded players of this rating. The server's agent must be a"
        " `mimic` that learned ratings.",
    )


class AdviceRequest(Position):
    model_config = MoveRequest.model_config

    level: str | None = Field(
        None, description="A level that searches. Without it, a longer search than theirs advises."
    )


class BidRequest(WithCards):
    # Strict, or `true` would be a bid of 1.
    model_config = ConfigDict(strict=True, json_schema_extra={"examples": [_BIDDING]})

    hand: str = Field(description="The bidder's 17 cards.")
    bids: list[int] = Field(
        [], max_length=MAX_BIDS, description="The bids so far, in the order spoken. 0 is a pass."
    )
    auction: str = Field(
        POINTS, description="`points` (叫分), or `rob` (抢地主), in which a bid of 1 calls or robs."
    )
    level: Level = None

    def turn(self) -> tuple[Hand, Auction]:
        """Raises DoudizhuError, with the reason, unless this hand can be the next to bid."""
        hand = read_together([self.hand], self.notation, _dealt_hand)
        auction = auction_of(Rules(auction=self.auction), tuple(self.bids))
        if auction.is_over:
            raise IllegalMoveError(Message("auction_over"))
        return hand, auction


def _dealt_hand(ranks: list[str]) -> Hand:
    if len(hand := Hand.from_letters(*ranks)) != DEALT_CARDS:
        raise DoudizhuError(Message("bidding_hand_size", expected=DEALT_CARDS, count=len(hand)))
    return hand


class DoubleRequest(WithCards):
    model_config = ConfigDict(strict=True, json_schema_extra={"examples": [_DOUBLING]})

    seat: str = Field(description="Who chooses: `landlord`, `down` or `up`.")
    hand: str = Field(description="What that seat holds: 17 cards, or the landlord's 20.")
    public: str = Field(description="The three public cards.")
    bids: list[int] = Field(
        max_length=MAX_BIDS, description="The whole auction by robbing. 1 calls or robs."
    )
    level: Level = None

    def doubling(self) -> Doubling:
        """Raises DoudizhuError, with the reason, if no game fits."""
        return typed_doubling(self.seat, self.hand, self.public, tuple(self.bids), self.notation)


class MoveAnswer(BaseModel):
    move: str = Field(description="The cards in ascending order, or `pass`.", examples=["55"])


class BidAnswer(BaseModel):
    bid: int = Field(description="0 is a pass.", examples=[2])


class DoubleAnswer(BaseModel):
    double: bool


class MoveEstimate(MoveAnswer):
    win: float = Field(description="The chance that the mover's side wins.")
    win_margin: float = Field(description="Half the 95% interval over the sampled deals.")
    score: float = Field(description="The mover's expected points at stake 1, without springs.")
    score_margin: float
    too_close: bool = Field(description="Whether its gap to the first move is too small to call.")
    agent_choice: bool = Field(description="Whether the search itself rates this move highest.")


class LikelyHand(BaseModel):
    hand: str
    chance: float


class Holding(BaseModel):
    seat: str
    cards_left: int
    ranks: dict[str, list[float]] = Field(
        description="For each rank, the chances that the seat holds at least 1, 2, 3 and 4 of it."
    )
    hands: list[LikelyHand] = Field(description="Up to three, each with a chance of 30% or more.")


class UnderstoodPosition(BaseModel):
    hand: str
    public: str
    moves: list[str] = Field(description="Every turn so far, from the landlord's first.")
    bids: list[int]
    doubles: list[bool]


class Advice(BaseModel):
    seat: str
    to_beat: str | None = Field(description="Null on a lead.")
    position: UnderstoodPosition = Field(description="The request, as it was understood.")
    objective: str = Field(description="What orders the moves: `win` or `score`.")
    moves: list[MoveEstimate] = Field(description="Up to five, the best first.")
    holdings: list[Holding] = Field(description="What each of the other seats is likely to hold.")


class LevelList(BaseModel):
    levels: list[str] = Field(
        description="`level1` to `level8`, then the bundled agents. The server's own is `custom`."
        " A mimic is also offered at a few ratings, as `mimic:RATING`."
    )
    default: str


class Health(BaseModel):
    status: Literal["ok"]
    version: str
