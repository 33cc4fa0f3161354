"""Training the networks from game records."""
