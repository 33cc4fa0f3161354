"""A match game by game: its CSV file and its forfeits."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from doudizhu.arena.match import Played
from doudizhu.errors import printable
from doudizhu.support.files import atomic_write


def list_forfeits(played: Played, names: Sequence[str]) -> list[dict[str, object]]:
    """Print a line for each side that forfeited, and return every case for JSON."""
    for side, name in enumerate(names):
        if own := [forfeit for forfeit in played.forfeits if forfeit.side == side]:
            first = f"deal {own[0].deal}: {own[0].reason}"
            games = f"{len(own):,} of {played.outcomes.size:,} games"
            print(printable(f"{name} forfeited {games}; first in {first}"))
    return [
        {"deal": deal, "game": game, "agent": names[side], "reason": reason}
        for deal, game, side, reason in played.forfeits
    ]


def write_games_csv(played: Played, path: Path) -> None:
    """One row a game, in the order of the match's records."""
    outcomes, forfeited = played.outcomes.ravel(), np.full(played.outcomes.shape, "", object)
    for forfeit in played.forfeits:
        forfeited[forfeit.deal, forfeit.game] = ("agent", "opponent")[forfeit.side]
    roles = np.where(outcomes["as_landlord"], "landlord", "peasants")
    games = pd.DataFrame(
        {
            "deal": np.arange(len(outcomes)) // played.outcomes.shape[1],
            "agent_role": np.where(outcomes["points"] == 0, "all passed", roles),
            "agent_won": (outcomes["points"] > 0).astype(int),
            "agent_points": outcomes["points"],
            "bombs": outcomes["bombs"],
            "forfeited_by": forfeited.ravel(),
        }
    )
    with atomic_write(path) as file:
        games.to_csv(file, index=False, lineterminator="\n")
