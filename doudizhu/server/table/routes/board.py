"""The routes of the analysis board. The page keeps the game, and sends it with each request."""

from dataclasses import replace
from typing import Any

from fastapi import APIRouter
from pydantic import BaseModel, ConfigDict, Field

from doudizhu.analysis.advice import advise, advise_bid, advise_double
from doudizhu.analysis.known_game import KnownGame
from doudizhu.analysis.partial_records import typed_game
from doudizhu.analysis.questions import typed_bidder, typed_move
from doudizhu.analysis.reasons import task_of
from doudizhu.errors import DoudizhuError, IllegalMoveError, Message
from doudizhu.game.auction import auction_of, logged_auction
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import MAX_BIDS, MAX_TURNS, NUM_SEATS
from doudizhu.game.rules import POINTS, Rules
from doudizhu.game.seat import Seat
from doudizhu.game.state import State
from doudizhu.notation.moves import read_move
from doudizhu.records.fields import Fields
from doudizhu.server.dispatcher import Dispatcher
from doudizhu.server.position import WithCards
from doudizhu.table.levels import Levels


class BoardGame(BaseModel):
    """What `KnownGame.to_json` gave the page."""

    model_config = ConfigDict(extra="forbid")

    hands: list[str] = Field(min_length=NUM_SEATS, max_length=NUM_SEATS)
    public: str
    moves: list[str] = Field(max_length=MAX_TURNS)
    rules: Rules
    bids: list[int] = Field(max_length=MAX_BIDS)
    doubles: list[bool] = Field(max_length=NUM_SEATS)

    def known(self) -> KnownGame:
        *hands, public = map(Hand.from_letters, [*self.hands, self.public])
        moves = [Move.from_letters("" if move == "pass" else move) for move in self.moves]
        return KnownGame.from_hands(hands, public, moves, self.rules, self.bids, self.doubles)


class Typed(WithCards):
    cards: str


class Start(WithCards):
    """The form before the board, as it was typed."""

    hand: str
    seat: str = "landlord"
    public: str = ""
    auction: str = POINTS
    bids: str = ""
    doubles: str = ""
    moves: str = ""

    def known(self, usual: Rules) -> KnownGame:
        rules = replace(usual, auction=self.auction)
        fields = Fields("", self.moves, self.public, bids=self.bids, doubles=self.doubles)
        seat = Seat.parse(self.seat)
        return typed_game(seat, self.hand, fields._replace(rules=rules), self.notation)


class Step(WithCards):
    game: BoardGame
    move: str | None = None


def board_routes(levels: Levels, dispatcher: Dispatcher) -> APIRouter:
    routes = APIRouter(prefix="/board")

    @routes.post("/cards")
    def cards(typed: Typed) -> dict[str, str]:
        return {"cards": str(Hand.parse(typed.cards, jokers=typed.jokers, numbers=typed.numbers))}

    @routes.post("/start")
    def start(typed: Start) -> dict[str, Any]:
        return _line(typed.known(levels.rules))

    @routes.post("/line")
    def line(step: Step) -> dict[str, Any]:
        """The game, with `move` at its end if there is one."""
        game = step.game.known()
        if step.move is None:
            return _line(game)
        return _line(
            read_move(step.move, step.notation, lambda x: game.after(Move.from_letters(x)))
        )

    @routes.post("/advice")
    async def advice(step: Step) -> dict[str, Any]:
        """For the seat to move at the game's end."""
        game = step.game.known()
        if game.end.is_over:
            raise IllegalMoveError(Message("game_over"))
        view = game.seen_by(game.end.seat).end.view()
        move = None if step.move is None else typed_move(view, step.move, step.notation)
        return await dispatcher.analyse(advise, view, levels.analyst, move)

    @routes.post("/bid")
    async def bid(typed: Start) -> dict[str, Any]:
        bids, rules = logged_auction(typed.bids, Rules(auction=typed.auction))
        auction = auction_of(rules, bids)
        hand = typed_bidder(typed.hand, auction, typed.notation)
        return await dispatcher.analyse(advise_bid, hand, auction, levels.analyst)

    @routes.post("/double")
    async def double(typed: Start) -> dict[str, Any]:
        game = typed.model_copy(update={"moves": "", "doubles": ""}).known(levels.rules)
        if (doubling := game.doubling(game.seats[0])) is None:
            raise DoudizhuError(Message("public_count", count=0))
        return await dispatcher.analyse(advise_double, doubling, levels.analyst)

    return routes


def _line(game: KnownGame) -> dict[str, Any]:
    """With the position before each turn and at the end, so that a step needs no request."""
    states = map(game.state, range(len(game.end.moves) + 1))
    return {"game": game.to_json(), "positions": [_position(game, state) for state in states]}


def _position(game: KnownGame, state: State) -> dict[str, Any]:
    """`playable` is all that the seat to move may hold, for all that is known."""
    view, hands = state.view(), game.hands_in(state)
    hidden = sum(state.hands[seat].packed for seat in Seat if seat not in game.seats)
    if state.seat != Seat.LANDLORD and Seat.LANDLORD not in game.seats:
        hidden -= view.public_held.packed
    return {
        "seat": state.seat.role,
        **task_of(view),
        "hands": hands,
        "cards_left": view.cards_left,
        "playable": hands[state.seat] or str(Hand(hidden)),
        "winner": game.winner if state.is_over else None,
    }
