"""From views to the arrays that networks read. Every array is uint8 and holds only 0 and 1."""

FEATURES_VERSION = 1
"""Weights carry this number. Raise it whenever the meaning of any cell changes."""
