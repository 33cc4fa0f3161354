"""Cards, moves, seats and bids as people and programs write them.

It knows spellings, and no rules. Where a text has several readings, the caller's rules choose.
"""
