"""The inputs, outputs and metadata of an exported player. `docs/export.md` has the same tables."""

import hashlib
from typing import NamedTuple

from doudizhu.errors import DoudizhuError
from doudizhu.game.auction import MAX_BID
from doudizhu.game.packed.actions import ACTIONS, NUM_ACTIONS, NUM_RANKS
from doudizhu.game.packed.engine import MAX_TURNS, NUM_SEATS
from doudizhu.game.rules import EVERY_PRESET, PRESETS

FORMAT, VERSION = "doudizhu-player", "1"
MAX_FILE_BYTES = 512 << 20
NO_CHECKSUM = b"sha256:" + b"?" * 64

RULES = {**PRESETS, "common": EVERY_PRESET}
"""The input `rules` counts them from 1."""
MOST_BIDS = NUM_SEATS + 1
CHOSEN_KICKERS = int(ACTIONS.kicker_count.max()) - 1
"""A move with five kickers has twenty cards, so its last kicker is the hand's last card."""


class Port(NamedTuple):
    """An input or an output. All are float32."""

    shape: tuple[int, ...]
    meaning: str


INPUTS = {
    "hand": Port((NUM_RANKS,), "The cards that the player holds now"),
    "public": Port((NUM_RANKS,), "The landlord's three public cards, or zeros if they are unknown"),
    "moves": Port(
        (MAX_TURNS, NUM_RANKS), "Every turn from the landlord's first, and then rows of zeros"
    ),
    "turns": Port((1,), "How many turns there have been, passes included"),
    "cards": Port((NUM_RANKS,), "Cards that a person wants to play, or zeros for a pass"),
    "temperature": Port(
        (1,), "0 plays the likeliest move, 1 draws by the chances, and more plays more loosely"
    ),
    "random": Port(
        (NUM_ACTIONS + CHOSEN_KICKERS * NUM_RANKS,),
        "Fresh uniform numbers from 0 to 1. At temperature 0 they do not matter",
    ),
    "rules": Port(
        (1,),
        "0 for the file's own; or "
        + ", ".join(f"{number} {name}" for number, name in enumerate(RULES, 1)),
    ),
    "auction": Port((1,), "0 by points, 1 by robbing"),
    "bids": Port((MOST_BIDS,), "The bids so far, and then zeros. 0 passes, and 1 calls or robs"),
    "bid_count": Port((1,), "How many bids there have been, passes included"),
}
OUTPUTS = {
    "move": Port((NUM_RANKS,), "A whole legal move, kickers included. All zero for a pass"),
    "chances": Port((NUM_ACTIONS,), "The chance of each action at temperature 1"),
    "legal": Port((NUM_ACTIONS,), "1 for each action that the hand may play now"),
    "allowed": Port((1,), "1 if the hand holds the input cards and may play them now, else 0"),
    "bid": Port((1,), "The bid for a hand of 17 cards"),
    "legal_bids": Port((MAX_BID + 1,), "1 for each legal bid. All zero once the auction is over"),
    "doubles": Port(
        (NUM_SEATS,), "After the auction: 1 if this hand would double as landlord, down, up"
    ),
}


def check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise DoudizhuError(f"{name} is too large: the limit is {MAX_FILE_BYTES >> 20} MiB")


def checksum_of(content: bytes, stated: bytes = NO_CHECKSUM) -> bytes:
    """SHA-256 of a file, with question marks in the place of the checksum that it states."""
    return b"sha256:" + hashlib.sha256(content.replace(stated, NO_CHECKSUM)).hexdigest().encode()
