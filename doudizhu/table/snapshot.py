"""One person's view of a game, as the JSON that a page draws."""

from typing import Any

from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.game.episode import PLAYERS, Bid
from doudizhu.game.move import Move
from doudizhu.table.suits import Cards, SuitedGame, high_first, ranks_of


def players_from(you: int) -> list[int]:
    """You, and then the others in the order of play."""
    return [*PLAYERS[you:], *PLAYERS[:you]]


def game_snapshot(suited: SuitedGame, you: int, *, open_hands: bool) -> dict[str, Any]:
    """Other hands show only with `open_hands`, or at the end."""
    game, players = suited.game, players_from(you)
    view, is_open = game.view_of(you), open_hands or game.is_played_out
    moves = [event for event in view.legal_events if isinstance(event, Move)]
    return {
        "phase": "over" if game.is_played_out else "playing" if game.state else "bidding",
        "turn": None if game.turn is None else players.index(game.turn),
        "seats": [
            {
                "role": game.seat_of(player).role if game.state else None,
                "cards_left": view.cards_left[player],
                "hand": high_first(suited.held(player)) if is_open or player == you else None,
                **_last_event(suited, player),
            }
            for player in players
        ],
        "public": high_first(suited.public) if view.public else None,
        "stake": game.stake,
        "multiplier": game.multiplier,
        "spring": bool(game.state and game.state.is_spring and game.rules.springs),
        "counter": {letter: str(view.unseen).count(letter) for letter in DOUDIZHU_ORDER.letters},
        "bids": [event.amount for event in view.legal_events if isinstance(event, Bid)],
        "can_pass": any(move.is_pass for move in moves),
        "can_play": any(not move.is_pass for move in moves),
    }


def _last_event(suited: SuitedGame, player: int) -> dict[str, Any]:
    """A bid shows until the first lead, and a move until its player's next turn."""
    game, shown = suited.game, dict[str, Any](bid=None, played=None)
    if own := [index for index, actor in enumerate(game.actors()) if actor == player]:
        event = game.events[own[-1]]
        if isinstance(event, Bid) and isinstance(game.events[-1], Bid):
            shown["bid"] = event.amount
        elif isinstance(event, Move) and player != game.turn:
            shown["played"] = _main_group_first(suited.played[own[-1]])
    return shown


def _main_group_first(cards: Cards) -> list[str]:
    main_group = str(Move(ranks_of(cards)).main_group)
    return sorted(high_first(cards), key=lambda card: card[0] not in main_group)
