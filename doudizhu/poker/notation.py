"""Reading groups of cards from one deck, and writing cards and ranks for people."""

from collections.abc import Iterable

from doudizhu.cards.card import Card, Deck, Rank
from doudizhu.cards.codes import NUM_CARDS
from doudizhu.errors import InvalidCardsError

Cards = tuple[Card, ...]


def read_cards(text: str, name: str, fewest: int, most: int) -> Cards:
    """The cards in `text`. Error messages refer to them as `name`."""
    try:
        cards = Card.parse_all(text)
    except InvalidCardsError as error:
        raise InvalidCardsError(f"in {name}, {error}") from None
    if not fewest <= len(cards) <= most:
        wanted = f"{fewest} to {most}" if fewest < most else str(most)
        raise InvalidCardsError(f"{name} has {pluralise(len(cards), 'card')}, not {wanted}")
    return cards


def read_deck(text: str) -> Deck:
    """All 52 cards from the top down, optionally in square brackets."""
    return Deck(read_cards(text, "the deck", NUM_CARDS, NUM_CARDS))


def check_one_deck(hands: Iterable[Cards], board: Cards = ()) -> None:
    groups = {
        **{f"hand {number}": hand for number, hand in enumerate(hands, 1)},
        "the board": board,
    }
    holders: dict[Card, str] = {}
    for name, cards in groups.items():
        for card in cards:
            if holders.setdefault(card, name) != name:
                raise InvalidCardsError(f"{card} appears twice: in {holders[card]} and in {name}")


def format_cards(cards: Iterable[Card], separator: str = "") -> str:
    return separator.join(map(str, cards))


def rank_name(rank: Rank, *, plural: bool = False) -> str:
    name = rank.name.lower()
    return name + ("es" if rank is Rank.SIX else "s") if plural else name


def pluralise(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
