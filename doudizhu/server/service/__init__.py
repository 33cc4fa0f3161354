"""Moves, bids and advice over HTTP, for other people's games. It keeps nothing between requests."""
