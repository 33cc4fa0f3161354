"""Our agents as a Botzone bot, for FightTheLandlord and FightTheLandlord2."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from pydantic import BaseModel, Field, TypeAdapter

from doudizhu.agents.protocol import Agent, Bidder
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.auction import MAX_BID, Auction, landlord_after
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_HAND, NUM_SEATS
from doudizhu.game.position import ForeignPlay
from doudizhu.game.rules import PRESETS
from doudizhu.game.view import View
from doudizhu.records.formats.botzone import hand_of_ids, is_shuttle, pick_ids
from doudizhu.records.formats.schema import validate

KEEP_RUNNING = ">>>BOTZONE_REQUEST_KEEP_RUNNING<<<"
MAX_LINE_BYTES = 1 << 20
ONLY_BOMBS_BEAT = Move.parse("3456789TJQKA").action
"""The action as which to answer a play that our rules lack."""


class _Conversation(BaseModel):
    requests: list[dict[str, Any]]
    responses: list[Any] = Field(default_factory=list)


class _Seating(BaseModel):
    """In FightTheLandlord2's first request to play."""

    pos: int
    landlord: int
    publiccard: list[int]


class _AuctionResult(BaseModel):
    """In FightTheLandlord2's first request to play."""

    landlord: int
    finalbid: int


_CONVERSATION = TypeAdapter(_Conversation)
_SEATING, _AUCTION_RESULT = TypeAdapter(_Seating), TypeAdapter(_AuctionResult)
_INTEGERS, _HISTORY = TypeAdapter(list[int]), TypeAdapter(list[list[Any]])


class BotzoneBot:
    def __init__(self, agent: Agent, bidder: Bidder) -> None:
        self._agent, self._bidder, self._rng = agent, bidder, np.random.default_rng(0)
        self._requests: list[dict[str, Any]] = []
        self._responses: list[Any] = []

    def answers(self, lines: Iterable[bytes]) -> Iterator[str]:
        """A line of JSON for each line of input: a whole conversation, or its next request."""
        for number, line in enumerate(lines, 1):
            if line.strip():
                try:
                    self._receive(line)
                    self._responses.append(self._respond())
                except DoudizhuError as error:
                    raise DoudizhuError(f"input line {number}: {error}") from None
                yield json.dumps({"response": self._responses[-1]})

    def _receive(self, line: bytes) -> None:
        if len(line) > MAX_LINE_BYTES:
            raise DoudizhuError(f"it is longer than {MAX_LINE_BYTES:,} bytes")
        try:
            message = dict(json.loads(line))
        except (ValueError, TypeError, RecursionError):
            text = line.decode(errors="replace").strip()
            raise DoudizhuError(f"{excerpt(text)} is not a JSON object") from None
        if "requests" in message:
            conversation = validate(_CONVERSATION, message, "requests")
            self._requests, self._responses = conversation.requests, conversation.responses
            if len(self._requests) != len(self._responses) + 1:
                raise DoudizhuError("there must be one more request than responses")
        else:
            self._requests.append(message)

    def _respond(self) -> int | list[int]:
        if "history" not in (request := self._requests[-1]):
            auction = Auction(tuple(validate(_INTEGERS, request.get("bid"), "bid")))
            hand = hand_of_ids(request.get("own"), "own")
            if auction.is_over or len(hand) != DEALT_CARDS:
                raise DoudizhuError("a bid request needs an open auction and 17 cards")
            return self._bidder.bid(hand, auction)
        first = next(index for index, asked in enumerate(self._requests) if "history" in asked)
        try:
            bids = self._bids(first)
            landlord_after(PRESETS["botzone"], bids)
        except DoudizhuError:  # the cards can be played without them
            bids = ()
        return self._play(self._requests[first:], self._responses[first:], bids)

    def _bids(self, first_play: int) -> tuple[int, ...]:
        """A losing bid that the judge has not told us counts as a pass."""
        setup, known_bids = self._requests[first_play], []
        if "finalbid" not in setup:
            return ()
        if first_play:
            known_bids = [
                *validate(_INTEGERS, self._requests[0].get("bid"), "bid"),
                self._responses[0],
            ]
        result = validate(_AUCTION_RESULT, setup, "request")
        landlord, stake = result.landlord, result.finalbid
        if landlord == 0 and known_bids[:1] == [0]:  # all passed, so Botzone chose the first player
            return ()
        earlier = [*known_bids, 0, 0][: landlord % NUM_SEATS]
        return (*earlier, stake) if stake == MAX_BID else (*earlier, stake, 0, 0)[:NUM_SEATS]

    def _play(
        self, requests: list[dict[str, Any]], responses: list[Any], bids: tuple[int, ...]
    ) -> list[int]:
        seat, held = _seat_and_cards(requests[0])
        turns: list[Any] = []
        own_moves: list[Any] = [*responses, []]
        for request, response in zip(requests, own_moves, strict=True):
            turns += [*_history(request), validate(_INTEGERS, response, "responses")]
            held -= set(response)
        # The first history is padded to two turns, and the last response is not yet chosen.
        plays = list(map(_play_of, turns[NUM_SEATS - 1 - seat : -1]))
        public = hand_of_ids(requests[0].get("publiccard"), "publiccard")
        view = View.after(plays, hand_of_ids(list(held)), public, PRESETS["botzone"], bids)
        return pick_ids(self._agent.act(view, self._rng).cards, sorted(held))


def _seat_and_cards(request: dict[str, Any]) -> tuple[int, set[int]]:
    own = set(validate(_INTEGERS, request.get("own"), "own"))
    if "pos" not in request:  # FightTheLandlord does not say the seat
        return 0 if len(own) == MAX_HAND else 2 if _history(request)[0] else 1, own
    seating = validate(_SEATING, request, "request")
    if seating.pos == seating.landlord:
        own.update(seating.publiccard)
    return (seating.pos - seating.landlord) % NUM_SEATS, own


def _history(request: dict[str, Any]) -> list[list[Any]]:
    history = validate(_HISTORY, request.get("history"), "history")
    if len(history) != NUM_SEATS - 1:
        raise DoudizhuError("'history' must hold two moves")
    return history


def _play_of(ids: object) -> ForeignPlay:
    cards: Hand = hand_of_ids(ids, "history")
    return ForeignPlay(cards, ONLY_BOMBS_BEAT if is_shuttle(cards) else Move(cards).action)
