"""What seeing the bids is worth in card play: an agent against itself with the bids hidden.

`bidnet` bids for both sides.
"""

import argparse

import numpy as np

from doudizhu import Agent, Rules, duplicate_match, load_agent, load_bidder
from doudizhu.game.auction import AUCTIONS
from measuring import print_header, print_row


class WithoutBids(Agent):
    """Its views are those of a game that had no auction."""

    def __init__(self, agent):
        self.agent, self.deals_per_batch = agent, agent.deals_per_batch

    def act_batch(self, views, rng):
        views = views.take(np.arange(len(views)))
        for field in ("bids", "bidders", "bid_count", "landlord", "doubles"):
            views.rows[field] = 0
        return self.agent.act_batch(views, rng)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="selfplay")
    parser.add_argument("--deals", type=int, default=60_000)
    options = parser.parse_args()
    agent, bidders = load_agent(options.agent), (load_bidder("bidnet"),) * 2

    print_header("Auction", "ADP")
    for auction in AUCTIONS:
        rules = Rules(auction=auction)
        lead = duplicate_match(
            agent, WithoutBids(agent), deals=options.deals, rules=rules, bidders=bidders
        ).adp()
        print_row(auction, f"{lead.value:+.3f} ±{lead.value - lead.low:.3f}")


if __name__ == "__main__":
    main()
