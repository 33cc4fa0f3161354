"""A bot that bets by its equity against unknown hands."""

from doudizhu.poker.hands.equity import showdown_equities
from doudizhu.poker.holdem.action import Action, ActionType
from doudizhu.poker.holdem.betting import Betting, Street
from doudizhu.poker.holdem.round import Round, View

_SAMPLES = 2000
_MAX_EXTRA_HANDS = 4
# To raise, the equity must exceed an even share by this fraction of the rest of the pot.
_EDGE_TO_RAISE = 0.12
_BET_POT_FRACTION = 2 / 3


def estimated_equity(view: View) -> float:
    """The hand's share of the pot against random hands, one for each opponent still in.

    Players who bet hold better than random cards, so each bet on this street adds a random hand.
    """
    betting = view.betting
    bets = betting.full_bets - (betting.street is Street.PREFLOP)
    unknown = [()] * (len(betting.live_seats) - 1 + min(bets, _MAX_EXTRA_HANDS))
    return showdown_equities([view.hole, *unknown], view.board, _SAMPLES, seed=0).equities[0]


def choose_action(view: View) -> Action:
    """Raise with an edge, call at fair pot odds, and otherwise check or fold."""
    betting, equity = view.betting, estimated_equity(view)
    even_share = 1 / len(betting.live_seats)
    threshold = even_share + _EDGE_TO_RAISE * (1 - even_share)
    if (amounts := betting.raise_range()) and equity >= threshold:
        wanted = betting.current_bet + round(_BET_POT_FRACTION * (betting.pot + betting.to_call))
        return betting.raise_to(min(max(wanted, amounts[0]), amounts[-1]))
    if not betting.to_call:
        return Action(ActionType.CHECK)
    return Action(
        ActionType.CALL
        if equity * _pot_if_all_call(betting) >= betting.to_call
        else ActionType.FOLD
    )


def play_out(state: Round) -> Round:
    """The bot plays every seat to the end."""
    while not state.is_over:
        state = state.act(choose_action(state.view()))
    return state


def _pot_if_all_call(betting: Betting) -> int:
    """What the seat to act could win if nobody folds, which its equity assumes as well."""
    caller = betting.players[betting.seat]
    stake = caller.paid + caller.bet + betting.to_call
    return betting.dead_chips + sum(
        min(stake, player.paid + player.bet + (0 if player.folded else player.stack))
        for player in betting.players
    )
