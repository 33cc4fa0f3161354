"""How a finished game's points come about, step by step, as a page shows it."""

from typing import Any

from doudizhu.game.episode import Episode
from doudizhu.game.move import Move
from doudizhu.game.packed.actions import Category
from doudizhu.game.seat import Seat

_BOMBS = Category.BOMB, Category.ROCKET


def settlement(game: Episode, places: list[int]) -> dict[str, Any]:
    """`places` are the players in the page's order. Each bomb, spring and double is a factor 2."""
    assert game.state
    doubles = game.state.doubles or (False,) * len(Seat)
    spring = "spring" if game.state.winner == Seat.LANDLORD else "antiSpring"
    return {
        "stake": game.stake,
        "bombs": [
            {"place": places.index(player), "move": str(event)}
            for player, event in zip(game.actors(), game.events, strict=True)
            if isinstance(event, Move) and event.category in _BOMBS
        ],
        "spring": spring if game.state.is_spring and game.rules.springs else None,
        "before_doubles": game.stake * game.multiplier,
        "doubled": [doubles[game.seat_of(player)] for player in places],
        "points": [game.payoffs()[player] for player in places],
    }
