"""Match logs of Botzone's FightTheLandlord (no auction) and FightTheLandlord2."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter

from doudizhu.cards.counts import exactly, run, run_starts
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message
from doudizhu.game.hand import Hand
from doudizhu.game.packed.actions import ACE
from doudizhu.game.packed.engine import DECK_SIZE, NUM_SEATS
from doudizhu.game.rules import POINTS, PRESETS
from doudizhu.notation.cards import NUMBERS, UNTOLD
from doudizhu.records.fields import Fields
from doudizhu.records.formats.schema import validate

_LETTER_OF_ID = list(NUMBERS["ids"].values())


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
    cards = validate(_IDS, ids, name)
    if cards and not 0 <= min(cards) <= max(cards) < DECK_SIZE:
        raise InvalidCardsError(Message("card_id_range", field=name, most=DECK_SIZE - 1))
    return Hand.from_letters("".join([_LETTER_OF_ID[card] for card in cards]))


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


def read_match(match: dict[str, Any]) -> Fields:
    # The judge's entries also cover the moves that it made for a player.
    log = validate(_OBJECTS, match["log"], "log")
    outputs = [entry["output"] for entry in log if "output" in entry]
    displays = [validate(_OUTPUT, output, "output").display for output in outputs]
    if any(map(_reports_forfeit, displays)):
        raise DoudizhuError(Message("player_forfeited"))
    latest = {key: value for display in displays for key, value in display.items()}
    cards = validate(_CARDS, latest if "allocation" in latest else _initial_data(match), "display")
    auction = validate(_AUCTION, latest, "display")

    hands = [hand_of_ids(ids) for ids in cards.allocation]
    events = [display["event"] for display in displays if "event" in display]
    moves = [hand_of_ids(validate(_OBJECT, x, "event").get("action"), "action") for x in events]
    for move in filter(is_shuttle, moves):
        raise DoudizhuError(Message("shuttle", cards=move))
    return Fields(
        list(map(str, hands)),
        list(map(str, moves)),
        str(hand_of_ids(cards.publiccard, "publiccard")),
        landlords=(auction.landlord % NUM_SEATS,),
        # After three passes, Botzone makes the first player the landlord, at stake 1.
        bids=auction.bid if any(auction.bid) else (),
        rules=replace(PRESETS["botzone"], springs=bool(auction.bid)),
        auction=POINTS,
        notation=UNTOLD,
    )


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
