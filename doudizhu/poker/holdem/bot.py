"""A bot that bets by its equity against unknown hands."""

from doudizhu.poker.hands.equity import showdown_equities
from doudizhu.poker.holdem.action import Action, Verb
from doudizhu.poker.holdem.betting import Betting, Street
from doudizhu.poker.holdem.round import Round, View

_SAMPLES = 2000
_MOST_EXTRA_HANDS = 4
# The way from an even share of the pot to all of it that the equity must have come for a raise.
_EDGE_TO_RAISE = 0.12
_BET_IN_POTS = 2 / 3


def estimated_equity(view: View) -> float:
    """The hand's share of the pot against random hands, one for each opponent still in.

    Those who bet hold better than random cards, so each bet on this street adds a hand to beat.
    """
    betting = view.betting
    bets = betting.full_bets - (betting.street is Street.PREFLOP)
    unknown = [()] * (len(betting.live_seats) - 1 + min(bets, _MOST_EXTRA_HANDS))
    return showdown_equities([view.hole, *unknown], view.board, _SAMPLES, seed=0).equities[0]


def choose_action(view: View) -> Action:
    """Raise with an edge, call at fair pot odds, and otherwise check or fold."""
    betting, equity = view.betting, estimated_equity(view)
    even = 1 / len(betting.live_seats)
    if (amounts := betting.raise_range()) and equity >= even + _EDGE_TO_RAISE * (1 - even):
        wanted = betting.price + round(_BET_IN_POTS * (betting.pot + betting.to_call))
        return betting.raise_to(min(max(wanted, amounts[0]), amounts[-1]))
    if not betting.to_call:
        return Action(Verb.CHECK)
    return Action(Verb.CALL if equity * _pot_if_all_call(betting) >= betting.to_call else Verb.FOLD)


def play_out(state: Round) -> Round:
    """The bot plays every seat to the end."""
    while not state.is_over:
        state = state.act(choose_action(state.view()))
    return state


def _pot_if_all_call(betting: Betting) -> int:
    """What the seat to act could win. Its equity assumes that everyone stays, so this must too."""
    caller = betting.players[betting.seat]
    stake = caller.paid + caller.bet + betting.to_call
    return betting.dead_chips + sum(
        min(stake, player.paid + player.bet + (0 if player.folded else player.stack))
        for player in betting.players
    )
