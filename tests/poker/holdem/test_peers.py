"""Betting and pots against real hands and against pokerkit."""

import random
import tomllib
from collections import Counter

import pokerkit
import pytest

from doudizhu.poker.holdem.action import Action, ActionType
from doudizhu.poker.holdem.betting import Street
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.round import Round
from doudizhu.poker.holdem.stakes import Stakes
from doudizhu.poker.notation import format_cards

PHH_ACTIONS = {"f": ActionType.FOLD, "cc": ActionType.CALL, "cbr": ActionType.RAISE}
BY_HAND = {"HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING"}
AUTOMATIONS = tuple(each for each in pokerkit.Automation if each.name not in BY_HAND)
# Every split is then even. pokerkit gives all odd chips to one winner, and we spread them.
CHIP = 2520


def replay(hand, all_cards):
    events = [event.split() for event in hand["actions"]]
    dealt = "".join(event[-1] for event in events if event[0] == "d")
    stacks = hand["starting_stacks"]
    cards = dealt + "".join(card for card in all_cards if card not in dealt)
    stakes = Stakes(*hand["blinds_or_straddles"][:2], big_blind_ante=hand["antes"][1])
    state = Round.start(Deal.parse(cards[: 4 * len(stacks) + 10], len(stacks)), stakes, stacks)
    for player, verb, *amount in events:
        if verb in PHH_ACTIONS:
            assert player == f"p{state.betting.seat + 1}"
            state = state.act(Action(PHH_ACTIONS[verb], *map(int, amount)))
    assert state.is_over
    return state.settle().stacks


def test_real_hands_replay_to_their_final_stacks(all_cards, corpus):
    hands = tomllib.loads((corpus / "phh" / "hands.phhs").read_text(encoding="utf-8"))
    assert len(hands) == 300
    for number, hand in hands.items():
        half_chip = 0.5 if 282 <= int(number) <= 289 else 0
        stacks = replay(hand, all_cards)
        assert stacks == pytest.approx(hand["finishing_stacks"], abs=half_chip, rel=0), number
        assert sum(stacks) == sum(hand["starting_stacks"])


def start_peer(state):
    stakes, stacks = state.betting.stakes, state.starting_stacks
    antes = (0, stakes.big_blind_ante) if stakes.big_blind_ante else stakes.ante
    forced = (not stakes.big_blind_ante, antes, (stakes.small_blind, stakes.big_blind))
    game, sizes = (
        (pokerkit.FixedLimitTexasHoldem, (stakes.big_blind, 2 * stakes.big_blind))
        if stakes.fixed_limit
        else (pokerkit.NoLimitTexasHoldem, (stakes.big_blind,))
    )
    peer = game.create_state(AUTOMATIONS, *forced, *sizes, stacks, len(stacks))
    for hole in state.deal.holes:
        peer.deal_hole(format_cards(hole))
    return peer


def deal_streets(peer, deal):
    while peer.can_burn_card():
        peer.burn_card("??")
        shown = len(peer.board_cards)
        peer.deal_board(format_cards(deal.board[shown : max(shown + 1, 3)]))


def peer_raises(peer):
    if not peer.can_complete_bet_or_raise_to():
        return range(0)
    least = peer.min_completion_betting_or_raising_to_amount
    return range(least, peer.max_completion_betting_or_raising_to_amount + 1)


def house_rules_differ(betting):
    """On the right to raise. test_round.py pins ours down.

    pokerkit does not count the big blind towards the fixed-limit cap but does count a short all-in,
    and it lets a player who checked raise a short all-in.
    """
    capped = betting.stakes.fixed_limit and betting.full_bets == 4
    all_in = any(player.bet and not player.stack for player in betting.players)
    return all_in or (capped and betting.street is Street.PREFLOP)


def random_start(rng, fixed_limit, seed):
    players = rng.choice([2, 2, 3, 4, 6, 9])
    ante, big_blind_ante = rng.choice([(0, 0), (CHIP, 0), (0, 3 * CHIP)])
    stakes = Stakes(2 * CHIP, 4 * CHIP, ante, big_blind_ante, fixed_limit)
    stacks = [CHIP * rng.randint(8, rng.choice([20, 60, 200])) for _ in range(players)]
    return Round.start(Deal.shuffled(players, seed), stakes, stacks)


@pytest.mark.parametrize("fixed_limit", [False, True])
def test_generated_hands_agree_with_pokerkit(fixed_limit):
    rng, seen = random.Random(0), Counter()
    for seed in range(250):
        state = random_start(rng, fixed_limit, seed)
        peer = start_peer(state)
        while not state.is_over:
            deal_streets(peer, state.deal)
            betting = state.betting
            assert (betting.seat, betting.to_call, betting.pot) == (
                peer.actor_index,
                peer.checking_or_calling_amount,
                peer.total_pot_amount,
            )
            amounts, theirs = betting.raise_range(), peer_raises(peer)
            if amounts != theirs:
                assert bool(amounts) != bool(theirs)
                assert house_rules_differ(betting)
            if amounts and theirs and rng.random() < 0.35:
                amount = rng.choice([amounts[0]] * 2 + [rng.choice(amounts[::CHIP]), amounts[-1]])
                state = state.act(Action(ActionType.RAISE, amount))
                peer.complete_bet_or_raise_to(amount)
            elif betting.to_call and rng.random() < 0.3:
                state = state.act(Action(ActionType.FOLD))
                peer.fold()
            else:
                state = state.act(Action(ActionType.CALL))
                peer.check_or_call()
        deal_streets(peer, state.deal)
        settlement = state.settle()
        assert (list(settlement.stacks), False) == (peer.stacks, peer.status), seed
        seen["side pots"] += len(settlement.pots) > 1
        seen["splits"] += any(len(pot.winners) > 1 for pot in settlement.pots)
        seen["two seats"] += len(settlement.stacks) == 2
    assert min(seen.values()) >= 10
