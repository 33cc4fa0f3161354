"""The core of every game: cards, decks, shuffles, rank orders and packed rank counts."""
