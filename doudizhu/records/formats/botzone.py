"""Match logs of Botzone's FightTheLandlord (no auction) and FightTheLandlord2."""

import functools
import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from doudizhu.cards.counts import exactly, run, run_starts
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import ACE
from doudizhu.game.packed.engine import FULL_DECK, MAX_HAND, NUM_SEATS
from doudizhu.game.rules import PRESETS
from doudizhu.records.faults import ALL_PASSED, BadGameError, Cause, parse_moves
from doudizhu.records.formats.validation import validate
from doudizhu.records.unchecked import UncheckedGame

# Botzone numbers the cards by rank, from the threes up.
_LETTER_OF_ID = DOUDIZHU_ORDER.spell(FULL_DECK)


class _Output(BaseModel):
    display: dict[str, Any] = Field(default_factory=dict)


class _Cards(BaseModel):
    allocation: list[list[int]]
    publiccard: list[int]


class _Auction(BaseModel):
    landlord: int = 0
    bid: list[int] = Field(default_factory=list)


_IDS, _LIST = TypeAdapter(list[int]), TypeAdapter(list[Any])
_OBJECT, _OBJECTS = TypeAdapter(dict[str, Any]), TypeAdapter(list[dict[str, Any]])
_OUTPUT, _CARDS, _AUCTION = TypeAdapter(_Output), TypeAdapter(_Cards), TypeAdapter(_Auction)


def hand_of_ids(ids: object, name: str = "cards") -> Hand:
    return Hand.from_letters(_letters_of_ids(ids, name))


def _letters_of_ids(ids: object, name: str) -> str:
    cards = validate(_IDS, ids, name)
    if cards and not 0 <= min(cards) <= max(cards) < len(_LETTER_OF_ID):
        raise InvalidCardsError(Message("card_id_range", field=name, most=len(_LETTER_OF_ID) - 1))
    return "".join([_LETTER_OF_ID[card] for card in cards])


def pick_ids(cards: Hand, pool: Iterable[int]) -> list[int]:
    """The first ids in `pool` that make up `cards`."""
    wanted, ids = list(str(cards)), []
    for card in pool:
        if _LETTER_OF_ID[card] in wanted:
            wanted.remove(_LETTER_OF_ID[card])
            ids.append(card)
    return ids


def is_shuttle(cards: Hand) -> bool:
    """Consecutive fours, which Botzone alone has."""
    return bool(run_starts(exactly(cards.packed, 4) & run(0, ACE + 1), 2))


def read_match(match: dict[str, Any]) -> UncheckedGame:
    # The judge's entries also cover the moves that it made for a player.
    log = validate(_OBJECTS, match["log"], "log")
    outputs = [entry["output"] for entry in log if "output" in entry]
    displays = [validate(_OUTPUT, output, "output").display for output in outputs]
    if any(map(_reports_forfeit, displays)):
        raise BadGameError(Cause.FORFEITED, Message("player_forfeited"))
    latest = {key: value for display in displays for key, value in display.items()}
    cards = validate(_CARDS, latest if "allocation" in latest else _initial_data(match), "display")
    auction = validate(_AUCTION, latest, "display")

    hands = [hand_of_ids(ids) for ids in cards.allocation]
    public = hand_of_ids(cards.publiccard, "publiccard")
    hands = [hand - public if len(hand) == MAX_HAND else hand for hand in hands]
    deal = Deal(tuple(hands), public).rotated(auction.landlord % NUM_SEATS)

    events = [display["event"] for display in displays if "event" in display]
    actions = [validate(_OBJECT, event, "event").get("action") for event in events]
    moves, bids = parse_moves(actions, _move_of_ids), tuple(auction.bid)
    rules = replace(PRESETS["botzone"], springs=bool(bids))
    # After three passes, Botzone makes the first player the landlord, at stake 1.
    return UncheckedGame(deal, moves, rules, () if bids == ALL_PASSED else bids)


def _reports_forfeit(display: dict[str, Any]) -> bool:
    """FightTheLandlord has `errorInfo`. FightTheLandlord2 has `errored`, with an entry a player."""
    if display.get("errorInfo"):
        return True
    return bool(errored := display.get("errored")) and any(validate(_LIST, errored, "errored"))


def _initial_data(match: dict[str, Any]) -> dict[str, Any]:
    data = match.get("initdata")
    try:
        return validate(_OBJECT, json.loads(data) if isinstance(data, str) else data, "initdata")
    except (ValueError, RecursionError):
        raise DoudizhuError(Message("match_without_deal")) from None


def _move_of_ids(ids: object) -> Move:
    return _move_of_letters(_letters_of_ids(ids, "action"))


@functools.lru_cache(maxsize=1 << 12)
def _move_of_letters(letters: str) -> Move:
    cards = Hand.from_letters(letters)
    if is_shuttle(cards):
        raise BadGameError(Cause.UNSUPPORTED, Message("shuttle", cards=cards))
    return Move(cards)
