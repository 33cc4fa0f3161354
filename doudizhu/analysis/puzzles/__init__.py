"""Endgame puzzles to play out, and a player's own mistakes to try again."""
