"""From a name to an agent or a bidder."""
