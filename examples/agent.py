"""Try: doudizhu evaluate agent=python:examples/agent.py:LowestFirst opponent=random"""

from doudizhu import Agent


class LowestFirst(Agent):
    def act(self, view):
        """The move with the lowest card, and of those the longest. It passes only if it must."""
        moves = [move for move in view.legal_moves() if not move.is_pass] or view.legal_moves()
        return min(moves, key=lambda move: ("3456789TJQKA2SB".find(str(move)[0]), -len(move.cards)))
