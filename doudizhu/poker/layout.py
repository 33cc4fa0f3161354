"""How many cards a Hold'em round deals, and where they lie in the deck."""

HOLE_CARDS = 2
FLOP_CARDS, BOARD_CARDS = 3, 5

BOARD_OFFSETS = (1, 2, 3, 5, 7)
"""The board's positions after the hole cards. A card is burnt before the flop, turn and river."""
