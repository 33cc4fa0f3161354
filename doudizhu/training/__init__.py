"""Training the networks from game records and by self-play."""
