"""What each of `bidnet`'s choices is worth in the auction by robbing, card play being equal.

Its rivals are `always` and `never`, and then copies of itself that leave one kind of choice to
them. Prints a table of ADPs for docs/results.md, in a few minutes.
"""

import argparse

from doudizhu import RobBidder, Rules, duplicate_match, load_agent, load_bidder
from measuring import print_header, print_row

CHOICES = "call", "rob", "double"
YARDSTICKS = "always", "never"


class Mixed(RobBidder):
    """`yardstick` makes the `replaced` kinds of choice, and `bidder` the others."""

    def __init__(self, bidder, yardstick, replaced):
        self.by_choice = {choice: yardstick if choice in replaced else bidder for choice in CHOICES}

    def bid_batch(self, hands, auctions):
        calls, robs = (self.by_choice[kind].bid_batch(hands, auctions) for kind in ("call", "rob"))
        return [
            rob if any(auction.bids) else call
            for auction, call, rob in zip(auctions, calls, robs, strict=True)
        ]

    def double_batch(self, doublings):
        return self.by_choice["double"].double_batch(doublings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bidder", default="bidnet")
    parser.add_argument("--deals", type=int, default=3000)
    parser.add_argument("--only", choices=CHOICES, help="the one kind of choice to replace")
    parser.add_argument("--rival", choices=YARDSTICKS, help="the one yardstick to play against")
    options = parser.parse_args()
    yardsticks = [options.rival] if options.rival else YARDSTICKS
    player, bidder = load_agent("selfplay"), load_bidder(options.bidder)
    rules = Rules(auction="rob")

    def adp(yardstick, replaced):
        bidders = bidder, Mixed(bidder, load_bidder(yardstick), replaced)
        match = duplicate_match(player, player, deals=options.deals, rules=rules, bidders=bidders)
        return match.adp()

    print_header("The rival's fixed choices", *(f"`{name}`" for name in yardsticks))
    rows = [[options.only]] if options.only else [CHOICES, *([choice] for choice in CHOICES)]
    for replaced in rows:
        leads = [adp(yardstick, replaced) for yardstick in yardsticks]
        cells = (f"{lead.value:.3f} ±{lead.value - lead.low:.3f}" for lead in leads)
        print_row(", ".join(replaced).capitalize(), *cells)


if __name__ == "__main__":
    main()
