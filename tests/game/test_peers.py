"""Our rules against other people's engines."""

import random

import numpy as np
from douzero.env.move_generator import MovesGener
from rlcard.games.doudizhu.game import DoudizhuGame
from rlcard.games.doudizhu.utils import ID_2_ACTION

from doudizhu import Deal, Hand, Move, Rules, State
from tests import reference  # noqa: TID251

FROM_RLCARD = str.maketrans("BR", "SB")


def test_move_set_equals_rlcards(every_move):
    ours = [str(Hand(cards)) for cards, _ in every_move(Rules())]
    assert sorted([*ours, "pass"]) == sorted(move.translate(FROM_RLCARD) for move in ID_2_ACTION)


def test_legal_moves_agree_with_rlcard_over_random_games():
    game, rng = DoudizhuGame(), random.Random(0)
    game.np_random = np.random.RandomState(0)
    for _ in range(2000):
        theirs, _ = game.init_game()
        hands = [Hand.parse(player.initial_hand.translate(FROM_RLCARD)) for player in game.players]
        public = Hand.parse(theirs["seen_cards"].translate(FROM_RLCARD))
        state = State(Deal((hands[0] - public, *hands[1:]), public))
        while not game.is_over():
            actions = sorted(theirs["actions"])
            expected = {action.translate(FROM_RLCARD) for action in actions}
            assert set(map(str, state.view().legal_moves())) == expected
            action = rng.choice(actions)
            state = state.play(Move.parse(action.translate(FROM_RLCARD)))
            theirs, _ = game.step(action)
        assert state.winner == game.winner_id


def test_douzero_preset_has_douzeros_leads(douzero_cards, endgame):
    rng = random.Random(0)
    for _ in range(300):
        start = rng.choice([0, 4, 16, 24, 28])  # few ranks make for long planes and odd kickers
        hand = reference.ordered(rng.sample(reference.DECK[start : start + 26], 20))
        theirs = MovesGener(douzero_cards(hand)).gen_moves()
        ours = endgame([hand, "", ""], 0, rules=Rules.preset("douzero")).legal_moves()
        as_numbers = {tuple(douzero_cards(move)) for move in ours}
        assert as_numbers == {tuple(sorted(move)) for move in theirs}
