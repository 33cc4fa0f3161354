import random
import re

import pytest

from doudizhu import IllegalMoveError
from doudizhu.poker.holdem.action import Action
from doudizhu.poker.holdem.bot import choose_action
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.round import Round
from doudizhu.poker.holdem.stakes import Stakes

NO_LIMIT, FIXED_LIMIT = Stakes(), Stakes(fixed_limit=True)
ACES_KINGS_QUEENS = "AhAd KhKd QhQd 2c7s9c3s4d"


def start(stacks, stakes=NO_LIMIT, cards=None):
    deal = Deal.parse(cards, len(stacks)) if cards else Deal.shuffled(len(stacks), seed=0)
    return Round.start(deal, stakes, stacks)


def test_the_slides_deal(poker_json):
    result = poker_json("holdem", "--maude", "--actions", "call" + ",check" * 7)
    assert (result["hands"], result["board"]) == (["8sJs", "3sKs"], "3d5h5sTh9h")
    assert (result["showdown"], result["winners"], result["stacks"]) == (True, [2], [990, 1010])


def test_a_transcript_with_a_side_pot(cli):
    options = "--stacks", "50,200,300", "--ante", 1, "--cards", ACES_KINGS_QUEENS
    actions = "raise 30, all-in, call 39, call, bet 20, all-in, call"
    assert cli("poker", "holdem", *options, "--actions", actions).out.splitlines() == [
        "No-limit Hold'em, blinds 5/10, ante 1",
        "Player 1        Ah Ad      50 chips  small blind",
        "Player 2        Kh Kd     200 chips  big blind",
        "Player 3        Qh Qd     300 chips  button",
        "Preflop                 pot 18",
        "  Player 3 raises to 30",
        "  Player 1 raises to 49, all-in",
        "  Player 2 calls 39",
        "  Player 3 calls 19",
        "Flop    2c 7s 9c        pot 150",
        "  Player 2 bets 20",
        "  Player 3 raises to 250, all-in",
        "  Player 2 calls 130, all-in",
        "Turn    2c 7s 9c 3s     pot 450",
        "River   2c 7s 9c 3s 4d  pot 450",
        "Showdown",
        "  Player 1 shows Ah Ad: pair, aces (Ah Ad 9c 7s 4d)",
        "  Player 2 shows Kh Kd: pair, kings (Kh Kd 9c 7s 4d)",
        "  Player 3 shows Qh Qd: pair, queens (Qh Qd 9c 7s 4d)",
        "Player 3 takes back 100 uncalled",
        "Player 1 wins the main pot of 150",
        "Player 2 wins side pot 1 of 300",
        "Stacks: Player 1 150, Player 2 300, Player 3 100",
    ]


def test_odd_chips_go_to_the_first_winners_after_the_button():
    state = start([100] * 4, cards="2c3c 2d3d 2h3h 4c5c AsKsQsJsTs")
    assert state.after("all-in, call, fold, call").settle().stacks == (95, 102, 102, 101)


def test_a_short_big_blind_does_not_lower_the_call():
    state = start([100, 3, 100], cards=ACES_KINGS_QUEENS)
    assert state.betting.to_call == 10
    end = state.after("call, fold").settle()
    assert [(pot.chips, pot.winners) for pot in end.pots] == [(9, (1,)), (4, (2,))]
    assert end.stacks == (95, 9, 99)


def test_short_all_ins_that_add_up_to_a_full_raise_reopen_the_betting():
    state = start([50, 500, 500, 40]).after("raise 30, all-in, all-in, call")
    assert state.betting.raise_range() == range(70, 501)


def test_a_short_all_in_does_not_count_towards_the_cap():
    state = start([500, 500, 15], FIXED_LIMIT).after("all-in, raise, raise, raise")
    assert (state.betting.current_bet, state.betting.raise_range()) == (45, range(0))


@pytest.mark.parametrize(
    ("stakes", "stacks", "actions", "message"),
    [
        (NO_LIMIT, [99, 99], "check", "action 1, player 2 cannot check: it is 5 to call"),
        (NO_LIMIT, [99, 99], "call 10", "cannot call 10: it is 5 to call"),
        (NO_LIMIT, [99, 99], "call, fold", "action 2, player 1 cannot fold: there is nothing"),
        (NO_LIMIT, [99, 99], "raise 19", "cannot raise 19: the amount must be from 20 to 99"),
        (NO_LIMIT, [99, 99], "raise 100", "cannot raise 100: the amount must be from 20 to 99"),
        (NO_LIMIT, [99, 99], "raise 40, raise 60", "must be from 70 to 99"),
        (NO_LIMIT, [99, 99], "call, check, bet 0", "cannot bet 0"),
        (NO_LIMIT, [99, 99], "fold, check", "the round is over"),
        (NO_LIMIT, [50, 99], "all-in, raise", "the call takes all 40 chips"),
        (NO_LIMIT, [99, 50], "all-in, raise", "no opponent has the chips"),
        (NO_LIMIT, [35, 99, 99], "raise 30, all-in, call, raise", "does not reopen"),
        (NO_LIMIT, [99, 15, 99], "c, c, k, check, all-in, call, raise", "does not reopen"),
        (FIXED_LIMIT, [99, 99], "raise 30", "the amount must be 20"),
        (FIXED_LIMIT, [99, 99], "all-in", "cannot go all-in: the amount must be 20"),
        (FIXED_LIMIT, [99, 99], "c, k, k, k, bet 10", "the amount must be 20"),
        (
            FIXED_LIMIT,
            [99, 99],
            "r, r, r, r",
            "action 4, player 1 cannot raise: the betting is cap",
        ),
    ],
)
def test_an_illegal_bet_is_named(stakes, stacks, actions, message):
    with pytest.raises(IllegalMoveError, match=re.escape(message)):
        start(stacks, stakes).after(actions)


def test_with_any_stacks_chips_are_kept_and_nobody_wins_more_than_was_matched():
    rng = random.Random(0)
    for _ in range(1000):
        stakes = Stakes(
            rng.randint(0, 4), 4, rng.randint(0, 2), rng.choice([0, 3]), rng.random() < 0.5
        )
        stacks = [rng.randint(1, rng.choice([6, 40])) for _ in range(rng.randint(2, 9))]
        state = start(stacks, stakes)
        while not state.is_over:
            state = state.act(rng.choice(state.betting.legal_actions()))
        after = state.settle().stacks
        assert sum(after) == sum(stacks)
        for before, now, player in zip(stacks, after, state.betting.players, strict=True):
            most = stakes.big_blind_ante + sum(min(before, other) for other in stacks)
            assert 0 <= now <= (before if player.folded else most)


def test_a_seeded_round_repeats_and_replays_from_its_json(poker_json):
    options = "holdem", "--players", 6, "--seed", 7
    result = poker_json(*options)
    actions = ",".join(step["action"] for step in result["actions"])
    assert result == poker_json(*options) == poker_json(*options, "--actions", actions)
    assert result["hands"] != poker_json("holdem", "--players", 6)["hands"]


def test_a_view_hides_the_other_hands_and_the_cards_to_come():
    one, other = (
        start([99, 99], cards=cards).after("call, check").view()
        for cards in ("AhKh 2c2d 7s8s9s TcJc", "AhKh QdQs 7s8s9s 3h4h")
    )
    assert one == other


@pytest.mark.parametrize(
    ("hole", "actions", "expected"),
    [
        ("AsAc", "", "raise"),
        ("AsKs", "", "raise"),
        ("JsTs", "", "call"),
        ("7s2c", "", "fold"),
        ("AsAc", "fold, fold, all-in, fold, fold", "call"),
        ("JsTs", "fold, fold, all-in, fold, fold", "fold"),
    ],
)
def test_the_bot_before_the_flop(hole, actions, expected):
    others = "2h3h", "4h5h", "6h7h", "8h9h", "ThJh"
    seat = 1 if actions else 2
    cards = "".join([*others[:seat], hole, *others[seat:], "2d3d4d5d6d"])
    state = start([1000] * 6, cards=cards).after(actions)
    assert state.betting.seat == seat
    assert choose_action(state.view()).kind.value == expected


@pytest.mark.parametrize("habit", ["call", "raise"])
def test_the_bot_beats_a_player_with_one_habit(habit):
    profit = 0
    for index in range(150):
        for seat in (0, 1):
            state = Round.start(Deal.shuffled(2, 0, index), FIXED_LIMIT, [1000, 1000])
            while not state.is_over:
                habitual = Action.parse(habit if state.betting.raise_range() else "call")
                is_bot = state.betting.seat == seat
                state = state.act(choose_action(state.view()) if is_bot else habitual)
            profit += state.settle().stacks[seat] - 1000
    assert profit > 300 * FIXED_LIMIT.big_blind / 4
