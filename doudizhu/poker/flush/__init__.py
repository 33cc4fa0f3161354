"""Three Card Flush."""
