"""Players and a bidder that follow fixed rules. As yardsticks, they keep their released moves."""
