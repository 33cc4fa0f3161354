"""Players: their protocols, the bots, network agents, search, bidders and the solver."""
