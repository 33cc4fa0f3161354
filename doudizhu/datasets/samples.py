"""From packed games to the decisions in them, and from decisions to network samples."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from doudizhu.cards.counts import lowest, single
from doudizhu.cards.shuffle import draw, draw_below
from doudizhu.features.kicker import KickerInput, kicker_input, kicker_output
from doudizhu.game.packed import engine
from doudizhu.game.packed.actions import ACTIONS
from doudizhu.game.packed.combinations import MOVE, action_of
from doudizhu.game.packed.engine import NUM_SEATS, VIEW
from doudizhu.game.view import ViewBatch
from doudizhu.records.formats.store import (
    MOVES_BUFFER,
    is_automatic,
    pack,
    unpack_bids,
    unpack_moves,
)
from doudizhu.records.players import PlayerFilter
from doudizhu.records.record import Record
from doudizhu.support.jit import Ints, Row, Rows, kernel, widen
from doudizhu.support.sampling import Floats

HELD_OUT_ONE_IN = 10
ALL_SEATS = -1

Mask: TypeAlias = NDArray[np.bool_]


@dataclass(frozen=True)
class Games:
    """Packed games, and whose turns count in them."""

    rows: Rows
    seats: Mask | None = None
    """[games, seats]: those that pass the choice of players. None stands for all."""
    ratings: Floats | None = None
    """[games, seats], with NaN for an unknown one."""

    @classmethod
    def of(cls, records: Sequence[Record], players: PlayerFilter) -> Self:
        seats = np.array(list(map(players.seats_of, records))) if players else None
        ratings = [record.ratings or (None,) * NUM_SEATS for record in records]
        return cls(_read_only(pack(records)), seats, np.array(ratings, float))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, indices: Ints | slice) -> Self:
        seats = None if self.seats is None else self.seats[indices]
        ratings = None if self.ratings is None else self.ratings[indices]
        return type(self)(_read_only(self.rows[indices]), seats, ratings)

    def decisions(self, selection: "Selection") -> "Decisions":
        """Every selected turn in the order played, passes and forced moves included."""
        game_of, turn_of = np.empty((2, int(self.rows["turns"].sum())), np.int64)
        count = _list_turns(self.rows, selection, game_of, turn_of)
        game_of, turn_of = game_of[:count], turn_of[:count]
        counts = slice(None) if self.seats is None else self.seats[game_of, turn_of % NUM_SEATS]
        return self.replay_to(game_of[counts], turn_of[counts])

    def replay_to(self, game_of: Ints, turn_of: Ints) -> "Decisions":
        views, moves = np.empty(len(game_of), VIEW), np.empty(len(game_of), MOVE)
        _replay_all(self.rows, game_of, turn_of, views, moves)
        ratings = None if self.ratings is None else self.ratings[game_of, turn_of % NUM_SEATS]
        return Decisions(ViewBatch(views, ratings), moves, game_of)

    def deal_fingerprints(self) -> Ints:
        fingerprints = np.empty(len(self), np.int64)
        _write_fingerprints(self.rows, fingerprints)
        return fingerprints

    def split(self) -> tuple[Ints, Ints]:
        """Of the games with a seat that counts: those to learn from, and the held-out tenth."""
        is_held_out = np.empty(len(self), np.bool_)
        _mark_held_out(self.rows, is_held_out)
        counts = True if self.seats is None else self.seats.any(axis=1)
        return np.flatnonzero(counts & ~is_held_out), np.flatnonzero(counts & is_held_out)


class Selection(NamedTuple):
    """Which turns of a store count."""

    seat: int = ALL_SEATS
    winners_only: bool = False
    skip_held_out: bool = False
    with_automatic: bool = False
    """Whether those that a platform played for a person do."""


class Decisions(NamedTuple):
    """Turns, each as the player's view and the move that was made."""

    views: ViewBatch
    moves: Rows
    """Of dtype MOVE."""
    games: Ints
    """The index of each turn's game."""

    @property
    def actions(self) -> Ints:
        return np.ascontiguousarray(self.moves["action"])

    def take(self, places: Ints) -> "Decisions":
        return Decisions(self.views.take(places), self.moves[places], self.games[places])

    def kicker_samples(self) -> tuple[KickerInput, Ints, Ints]:
        """One sample a kicker: the inputs, the right outputs, and the decision each belongs to."""
        count = int(ACTIONS.kicker_count[self.actions].sum())
        decisions, chosen, outputs = np.empty((3, count), np.int64)
        _list_kickers(self.moves, decisions, chosen, outputs)
        inputs = kicker_input(self.views.take(decisions), self.actions[decisions], chosen)
        return inputs, outputs, decisions


def _read_only(rows: Rows) -> Rows:
    rows.flags.writeable = False  # like the mapped store, so that kernels compile only once
    return rows


@kernel
def _fingerprint(deal: Row) -> int:
    """Of the hands alone, so all games of a deal have the same, whoever is landlord."""
    return draw(deal.hands[0], 0) ^ draw(deal.hands[1], 0) ^ draw(deal.hands[2], 0)


@kernel
def _write_fingerprints(games: Rows, fingerprints: Ints) -> None:
    for game in range(len(games)):
        fingerprints[game] = _fingerprint(games[game].deal)


@kernel
def _is_held_out(deal: Row) -> bool:
    return draw_below(_fingerprint(deal), 0, HELD_OUT_ONE_IN) == 0


@kernel
def _mark_held_out(games: Rows, is_held_out: Mask) -> None:
    for game in range(len(games)):
        is_held_out[game] = _is_held_out(games[game].deal)


@kernel
def is_selected(game: Row, turn: int, selection: Selection) -> bool:
    seat, winner = turn % NUM_SEATS, (widen(game.turns) - 1) % NUM_SEATS
    return bool(
        turn < game.turns
        and (selection.with_automatic or not is_automatic(game, turn))
        and (selection.seat == ALL_SEATS or selection.seat == seat)
        and (not selection.winners_only or engine.same_side(seat, winner))
        and not (selection.skip_held_out and _is_held_out(game.deal))
    )


@kernel
def _list_turns(games: Rows, selection: Selection, game_of: Ints, turn_of: Ints) -> int:
    found = 0
    for game in range(len(games)):
        for turn in range(widen(games[game].turns)):
            if is_selected(games[game], turn, selection):
                game_of[found], turn_of[found] = game, turn
                found += 1
    return found


@kernel
def _replay_all(games: Rows, game_of: Ints, turn_of: Ints, views: Rows, moves: Rows) -> None:
    """The games are known to be legal, so no move is checked."""
    cards = np.zeros(MOVES_BUFFER, np.int64)
    for place, view in enumerate(views):
        game, turn = games[game_of[place]], turn_of[place]
        flags = widen(game.kicker_flags)
        unpack_moves(game, cards)
        engine.start_public(view, flags)
        unpack_bids(game, view)
        for earlier in range(turn):
            engine.play_public(view, cards[earlier], action_of(cards[earlier], flags))
        view.public = game.deal.public
        view.hand = engine.first_hand(game.deal, view.seat) - view.played[view.seat]
        moves[place].cards, moves[place].action = cards[turn], action_of(cards[turn], flags)


@kernel
def _list_kickers(moves: Rows, decisions: Ints, chosen: Ints, outputs: Ints) -> None:
    found = 0
    for decision, move in enumerate(moves):
        main = ACTIONS[move.action]
        kickers = rest = move.cards - main.main_group
        while rest:
            decisions[found], chosen[found] = decision, kickers - rest
            outputs[found] = kicker_output(lowest(rest), main.kicker_width)
            rest -= single(lowest(rest)) * main.kicker_width
            found += 1
