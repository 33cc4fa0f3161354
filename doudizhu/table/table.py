"""One person's table: a run of deals against one level, or a duplicate challenge."""

import random
from dataclasses import replace
from typing import Any, Literal

from pydantic import BaseModel, Field

from doudizhu.analysis.review import pick_game
from doudizhu.cards.shuffle import MAX_SEED
from doudizhu.errors import DoudizhuError, IllegalMoveError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.episode import Bid, Episode
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.seat import Seat
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.reader import parse_records
from doudizhu.records.record import Record
from doudizhu.table.game_log import your_record
from doudizhu.table.history import History
from doudizhu.table.levels import Levels
from doudizhu.table.snapshot import game_snapshot, players_from
from doudizhu.table.suits import SuitedGame, high_first, pick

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
    """`rng` deals the cards, so outside tests it must be one that no player can predict."""

    _suited: SuitedGame

    def __init__(self, levels: Levels, setup: Setup, rng: random.Random) -> None:
        if setup.challenge and (setup.open_hands or setup.deal or setup.record):
            raise DoudizhuError(Message("challenge_setup"))
        self._levels, self._setup, self._rng = levels, setup, rng
        self._level, self._others = setup.level or levels.default, levels.player(setup.level)
        self._totals = [0] * NUM_SEATS
        self._challenge: list[dict[str, Any]] = []
        self._save_failure: str | None = None
        if setup.record is not None:
            self._take_over(pick_game(parse_records(setup.record), 1), setup.turn)
        elif setup.deal is not None:
            self._deal(setup.player, Deal.parse(setup.deal))
        else:
            self._deal(0 if setup.challenge else rng.randrange(NUM_SEATS))

    def bid(self, amount: int) -> None:
        self._check_your_turn()
        self._advance(self._suited.after(Bid(amount)))

    def play(self, cards: list[str]) -> None:
        self._check_your_turn()
        self._advance(self._suited.after_playing(cards))

    def undo(self) -> None:
        self._refuse_in_challenge()
        if (count := self._events_before_last_choice()) is None:
            raise IllegalMoveError(Message("nothing_to_undo"))
        self._suited = self._suited.rewound(count)

    def hint(self) -> dict[str, Any]:
        self._refuse_in_challenge()
        self._check_your_turn()
        event = self._levels.expert.choose(self._game)
        if isinstance(event, Bid):
            return {"bid": event.amount}
        assert isinstance(event, Move)
        # Cards that lie side by side in the hand as the page shows it.
        return {"cards": pick(event.cards, high_first(self._suited.held(self._you)))}

    def step(self) -> None:
        """Do the next thing that is not yours to do. The page asks for each, and sets the pace."""
        if not self._has_step:
            raise IllegalMoveError(Message("your_turn"))
        if self._game.is_passed_out:
            self._deal(self._you + 1)
        elif self._game.is_played_out:
            self._challenge[-1]["agent"] = self._rivals_points()
        else:
            self._advance(self._suited.after(self._others.choose(self._game)))

    def deal_again(self) -> None:
        if not self._can_deal:
            raise IllegalMoveError(Message("no_next_deal"))
        self._deal(self._you + 1)

    def snapshot(self) -> dict[str, Any]:
        setup = self._setup
        challenge = {"deals": setup.challenge, "games": self._challenge}
        return game_snapshot(self._suited, self._you, open_hands=setup.open_hands) | {
            "level": self._level,
            "totals": list(self._totals),
            "has_step": self._has_step,
            "can_undo": not setup.challenge and self._events_before_last_choice() is not None,
            "can_deal": self._can_deal,
            "challenge": challenge if setup.challenge else None,
            "result": self._result() if self._game.is_played_out else None,
        }

    @property
    def _game(self) -> Episode:
        return self._suited.game

    @property
    def _has_step(self) -> bool:
        if self._game.is_played_out:
            return bool(self._challenge) and self._challenge[-1]["agent"] is None
        return self._game.turn != self._you

    @property
    def _can_deal(self) -> bool:
        is_last = 0 < self._setup.challenge == len(self._challenge)
        return self._game.is_played_out and not self._has_step and not is_last

    def _check_your_turn(self) -> None:
        if self._game.turn != self._you:
            raise IllegalMoveError(Message("not_your_turn"))

    def _refuse_in_challenge(self) -> None:
        if self._setup.challenge:
            raise DoudizhuError(Message("challenge_unaided"))

    def _deal(self, player: int, deal: Deal | None = None) -> None:
        """`player` goes round the table: your place in the auction, or your seat in a challenge."""
        role, is_challenge = self._setup.role, bool(self._setup.challenge)
        game = Episode(
            deal or Deal.shuffled(self._rng.randrange(MAX_SEED)),
            replace(self._levels.rules, springs=not is_challenge),
            has_auction=role == "bid" and not is_challenge,
        )
        you = player % NUM_SEATS if role == "bid" or is_challenge else Seat.parse(role)
        self._sit_down(game, you)

    def _take_over(self, record: Record, turn: int) -> None:
        if turn >= len(record.moves):
            raise DoudizhuError(Message("turn_past_end", count=len(record.moves)))
        game = Episode(record.deal, record.rules, has_auction=False, events=record.moves[:turn])
        self._sit_down(game, turn % NUM_SEATS, is_taken_over=True)

    def _sit_down(self, game: Episode, you: int, *, is_taken_over: bool = False) -> None:
        self._suited = SuitedGame.of(game, self._rng.randrange(MAX_SEED))
        self._you, self._is_taken_over = you, is_taken_over

    def _advance(self, suited: SuitedGame) -> None:
        self._suited, game = suited, suited.game
        if not game.is_played_out:
            return
        payoffs = game.payoffs()
        for place, player in enumerate(players_from(self._you)):
            self._totals[place] += payoffs[player]
        if self._setup.challenge:
            role = game.seat_of(self._you).role
            self._challenge.append({"role": role, "you": payoffs[self._you], "agent": None})
        if self._is_taken_over:  # most of its moves were made by others
            return
        try:
            History().add(your_record(game, self._you, [self._others.name] * 3, ()))
            self._save_failure = None
        except OSError as error:
            self._save_failure = error.strerror or type(error).__name__

    def _events_before_last_choice(self) -> int | None:
        """Where undo goes: to your latest move that had an alternative, while the game is on."""
        game = self._game
        if game.turn is None:
            return None
        moves = (
            count
            for count, actor in reversed(list(enumerate(game.actors())))
            if actor == self._you and isinstance(game.events[count], Move)
        )
        return next((count for count in moves if len(game.rewound(count).legal_events()) > 1), None)

    def _rivals_points(self) -> int:
        """What the expert makes of your cards against the same opponents."""
        game = self._game.rewound(0)
        while game.turn is not None:
            player = self._levels.expert if game.turn == self._you else self._others
            game = game.after(player.choose(game))
        return game.payoffs()[self._you]

    def _result(self) -> dict[str, Any]:
        game, you = self._game, self._you
        role = "bid" if game.has_auction else game.seat_of(you).role
        return {
            "points": game.payoffs()[you],
            "record": format_json(your_record(game, you, [self._level] * 3, ())),
            "link": {"deal": str(game.deal), "role": role, "player": you},
            "save_failure": self._save_failure,
        }
