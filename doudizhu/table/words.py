"""What is said before the card play, by the names under which a page words it."""

from doudizhu.game.episode import Bid, Double, Episode, Event
from doudizhu.game.rules import ROB


def word_for(event: Bid | Double, before: Episode) -> str:
    if isinstance(event, Double):
        return "double" if event.doubled else "noDouble"
    if before.rules.auction != ROB:
        return f"bid{event.amount}"
    return (("noRob", "rob") if before.stake else ("noCall", "call"))[event.amount]


def legal_words(game: Episode) -> dict[str, Event]:
    events = game.legal_events() if game.is_bidding or game.is_doubling else ()
    return {word_for(event, game): event for event in events if isinstance(event, Bid | Double)}
