"""Learning the moves of recorded games."""
