"""The deals of a `deal_file`: DouZero's pickle, or the different deals in records of any format."""

import functools
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.packed.engine import DEAL, NUM_SEATS
from doudizhu.interop.douzero.deal_file import is_deal_file, read_deal_file
from doudizhu.records.faults import Fault
from doudizhu.records.formats.text.syntax import parse_deal, split_line
from doudizhu.records.lines import read_lines
from doudizhu.records.reader import Skipped, read_records
from doudizhu.records.record import Record
from doudizhu.support.jit import Rows
from doudizhu.support.progress import console, track_games


def read_deals(files: list[Path], limit: int | None, *, for_auction: bool) -> Rows:
    """The first `limit` deals, or all, as an array of dtype DEAL.

    A recorded game keeps its landlord, or `for_auction` its order of bidding.
    """
    if len(files) == 1 and is_deal_file(files[0]):
        return read_deal_file(files[0])[:limit]
    skipped, deals = Skipped(), {}
    for deal in _recorded_deals(files, skipped, for_auction):
        hands = [hand.packed for hand in deal.hands]
        # An auction can give the same deal another landlord, which rotates the hands.
        rotations = (tuple(hands[first:] + hands[:first]) for first in range(NUM_SEATS))
        if (key := min(rotations)) not in deals:
            deals[key] = hands, deal.public.packed
        if len(deals) == limit:
            break
    if not deals:
        raise DoudizhuError(Message("no_usable_games", skipped=str(skipped)))
    console.print(f"Read {len(deals):,} different deal{'s' * (len(deals) > 1)}. {skipped}")
    return np.array(list(deals.values()), DEAL)


def _recorded_deals(files: list[Path], skipped: Skipped, for_auction: bool) -> Iterator[Deal]:
    @functools.lru_cache(1)
    def lines_of(file: str) -> dict[int, str]:
        return dict(line for line in read_lines(Path(file)) if not isinstance(line, Fault))

    plain_files = set(map(str, files))
    for game in track_games(read_records(*files), "Reading"):
        if isinstance(game, Record):
            yield game.episode().deal if for_auction else game.deal
        elif game.detail == Message("deal_without_moves") and game.file in plain_files:
            # No game, but a good deal, as in the paper's Table 8.
            line = split_line(game.line, lines_of(game.file)[game.line])
            assert line is not None
            yield parse_deal(line.deal)[0]
        else:
            skipped.causes[game.cause] += 1
            skipped.first = skipped.first or game
