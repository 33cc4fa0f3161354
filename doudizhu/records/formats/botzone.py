"""Match logs of Botzone's FightTheLandlord (no auction) and FightTheLandlord2."""

import json
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from doudizhu.cards.counts import exactly, run, run_starts
from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import DoudizhuError, InvalidCardsError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import ACE
from doudizhu.game.packed.engine import FULL_DECK, MAX_HAND, NUM_SEATS
from doudizhu.game.rules import PRESETS
from doudizhu.records.faults import ALL_PASSED, BadGameError, Cause, UncheckedGame, parse_moves
from doudizhu.records.json_fields import expect, expect_list

# Botzone numbers the cards by rank, from the threes up.
_LETTER_OF_ID = DOUDIZHU_ORDER.spell(FULL_DECK)


def hand_of_ids(ids: object, name: str = "cards") -> Hand:
    cards = expect_list(ids, int, name)
    if not all(0 <= card < len(_LETTER_OF_ID) for card in cards):
        raise InvalidCardsError(Message("card_id_range", field=name, most=len(_LETTER_OF_ID) - 1))
    return Hand.from_letters("".join(_LETTER_OF_ID[card] for card in cards))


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
    displays = [
        expect(expect(entry["output"], dict, "output").get("display", {}), dict, "display")
        for entry in expect_list(match["log"], dict, "log")
        if "output" in entry  # the judge's entries; they also cover moves that it made itself
    ]
    for display in displays:
        if display.get("errorInfo") or any(expect(display.get("errored") or [], list, "errored")):
            raise BadGameError(Cause.FORFEITED, Message("player_forfeited"))
    shown = {key: value for display in displays for key, value in display.items()}
    setup = shown if "allocation" in shown else _initial_data(match)

    hands = [hand_of_ids(ids) for ids in expect(setup.get("allocation"), list, "allocation")]
    public = hand_of_ids(setup.get("publiccard"), "publiccard")
    hands = [hand - public if len(hand) == MAX_HAND else hand for hand in hands]
    landlord = expect(shown.get("landlord", 0), int, "landlord") % NUM_SEATS
    deal = Deal(tuple(hands), public).rotated(landlord)

    events = [expect(display["event"], dict, "event") for display in displays if "event" in display]
    moves = parse_moves((event.get("action") for event in events), _move_of_ids)
    bids = tuple(expect_list(shown.get("bid", []), int, "bid"))
    rules = replace(PRESETS["botzone"], springs=bool(bids))
    # After three passes, Botzone makes the first player the landlord, at stake 1.
    return UncheckedGame(deal, moves, rules, () if bids == ALL_PASSED else bids)


def _initial_data(match: dict[str, Any]) -> dict[str, Any]:
    data = match.get("initdata")
    try:
        return expect(json.loads(data) if isinstance(data, str) else data, dict, "initdata")
    except (ValueError, RecursionError):
        raise DoudizhuError(Message("match_without_deal")) from None


def _move_of_ids(ids: object) -> Move:
    cards = hand_of_ids(ids, "action")
    if is_shuttle(cards):
        raise BadGameError(Cause.UNSUPPORTED, Message("shuttle", cards=cards))
    return Move(cards)
