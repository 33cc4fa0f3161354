"""Decks with which one seat wins at every cut."""
