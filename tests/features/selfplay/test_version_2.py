"""The inputs that version 2 adds, on positions that were worked out from the rules."""

import hashlib
import json
from dataclasses import replace

import numpy as np
import pytest

from doudizhu import Deal, Hand, Move, State, View, ViewBatch
from doudizhu.features.bids import dealt_hand_input
from doudizhu.features.policy import policy_input
from doudizhu.features.selfplay.history import HISTORY
from doudizhu.features.selfplay.open_hands import (
    ANSWERS,
    OPEN_PLANS,
    open_hands_after,
    open_hands_input,
)
from doudizhu.features.selfplay.options import OPTION, POSITION
from doudizhu.features.selfplay.plans import PLAN, SLOTS, plans_input, situation_input
from doudizhu.features.selfplay.threats import BEATING_CELL, BOMBS, PAIRS, SOLOS, true_threats
from doudizhu.game.packed.actions import Category
from doudizhu.game.packed.batch import GameBatch, LegalMoves
from doudizhu.game.rules import ROB, STANDARD
from doudizhu.support import parallel
from tests import reference  # noqa: TID251

RANKS = reference.RANKS


def bits(packed):
    return np.unpackbits(packed, axis=-1, bitorder="little")


def fields(layout, cells):
    return {name: cells[layout.start(name) :][:size] for name, size, _ in layout.fields}


def ranks(cells):
    return ["".join(RANKS[rank] for rank in np.flatnonzero(row)) for row in cells.reshape(-1, 15)]


def histories(view):
    """Of self, down and up."""
    cells = bits(situation_input(ViewBatch.of(view)).histories[0])[: 3 * HISTORY.size]
    return [fields(HISTORY, one) for one in np.split(cells, 3)]


def test_the_history_tells_what_each_seat_led_skipped_and_let_go():
    moves = ["4", "9", "pass", "pass", "6663", "pass", "pass", "TT", "pass", "pass", "5", "pass"]
    landlord, down, up = histories(View.of("landlord", "33577889JJQQKKAA2SB", moves))
    assert (ranks(landlord["led"]), ranks(down["led"])) == (["4", ""], ["5", "T"])
    assert (ranks(down["skipped"]), ranks(down["kickers"])) == (["5678", ""], ["3"])
    assert ranks(landlord["let_go"]) == ["9TJQKA2SB", "TJQKA2SB"]
    declined = {Category.SOLO, Category.TRIO_WITH_SOLO, Category.PAIR}
    assert set(np.flatnonzero(landlord["declined"])) == declined
    assert (ranks(up["left_to_partner"]), up["let_go"].any()) == (["56789TJQKA2SB"], False)


def test_the_history_gives_each_seat_its_own_bids_and_double():
    def auction_of(view):
        names = "place", "bid", "second_bid", "doubled"
        return [[list(np.flatnonzero(one[name])) for name in names] for one in histories(view)]

    hand = "335567899TTJJKAA2"
    assert auction_of(View.of("down", hand, ["44"])) == [[[], [], [], []]] * 3
    by_points = View.of("down", hand, ["44"], bids=(1, 3))
    assert auction_of(by_points) == [[[2], [], [], []], [[0], [1], [], []], [[1], [3], [], []]]
    robbed = View.of("down", hand, ["44"], bids=(0, 1, 1, 0), rules=replace(STANDARD, auction=ROB))
    robbed.row["doubles"] = 0b1010  # the down peasant alone
    assert auction_of(robbed) == [[[0], [0], [], [1]], [[1], [1], [0], [0]], [[2], [1], [], [0]]]


def test_threats_are_the_chances_of_cards_dealt_one_by_one(endgame):
    ((down, up),) = situation_input(ViewBatch.of(endgame(["3", "KKS", "B"], 0))).threats
    by_rank = lambda cells: dict(zip(RANKS, cells[:0:-1].tolist(), strict=True))  # noqa: E731
    assert by_rank(down[SOLOS]) == dict.fromkeys(RANKS, 0) | {"K": 15 / 16, "S": 0.75, "B": 0.75}
    assert (by_rank(down[PAIRS])["K"], by_rank(down[BOMBS])["S"]) == (9 / 16, 9 / 16)
    assert (by_rank(up[SOLOS])["K"], up[1:].any()) == (7 / 16, False)


def test_the_true_threats_say_which_plays_each_other_seat_can_beat(random_states):
    beaten = []
    for state in list(random_states(3))[::4]:
        (held,) = true_threats(np.array([state.row]))
        for move in ("7", "2", "99", "555", "45678", "445566", "3333"):
            for other in range(2):
                hand = str(state.hands[(state.seat + 1 + other) % 3])
                answers = [Move.parse(one) for one in reference.leads(hand)]
                if move != "3333":
                    answers = [
                        one for one in answers if one.category.name not in ("BOMB", "ROCKET")
                    ]
                beaten.append(any(one.beats(Move.parse(move)) for one in answers))
                assert held[other].ravel()[BEATING_CELL[Move.parse(move).action]] == beaten[-1]
    assert 0.2 < np.mean(beaten) < 0.8


def test_a_move_is_described_by_the_plan_that_it_leaves(endgame):
    # The landlord holds the unseen 5 and A with a chance of 2/3 each, and the partner has one card.
    views = ViewBatch.of(endgame(["5A", "3477K2", "6"], 1))
    moves = LegalMoves.of(views)
    option = moves.moves.tolist().index(Hand.parse("3").packed)
    inputs = plans_input(views, moves)
    plan = fields(PLAN, inputs.plans[option])
    risks = fields(SLOTS, plan["risk"])
    assert risks["solos"] == pytest.approx([26 / 27, 2 / 3, 0, 0, 2 / 3, 26 / 27])
    assert risks["riskiest"] == pytest.approx([26 / 27, 2 / 3, 0, 0, 0, 0])
    assert fields(SLOTS, plan["filled"])["pairs"].tolist() == [1, 0, 1, 0]
    assert fields(SLOTS, plan["outranked"])["solos"][:3] == pytest.approx([1, 1 / 3, 0])
    assert plan["groups"].reshape(4, 4).sum(axis=1).tolist() == [3, 1, 0, 0]
    assert (plan["safe"].sum(), plan["weak"].sum(), plan["followers"].sum()) == (2, 1, 3)
    assert plan["runs_out"] == pytest.approx(1 / 3)
    running_sums = inputs.threats[0].cumsum(axis=2).ravel()
    king = running_sums[inputs.cells[option, SLOTS.start("solos") + 1]]
    assert king == pytest.approx([2 / 3, 0, 1 / 3])  # the landlord's ace, or the partner's


def test_the_critic_sees_which_plays_of_each_plan_can_be_answered():
    state = State(Deal.parse("3456789TJQKA2222S;3334445556667778B;8899TTTJJJQQQKKKA;9AA"))
    (cells,) = bits(open_hands_input(np.array([state.row])).cells)
    by_slot = fields(OPEN_PLANS, cells)["answers"].reshape(3, -1, ANSWERS.size)
    top_solo = fields(ANSWERS, by_slot[0, SLOTS.start("top") - SLOTS.start("solos")])
    assert (top_solo["filled"], top_solo["beaten"].tolist()) == (1, [1, 0])
    top_pair = fields(ANSWERS, by_slot[1, SLOTS.start("top") + 1 - SLOTS.start("solos")])
    assert top_pair["beaten"].tolist() == [1, 1]


def test_the_features_of_version_2_do_not_change(random_states, unpacked):
    states = list(random_states(3))
    views = ViewBatch.of(*(state.view() for state in states))
    critics = open_hands_input(np.array([state.row for state in states]))
    arrays = [*plans_input(views, LegalMoves.of(views)), *critics]
    sizes = {0: POSITION.size, 1: 3 * HISTORY.size, 3: OPTION.size, 7: OPEN_PLANS.size}
    for place, size in sizes.items():
        arrays[place] = unpacked(arrays[place], size)
    sums = [np.round(array.sum(axis=0, dtype=np.float64), 1).tolist() for array in arrays]
    assert hashlib.sha256(json.dumps(sums).encode()).hexdigest()[:16] == "673add7306ce3332"


def test_the_critics_input_after_a_move_owes_nothing_to_the_moves_before_it(random_states):
    games = GameBatch(np.array([state.row for state in random_states(2)]))
    moves = LegalMoves.of(games.views())
    (cells, at_stake), scores = open_hands_after(games.states, moves.games, moves.moves)
    after = games.take(moves.games)
    assert scores.tolist() == after.step_to_choice(moves.moves).tolist()
    assert scores.any()
    alone = [open_hands_input(after.states[[place]]) for place in range(len(after))]
    assert np.array_equal(cells, np.concatenate([one.cells for one in alone]))
    assert np.array_equal(at_stake, 2 << after.visible["bombs"])


def test_inputs_are_the_same_when_workers_share_them(random_states, monkeypatch):
    monkeypatch.setattr(parallel, "_LEAST_PART", 5)
    games = GameBatch(np.array([state.row for state in random_states(2)]))
    views = games.views()

    def inputs():
        dealt = dealt_hand_input(views.rows["hand"]), *policy_input(views)
        return *plans_input(views, LegalMoves.of(views)), *open_hands_input(games.states), *dealt

    assert all(map(np.array_equal, inputs(), parallel.splitting_kernels(7)(inputs)()))
