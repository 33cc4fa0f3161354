"""Advice on a position, the review of a game, and the reasons that both give."""
