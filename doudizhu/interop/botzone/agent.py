"""A Botzone program as one of our agents. We are its judge."""

import os
import shlex
import shutil
import threading
from collections.abc import Sequence
from typing import Any

import numpy as np

from doudizhu.agents.protocol import Agent, Bidder, ForfeitError
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.auction import Auction
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DECK_SIZE, NUM_SEATS
from doudizhu.game.rules import PRESETS
from doudizhu.game.seat import Seat
from doudizhu.game.view import View, ViewBatch
from doudizhu.interop.botzone.process import Program
from doudizhu.records.formats.botzone import hand_of_ids, is_shuttle, pick_ids
from doudizhu.support.jit import Ints

_DEFAULT_SECONDS = "30"  # generous, since any answer may have to start Python and load a network


class BotzoneAgent(Agent, Bidder):
    """Each thread plays one game at a time, so it keeps one conversation for each player."""

    deals_per_batch = 1

    def __init__(self, command: str) -> None:
        self._command, self._seconds = _words(command), _time_limit()
        self._conversations: dict[tuple[int, int], _Conversation] = {}
        """By thread and player."""
        self._lock = threading.Lock()

    def bid_batch(self, hands: Sequence[Hand], auctions: Sequence[Auction]) -> list[int]:
        return [self._bid(hand, auction) for hand, auction in zip(hands, auctions, strict=True)]

    def act_batch(self, views: ViewBatch, rng: np.random.Generator) -> Ints:
        return np.array([self._choose(view).cards.packed for view in views], np.int64)

    def _choose(self, view: View) -> Move:
        if view.row["kicker_flags"] != PRESETS["botzone"].kicker_flags:
            raise DoudizhuError("a Botzone program plays only under the botzone rules")
        dealt = sum((move.cards for move in view.moves[view.seat :: NUM_SEATS]), view.hand)
        if view.seat == Seat.LANDLORD:
            dealt -= view.public
        conversation = self._resume(dealt, view) or self._begin(dealt)
        move = conversation.play(view)
        self._keep(conversation, view.player)
        return move

    def _bid(self, hand: Hand, auction: Auction) -> int:
        conversation = self._begin(hand)
        bid = conversation.bid(auction)
        self._keep(conversation, auction.bidder)
        return bid

    def _begin(self, dealt: Hand) -> "_Conversation":
        return _Conversation(Program(self._command, self._seconds), dealt)

    def _resume(self, dealt: Hand, view: View) -> "_Conversation | None":
        """From any thread, since a server asks for each move on whichever is free."""
        with self._lock:
            for (thread, player), conversation in self._conversations.items():
                if player == view.player and conversation.leads_to(dealt, view):
                    return self._conversations.pop((thread, player))
        return None

    def _keep(self, conversation: "_Conversation", player: int) -> None:
        """One that ended in a forfeit is not kept."""
        with self._lock:
            self._conversations[threading.get_ident(), player] = conversation


class _Conversation:
    """Our cards have no suits, so each seat is told ids that agree with all it has seen."""

    def __init__(self, program: Program, dealt: Hand) -> None:
        self._program, self._dealt = program, dealt
        self._held = pick_ids(dealt, range(DECK_SIZE))
        self._unseen = [card for card in range(DECK_SIZE) if card not in self._held]
        self._bids: tuple[int, ...] = ()
        self._public: list[int] = []
        self._turns: list[list[int]] = []

    def leads_to(self, dealt: Hand, view: View) -> bool:
        """Whether `view` is this conversation's next turn."""
        if dealt != self._dealt or self._bids != view.bids[: len(self._bids)]:
            return False
        told = [hand_of_ids(ids) for ids in self._turns]
        is_next = 0 <= len(view.moves) - len(told) < NUM_SEATS
        return is_next and told == [move.cards for move in view.moves[: len(told)]]

    def bid(self, auction: Auction) -> int:
        bid = self._program.ask({"own": list(self._held), "bid": list(auction.bids)})
        if type(bid) is not int or bid not in auction.legal_bids():
            raise ForfeitError(f"{excerpt(bid)} is not a legal bid")
        self._bids = (*auction.bids, bid)
        return bid

    def play(self, view: View) -> Move:
        setup = {} if self._turns else self._setup(view)
        for move in view.moves[len(self._turns) :]:
            if len(self._turns) % NUM_SEATS == view.seat:  # it is joining a game under way
                self._program.requests.append(setup | self._history())
                self._program.responses.append(pick_ids(move.cards, self._held))
                setup = {}
                self._note_own(self._program.responses[-1])
            else:
                self._note_other(move.cards)
        ids = self._program.ask(setup | self._history())
        try:
            move = self._move_of(ids)
            view.check(move)
        except DoudizhuError as error:
            raise ForfeitError(str(error)) from None
        self._note_own(ids)
        return move

    def _setup(self, view: View) -> dict[str, Any]:
        """For the first request to play. FightTheLandlord2 has an auction, and its own keys."""
        public, own = pick_ids(view.public, self._unseen), list(self._held)
        self._unseen = [card for card in self._unseen if card not in public]
        (self._held if view.seat == Seat.LANDLORD else self._public).extend(public)
        if not view.bids:
            return {"own": list(self._held), "publiccard": public}
        place = {"landlord": int(view.row["landlord"]), "pos": view.player}
        return {"own": own, "publiccard": public, "finalbid": max(view.bids), **place}

    def _history(self) -> dict[str, Any]:
        return {"history": [[], [], *self._turns][-2:]}

    def _move_of(self, ids: Any) -> Move:
        cards = hand_of_ids(ids, "response")
        if len(set(ids)) < len(ids) or not set(ids) <= set(self._held):
            raise DoudizhuError(f"it does not hold the cards {excerpt(ids)}")
        if is_shuttle(cards):
            raise DoudizhuError(f"{cards} is a shuttle, which this arena does not have")
        return Move(cards)

    def _note_own(self, ids: list[int]) -> None:
        self._held = [card for card in self._held if card not in ids]
        self._turns.append(ids)

    def _note_other(self, cards: Hand) -> None:
        is_landlord = len(self._turns) % NUM_SEATS == Seat.LANDLORD
        ids = pick_ids(cards, self._public + self._unseen if is_landlord else self._unseen)
        self._public = [card for card in self._public if card not in ids]
        self._unseen = [card for card in self._unseen if card not in ids]
        self._turns.append(ids)


def _words(command: str) -> list[str]:
    """Split as a shell would, though no shell is run."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise DoudizhuError(f"cannot read the command {excerpt(command)}: {error}") from None
    if not words or not shutil.which(words[0]):
        raise DoudizhuError(f"botzone: {excerpt(command, 120)} starts with no program that can run")
    return words


def _time_limit() -> float:
    text = os.environ.get("DOUDIZHU_BOT_SECONDS", _DEFAULT_SECONDS)
    try:
        if 0 < float(text) <= 3600:
            return float(text)
    except ValueError:
        pass
    raise DoudizhuError(
        f"DOUDIZHU_BOT_SECONDS must be above 0 and at most 3600, not {excerpt(text)}"
    )
