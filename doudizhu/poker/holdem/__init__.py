"""Texas Hold'em: betting, pots, rounds, a bot and a search. Seats count from 0, the button last."""
