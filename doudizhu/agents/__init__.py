"""Players: the `Agent` protocol, the bots, network agents and the bidder."""
