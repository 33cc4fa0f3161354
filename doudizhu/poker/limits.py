"""The numbers of a poker round: how many play, how many cards are dealt, and checks on them."""

from doudizhu.errors import DoudizhuError

MIN_PLAYERS, MAX_PLAYERS = 2, 9

HOLE_CARDS = 2
FLOP_CARDS, BOARD_CARDS = 3, 5

BOARD_OFFSETS = (1, 2, 3, 5, 7)
"""The board's positions after the hole cards. A card is burnt before the flop, turn and river."""


def check_between(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        raise DoudizhuError(f"{name} must be between {least:,} and {most:,}, not {value:,}")


def check_players(players: int) -> None:
    check_between("the number of players", players, MIN_PLAYERS, MAX_PLAYERS)
