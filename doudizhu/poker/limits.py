"""Range checks, among them that of the number of players."""

from doudizhu.errors import DoudizhuError

MIN_PLAYERS, MAX_PLAYERS = 2, 9


def check_between(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise DoudizhuError(f"{name} must be between {least:,} and {most:,}, not {value:,}")


def check_players(players: int) -> None:
    check_between("the number of players", players, MIN_PLAYERS, MAX_PLAYERS)
