"""What the service takes and answers. Its OpenAPI description is made from these classes."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, JsonValue

from doudizhu.analysis.questions import typed_bidder
from doudizhu.game.auction import Auction, Doubling, auction_of, typed_doubling
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import MAX_BIDS
from doudizhu.game.rules import POINTS, Rules
from doudizhu.server.position import Position, Question, WithCards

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


class AdviceRequest(Question):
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
        auction = auction_of(Rules(auction=self.auction), tuple(self.bids))
        return typed_bidder(self.hand, auction, self.notation), auction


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


class Reason(BaseModel):
    code: str = Field(description="The kind of reason, for programs.", examples=["breaks_bomb"])
    text: str = Field(description="In English. Its wording may change.")
    text_en: str = Field(description="The same for players, with names for tens and jokers.")
    text_zh: str = Field(description="For players, in Chinese.")


class MoveEstimate(MoveAnswer):
    win: float = Field(description="The chance that the mover's side wins.")
    win_margin: float = Field(description="Half the 95% interval over the sampled deals.")
    score: float = Field(description="The mover's expected points at stake 1, without springs.")
    score_margin: float
    too_close: bool = Field(description="Whether its gap to the first move is too small to call.")
    agent_choice: bool = Field(description="Whether the search itself rates this move highest.")
    reasons: list[Reason] = Field(
        description="Checked facts that speak for the first move, or against another. May be empty."
    )
    leaves: str = Field(description="The hand after the move.")
    plays_left: int = Field(description="The fewest plays that empty that hand.")
    line: list[str] = Field(description="A likely line of play, starting with this move.")


class WeighedMove(MoveAnswer):
    grade: str = Field(description="`best`, `good`, `mistake` or `blunder`, as in a review.")
    loss: float = Field(description="The win chance that it gives up against the first move.")
    loss_margin: float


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
    played_by: str | None = Field(description="The seat that played it.")
    position: UnderstoodPosition = Field(description="The request, as it was understood.")
    objective: str = Field(description="What orders the moves: `win` or `score`.")
    moves: list[MoveEstimate] = Field(description="Up to five, the best first, and `move`.")
    weighed: WeighedMove | None = Field(description="The verdict on the request's `move`.")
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
