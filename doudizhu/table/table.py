"""One person's table: a run of deals against one level, or a duplicate challenge."""

import secrets
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from doudizhu.analysis.review import pick_game
from doudizhu.cards.shuffle import MAX_SEED
from doudizhu.errors import DoudizhuError, IllegalMoveError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import Seat
from doudizhu.game.state import State
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.reader import parse_records
from doudizhu.table.history import add_to_history
from doudizhu.table.levels import House
from doudizhu.table.sitting import Sitting

MAX_CHALLENGE = 30


class Setup(BaseModel):
    role: Literal["bid", "landlord", "down", "up"] = "bid"
    level: str | None = None
    open_hands: bool = False
    challenge: int = Field(0, ge=0, le=MAX_CHALLENGE)
    """The number of deals."""
    deal: str | None = None
    """From a link: the first deal, with `player` as your place in the auction."""
    player: int = Field(0, ge=0, lt=NUM_SEATS)
    record: str | None = None
    """From a review: a game to take over after `turn` turns."""
    turn: int = Field(0, ge=0)
    replaces: str | None = None
    """The table that this tab is leaving."""


class Table:
    def __init__(self, house: House, setup: Setup) -> None:
        if setup.challenge and (setup.open_hands or setup.deal or setup.record):
            raise DoudizhuError(Message("challenge_setup"))
        self._house, self._setup, self._others = house, setup, house.player(setup.level)
        self._rules = replace(house.rules, springs=not setup.challenge)
        self._totals = [0] * NUM_SEATS
        self._challenge: list[dict[str, Any]] = []
        self._save_failure: str | None = None
        self._sitting = self._first_sitting()
        self._taken_over = self._sitting if setup.record else None

    def bid(self, amount: int) -> None:
        self._yours().bid(amount)

    def play(self, cards: list[str]) -> None:
        self._play(self._yours(), cards)

    def undo(self) -> None:
        self._refuse_in_challenge()
        self._sitting.undo()

    def hint(self) -> dict[str, Any]:
        self._refuse_in_challenge()
        sitting, expert = self._yours(), self._house.expert
        if sitting.state is None:
            return {
                "bid": expert.bidder.bid(sitting.deal.hands[sitting.you], sitting.open_auction())
            }
        return {"cards": sitting.suited(expert.agent.act(sitting.state.view()))}

    def step(self) -> None:
        """Do the next thing that is not yours to do. The page asks for each, and sets the pace."""
        sitting, others = self._sitting, self._others
        if not self._has_step:
            raise IllegalMoveError(Message("your_turn"))
        if sitting.is_passed_out:
            self._sitting = self._new_sitting((sitting.you + 1) % NUM_SEATS)
        elif sitting.is_over:
            self._challenge[-1]["agent"] = self._rivals_points(sitting)
        elif sitting.state is None:
            auction = sitting.open_auction()
            sitting.bid(others.bidder.bid(sitting.deal.hands[auction.bidder], auction))
        else:
            self._play(sitting, sitting.suited(others.agent.act(sitting.state.view())))

    def deal_again(self) -> None:
        if not self._can_deal:
            raise IllegalMoveError(Message("no_next_deal"))
        self._sitting = self._new_sitting((self._sitting.you + 1) % NUM_SEATS)

    def snapshot(self) -> dict[str, Any]:
        sitting, setup = self._sitting, self._setup
        return sitting.snapshot(open_hands=setup.open_hands) | {
            "level": setup.level or self._house.default_level,
            "totals": list(self._totals),
            "has_step": self._has_step,
            "can_undo": not setup.challenge and sitting.last_choice() is not None,
            "can_deal": self._can_deal,
            "challenge": {"deals": setup.challenge, "games": self._challenge}
            if setup.challenge
            else None,
            "result": self._result() if sitting.is_over else None,
        }

    @property
    def _has_step(self) -> bool:
        if self._sitting.is_over:
            return bool(self._challenge) and self._challenge[-1]["agent"] is None
        return self._sitting.mover != self._sitting.you

    @property
    def _can_deal(self) -> bool:
        is_last = 0 < self._setup.challenge == len(self._challenge)
        return self._sitting.is_over and not self._has_step and not is_last

    def _yours(self) -> Sitting:
        if self._sitting.mover != self._sitting.you:
            raise IllegalMoveError(Message("not_your_turn"))
        return self._sitting

    def _refuse_in_challenge(self) -> None:
        if self._setup.challenge:
            raise DoudizhuError(Message("challenge_unaided"))

    def _first_sitting(self) -> Sitting:
        setup = self._setup
        if setup.record is None:
            if setup.deal is None:
                return self._new_sitting(0 if setup.challenge else secrets.randbelow(NUM_SEATS))
            return self._new_sitting(setup.player, Deal.parse(setup.deal))
        record = pick_game(parse_records(setup.record), 1)
        if setup.turn >= len(record.moves):
            raise DoudizhuError(Message("turn_past_end", count=len(record.moves)))
        sitting = Sitting(record.deal, setup.turn % NUM_SEATS, record.rules, has_auction=False)
        for move in record.moves[: setup.turn]:
            sitting.play(sitting.suited(move))
        return sitting

    def _new_sitting(self, player: int, deal: Deal | None = None) -> Sitting:
        """`player` goes round the table: your place in the auction, or your seat in a challenge."""
        role, is_challenge = self._setup.role, bool(self._setup.challenge)
        you = player if role == "bid" or is_challenge else Seat.parse(role)
        deal = deal or Deal.shuffled(secrets.randbelow(MAX_SEED))
        return Sitting(deal, you, self._rules, has_auction=role == "bid" and not is_challenge)

    def _play(self, sitting: Sitting, cards: list[str]) -> None:
        sitting.play(cards)
        if not sitting.is_over:
            return
        for place in range(NUM_SEATS):
            self._totals[place] += sitting.points(sitting.you + place)
        if self._setup.challenge:
            role = sitting.seat_of(sitting.you).role
            self._challenge.append(
                {"role": role, "you": sitting.points(sitting.you), "agent": None}
            )
        if sitting is self._taken_over:  # most of its moves were made by others
            return
        try:
            add_to_history(sitting.record(self._others.name))
            self._save_failure = None
        except OSError as error:
            self._save_failure = error.strerror or type(error).__name__

    def _rivals_points(self, sitting: Sitting) -> int:
        state, yours = State(sitting.deal, rules=self._rules), sitting.seat_of(sitting.you)
        while not state.is_over:
            player = self._house.expert if state.seat == yours else self._others
            state = state.play(player.agent.act(state.view()))
        return state.scores()[yours]

    def _result(self) -> dict[str, Any]:
        sitting = self._sitting
        role = "bid" if sitting.auction else sitting.seat_of(sitting.you).role
        return {
            "points": sitting.points(sitting.you),
            "record": format_json(sitting.record(self._setup.level or self._house.default_level)),
            "link": {"deal": str(sitting.deal), "role": role, "player": sitting.you},
            "save_failure": self._save_failure,
        }
