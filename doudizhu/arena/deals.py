"""The deals of a `deal_file`: DouZero's pickle, or the different deals in records of any format."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.packed.engine import DEAL, NUM_SEATS
from doudizhu.interop.douzero.deal_file import is_deal_file, read_deal_file
from doudizhu.records.faults import Cause, Fault, UnplayedDeal
from doudizhu.records.options import ReadOptions
from doudizhu.records.reader import Skipped, read_games
from doudizhu.records.record import Record
from doudizhu.support.jit import Rows
from doudizhu.support.progress import console, track_games


def read_deals(
    files: list[Path], options: ReadOptions, limit: int | None, *, for_auction: bool
) -> Rows:
    """The first `limit` deals, or all, as an array of dtype DEAL.

    A recorded game keeps its landlord, or `for_auction` its order of bidding.
    """
    if len(files) == 1 and is_deal_file(files[0]):
        return read_deal_file(files[0])[:limit]
    skipped, deals = Skipped(), {}
    for deal in track_games(_recorded_deals(files, options, skipped, for_auction), "Reading"):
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


def _recorded_deals(
    files: list[Path], options: ReadOptions, skipped: Skipped, for_auction: bool
) -> Iterator[Deal]:
    for file in files:
        for game in read_games([file], options):
            if not isinstance(game, Record | UnplayedDeal):
                skipped.add(game)
            elif not game.deal.public:
                skipped.add(Fault(str(file), 0, Cause.UNSUPPORTED, Message("deal_without_public")))
            else:
                yield game.episode().deal if for_auction and isinstance(game, Record) else game.deal
