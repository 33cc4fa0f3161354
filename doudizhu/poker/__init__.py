"""The poker variants, on the same card core as Dou Dizhu. The names in `__all__` are public."""

from doudizhu.poker.equity import Equity, hand_equities
from doudizhu.poker.evaluator import card_codes, evaluate
from doudizhu.poker.patterns import HandCategory
from doudizhu.poker.ranking import HandRank

__all__ = ["Equity", "HandCategory", "HandRank", "card_codes", "evaluate", "hand_equities"]
