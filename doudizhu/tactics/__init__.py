"""What follows from the rules without learning: splitting a hand, threats and the solver."""
