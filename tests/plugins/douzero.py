"""Seats, cards and deals as DouZero writes them."""

import pytest

from doudizhu import State
from tests import reference  # noqa: TID251


@pytest.fixture(scope="session")
def douzero_seats():
    return "landlord", "landlord_down", "landlord_up"


@pytest.fixture(scope="session")
def douzero_cards():
    numbers = dict(zip(reference.RANKS, [*range(3, 15), 17, 20, 30], strict=True))
    return lambda cards: [numbers[card] for card in str(cards)]


@pytest.fixture(scope="session")
def douzero_deal(douzero_seats, douzero_cards):
    def convert(deal):
        hands = dict(zip(douzero_seats, map(douzero_cards, State(deal).hands), strict=True))
        return hands | {"three_landlord_cards": douzero_cards(deal.public)}

    return convert
