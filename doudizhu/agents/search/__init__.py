"""Search over sampled deals, with a self-play model's policy, critic and belief network."""
