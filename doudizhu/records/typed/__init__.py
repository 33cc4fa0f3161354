"""A game's fields as people and platforms write them."""
