"""The poker variants, on the same card core as Dou Dizhu. The names in `__all__` are public."""

from doudizhu.poker.hands.equity import Equity, hand_equities
from doudizhu.poker.hands.evaluator import card_codes, evaluate
from doudizhu.poker.hands.patterns import HandCategory
from doudizhu.poker.hands.ranking import HandRank

__all__ = ["Equity", "HandCategory", "HandRank", "card_codes", "evaluate", "hand_equities"]
