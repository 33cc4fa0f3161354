"""The inputs of the self-play networks."""
