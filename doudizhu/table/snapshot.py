"""One person's view of a table, as the JSON that a page draws."""

from collections import Counter
from typing import Any

from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.game.episode import PLAYERS, Bid, Double, Episode, Event, PlayerView
from doudizhu.game.move import Move
from doudizhu.game.scoring import with_doubles
from doudizhu.game.seat import Seat
from doudizhu.records.formats.jsonl import format_json
from doudizhu.table.score_sheet import agent_in
from doudizhu.table.settlement import settlement
from doudizhu.table.suits import Cards, SuitedGame, high_first, pick, ranks_of
from doudizhu.table.table import Table, legal_words, word_for


def places_from(you: int) -> list[int]:
    """Yours, and then the other chairs or players in the order of play."""
    return [*PLAYERS[you:], *PLAYERS[:you]]


def snapshot(table: Table, chair: int) -> dict[str, Any]:
    """Lists start with the person's own place. `game` is None until they are dealt in."""
    setup, seating = table.setup, table.seating
    person = seating.people[chair]
    is_dealt_in = seating.has_started and person.status != "waiting"
    challenge = {"deals": setup.challenge, "games": [one.model_dump() for one in table.challenge]}
    return {
        "version": table.version,
        "level": table.level,
        "chairs": [_chair(table, other) for other in places_from(chair)],
        "invitation": f"{table.id}.{seating.invitation}" if setup.friends else None,
        "room": table.room_for(person.id) if setup.friends else None,
        "is_room_over": table.is_room_over,
        "is_room_kept": table.sheet.kept == table.sheet.played,
        "is_host": chair == seating.host,
        "has_started": seating.has_started,
        "has_step": table.has_step,
        "allows_aids": setup.allows_aids,
        "can_undo": table.events_before_last_choice(chair) is not None,
        "can_deal": table.has_next_deal and not person.wants_next_deal,
        "is_unfinished": table.is_unfinished(chair),
        "has_totals": bool(table.sheet.played or table.sheet.total(person.id)),
        "is_at_stake": table.counts_as_lost(chair),
        "challenge": challenge if setup.challenge else None,
        "game": _game(table, chair) if is_dealt_in else None,
        "result": _result(table, chair) if is_dealt_in and table.game.is_played_out else None,
    }


def reminder(table: Table, chair: int) -> dict[str, Any]:
    """Enough to tell an unfinished game from others."""
    game, you, setup = table.game, table.player_in(chair), table.setup
    is_dealt_in = table.seating.has_started and table.seating.people[chair].status != "waiting"
    return {
        "level": table.level,
        "friends": [one.name for other, one in table.seating.people.items() if other != chair],
        "challenge": {"played": len(table.challenge), "deals": setup.challenge},
        "room": {"played": table.sheet.played, "deals": setup.deals} if setup.friends else None,
        "role": game.seat_of(you).role if is_dealt_in and game.state else None,
        "cards_left": len(game.hand_of(you)) if is_dealt_in else None,
        "is_at_stake": table.counts_as_lost(chair),
    }


def hint(event: Event, suited: SuitedGame) -> dict[str, Any]:
    """A move's cards lie side by side in the hand as the page shows it."""
    if not isinstance(event, Move):
        return {"word": word_for(event, suited.game)}
    return {"cards": _main_group_first(pick(event.cards, high_first(suited.held_by_mover())))}


def _chair(table: Table, chair: int) -> dict[str, Any]:
    person = table.seating.people.get(chair)
    vacant = "open" if chair in table.seating.open_chairs else "agent"
    return {
        "name": person and person.name,
        "status": person.status if person else vacant,
        "wants_next_deal": bool(person and person.wants_next_deal),
        "total": table.sheet.total(person.id if person else agent_in(chair)),
    }


def _game(table: Table, chair: int) -> dict[str, Any]:
    """Other hands show only with open hands, or at the end."""
    suited, game, you = table.suited, table.game, table.player_in(chair)
    view, is_open = game.view_of(you), table.setup.open_hands or game.is_played_out
    events = () if table.awaits_agent else view.legal_events
    moves = [event for event in events if isinstance(event, Move)]
    return {
        "phase": _phase(game),
        "auction": game.rules.auction,
        "turn": None if game.turn is None else places_from(you).index(game.turn),
        "seats": [
            {
                "name": table.sheet.name_in(table.chair_of(player)),
                "role": game.seat_of(player).role if game.state else None,
                "cards_left": view.cards_left[player],
                "hand": high_first(suited.held(player)) if is_open or player == you else None,
                "has_doubled": bool(view.doubles and view.doubles[player]),
                **_last_event(suited, view, player),
            }
            for player in places_from(you)
        ],
        "public": high_first(suited.public) if view.public else None,
        "stake": game.stake,
        "multiplier": game.multiplier,
        "multipliers": _multipliers(game, view, you),
        "events": _events(game, view, you),
        "counter": {letter: str(view.unseen).count(letter) for letter in DOUDIZHU_ORDER.letters},
        "words": list(legal_words(game)) if events else [],
        "can_pass": any(move.is_pass for move in moves),
        "can_play": any(not move.is_pass for move in moves),
        "replies": _replies(moves),
    }


def _events(game: Episode, view: PlayerView, you: int) -> list[dict[str, Any]]:
    places = map(places_from(you).index, game.actors())
    return [
        {"place": place}
        | ({"move": str(event)} if isinstance(event, Move) else {"word": _word(game, event, index)})
        for index, (place, event) in enumerate(zip(places, view.events, strict=True))
    ]


def _word(game: Episode, event: Bid | Double, index: int) -> str:
    return "hasChosen" if event == Double(None) else word_for(event, game.rewound(index))


def _replies(moves: list[Move]) -> list[str]:
    """All that beats the table, in an order that gives no advice. A lead has none.

    Each main group comes once with its lowest kickers, from low to high, before any comes again.
    """
    if not any(move.is_pass for move in moves):
        return []
    seen, order = Counter[int](), {}
    for move in sorted(moves, key=lambda move: move.kickers.packed):
        order[move] = seen[move.action], move.action
        seen[move.action] += 1
    return [str(move) for move in sorted(moves, key=order.__getitem__) if not move.is_pass]


def _multipliers(game: Episode, view: PlayerView, you: int) -> list[int]:
    """With the doubles that show. A landlord settles with each peasant, and so may have two."""
    if not (game.state and view.doubles):
        return [game.multiplier]
    doubles = [bool(view.doubles[game.player_at(seat)]) for seat in Seat]
    _, down, up = with_doubles([game.multiplier] * len(Seat), doubles)
    return list(dict.fromkeys(([up, down], [down], [up])[game.seat_of(you)]))


def _phase(game: Episode) -> str:
    if game.is_doubling:
        return "doubling"
    return "over" if game.is_played_out else "playing" if game.state else "bidding"


def _last_event(suited: SuitedGame, view: PlayerView, player: int) -> dict[str, Any]:
    """A word shows until the first lead, and a move until its player's next turn."""
    game, shown = suited.game, dict[str, Any](said=None, played=None)
    own = [index for index, actor in enumerate(game.actors()) if actor == player]
    if not own or (player == game.turn and not game.state):
        return shown
    event = view.events[own[-1]]
    if isinstance(event, Move):
        shown["played"] = None if player == game.turn else _main_group_first(suited.played[own[-1]])
    elif not isinstance(view.events[-1], Move):
        shown["said"] = _word(game, event, own[-1])
    return shown


def _main_group_first(cards: Cards) -> list[str]:
    kickers = pick(Move(ranks_of(cards)).kickers, cards)
    return sorted(high_first(cards), key=kickers.__contains__)


def _result(table: Table, chair: int) -> dict[str, Any]:
    game, you, person = table.game, table.player_in(chair), table.seating.people[chair]
    role = "bid" if game.has_auction else game.seat_of(you).role
    return {
        "points": game.payoffs()[you],
        "settlement": settlement(game, places_from(you)),
        "aids": sorted(person.aids),
        "saved_as": person.saved_as,
        "save_failure": person.save_failure,
        "record": format_json(table.record_for(chair, table.level)),
        "link": {"deal": str(game.deal), "role": role, "player": you}
        | ({"auction": game.rules.auction} if game.has_auction else {}),
    }
