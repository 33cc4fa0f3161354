from .hands.equity import Equity as Equity
from .hands.equity import hand_equities as hand_equities
from .hands.evaluator import card_codes as card_codes
from .hands.evaluator import evaluate as evaluate
from .hands.patterns import HandCategory as HandCategory
from .hands.ranking import HandRank as HandRank
