"""Deals as logs have them: the landlord's hand may hold the public cards, named or not."""

from collections import Counter
from collections.abc import Sequence

from doudizhu.errors import InvalidCardsError, Message
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.packed.engine import DEALT_CARDS, FULL_DECK, MAX_HAND, NUM_SEATS, PUBLIC_CARDS

_SIZES = [DEALT_CARDS, DEALT_CARDS, MAX_HAND]


class DealWithoutPublic(Deal):
    """A deal whose public cards are unknown: `public` is empty, and the landlord's hand has 20.

    It can be played, but not bid for.
    """

    __slots__ = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "hands", tuple(self.hands))
        sizes = list(map(len, self.hands))
        if self.public.packed or sorted(sizes) != _SIZES:
            raise InvalidCardsError(Message("hand_sizes", sizes=", ".join(map(str, sizes))))
        if sum(hand.packed for hand in self.hands) != FULL_DECK:
            # With any three cards as the public ones, Deal says what is extra and what is missing.
            *peasants, landlord = sorted(self.hands, key=len)
            three = Hand.from_letters(str(landlord)[:PUBLIC_CARDS])
            Deal((landlord - three, *peasants), three)


def recorded_deal(hands: Sequence[Hand], public: Hand) -> Deal:
    """One of the hands may have 20 cards. `public` is empty if it is not given.

    Beside three hands of 17, the public cards can only be the rest of the deck.
    """
    if not public.packed:
        if list(map(len, hands)) != [DEALT_CARDS] * NUM_SEATS:
            return DealWithoutPublic(tuple(hands), public)
        dealt, deck = Counter("".join(map(str, hands))), Counter(str(Hand(FULL_DECK)))
        if extra := "".join((dealt - deck).elements()):
            raise InvalidCardsError(Message("more_than_a_deck", extra=extra))
        public = Hand(FULL_DECK - sum(hand.packed for hand in hands))
    if sum(hand.packed for hand in hands) + public.packed != FULL_DECK:
        hands = [hand - public if len(hand) == MAX_HAND else hand for hand in hands]
    return Deal(tuple(hands), public)


def check_landlord(deal: Deal) -> None:
    """Raises InvalidCardsError if the public cards are unknown, and not in the first hand."""
    if not deal.public.packed and len(deal.hands[0]) != MAX_HAND:
        raise InvalidCardsError(Message("landlord_without_public"))
