"""What every reader makes of a game, and a `Record` is made from."""

from collections.abc import Sequence
from typing import NamedTuple

from doudizhu.game.deal import Deal
from doudizhu.game.move import Move
from doudizhu.game.rules import STANDARD, Rules


class UncheckedGame(NamedTuple):
    """A game as a file has it, before it is replayed. The fields are those of `Record`."""

    deal: Deal
    moves: Sequence[Move]
    rules: Rules = STANDARD
    bids: tuple[int, ...] = ()
    agents: tuple[str, ...] = ()
    doubles: tuple[bool, ...] = ()
    ratings: tuple[float | None, ...] = ()
    id: str = ""
    time: str = ""
