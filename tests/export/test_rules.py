"""The graph's rules and planes against the kernels. torch.vmap runs its modules on many cases."""

import itertools

import numpy as np
import pytest
import torch

from doudizhu import Hand, load_agent
from doudizhu.export.check import positions
from doudizhu.export.planes import KickerPlanes, PolicyPlanes, PositionReader
from doudizhu.export.rules import KickerRules, Referee
from doudizhu.features.kicker import KICKER_CARDS, kicker_input
from doudizhu.features.policy import legal_actions, policy_input
from doudizhu.game.hand import packed_counts, rank_counts
from doudizhu.game.move import all_moves
from doudizhu.game.packed.actions import ACTIONS, NO_ACTION, PASS
from doudizhu.game.packed.combinations import action_of
from doudizhu.game.packed.engine import FULL_DECK, VIEW
from doudizhu.game.rules import ANY_PRESET
from doudizhu.game.view import ViewBatch
from doudizhu.interop.onnx.agent import position_inputs
from doudizhu.interop.onnx.contract import RULES

RICH_HANDS = (
    *("333444555666777888SB", "33334444555566667777", "3334445556667777899T"),
    *("3333444555666777889T", "JJJQQQKKKAAA2222TTSB", "3344556677889999TTTT"),
    *("333344455566677788SB", "444555666777888899SB", "33344455566677889922"),
    *(
        "3444555666777888899T",
        "3456789TJQKA222SB333",
        "4445556667777",
        "33344455566677789TJS",
        "3333444555666",
    ),
)
each_rules = pytest.mark.parametrize(
    ("place", "rules"), list(enumerate(RULES.values())), ids=list(RULES)
)


@pytest.fixture(scope="module")
def referee():
    return Referee()


def floats(array):
    return torch.tensor(np.asarray(array, np.float32))


def for_each(function, *arguments):
    return torch.vmap(function, chunk_size=2048)(*arguments)


def crowded_hands(count):
    """Up to 20 cards of few neighbouring ranks and the jokers, so most hold awkward planes."""
    rng, hands = np.random.default_rng(0), np.zeros((count, 15), np.int64)
    for hand in hands:
        first = rng.integers(7)
        hand[first : first + 7] = rng.choice(5, 7, p=[0.05, 0.1, 0.1, 0.5, 0.25])
        hand[13:] = rng.random() < 0.4
        while hand.sum() > 20:
            hand[rng.choice(np.flatnonzero(hand))] -= 1
    return np.append([Hand.parse(hand).packed for hand in RICH_HANDS], packed_counts(hands))


def leads(hands, rules):
    rows = np.zeros(len(hands), VIEW)
    rows["hand"], rows["to_beat"], rows["kicker_flags"] = hands, PASS, rules.kicker_flags
    return ViewBatch(rows)


@each_rules
def test_every_move_and_every_near_miss_is_read_as_the_kernel_reads_it(referee, place, rules):
    moves = rank_counts(np.array([move.cards.packed for move in all_moves(ANY_PRESET)]))
    rng, one_card = np.random.default_rng(0), np.eye(16, 15, dtype=np.int64)
    changes = (
        one_card[rng.integers(16, size=len(moves))] - one_card[rng.integers(16, size=len(moves))]
    )
    cards = np.vstack([moves, (moves + changes).clip(0, rank_counts(np.array(FULL_DECK)))])
    expected = np.array([action_of(one, rules.kicker_flags) for one in packed_counts(cards)])
    readings = torch.cat(
        [referee.readings(part, torch.tensor(place)).byte() for part in floats(cards).split(2048)]
    ).numpy()
    assert np.array_equal(readings.sum(1), expected != NO_ACTION)
    assert np.array_equal(readings.argmax(1), expected.clip(0))


@each_rules
def test_crowded_hands_have_the_kernels_actions_on_every_action(referee, place, rules):
    views = leads(crowded_hands(6000), rules)
    views.rows["to_beat"][3000:] = np.arange(len(views) - 3000) % len(ACTIONS)
    legal = for_each(
        lambda hand, to_beat: referee.legal_actions(hand, to_beat, torch.tensor(place)),
        floats(rank_counts(views.rows["hand"])),
        torch.eye(len(ACTIONS))[views.rows["to_beat"].copy()],
    )
    assert np.array_equal(legal, legal_actions(views))


@each_rules
def test_every_way_to_choose_kickers_is_the_kernels(referee, place, rules):
    kicker_rules, views = KickerRules(), leads(crowded_hands(250), rules)

    def next_ranks(hand, index, chosen):
        action = referee.action(index, torch.tensor(place))
        endings = kicker_rules.endings(hand, action)
        return kicker_rules.next_ranks(endings, chosen, action.kicker_cards - chosen.sum())

    owners, actions = np.nonzero(legal_actions(views) * ACTIONS.kicker_count)
    chosen = np.zeros_like(actions)
    for step in range(5):
        expected = kicker_input(views.take(owners), actions.copy(), chosen).legal_mask
        hands = floats(rank_counts(views.rows["hand"][owners]))
        ranks = for_each(next_ranks, hands, torch.tensor(actions), floats(rank_counts(chosen)))
        assert np.array_equal(ranks, expected[:, :15] + np.pad(expected[:, 15:], ((0, 0), (0, 2))))
        cases, kickers = np.nonzero(expected * (ACTIONS.kicker_count[actions, None] > step + 1))
        owners, actions = owners[cases], actions[cases]
        chosen = chosen[cases] + KICKER_CARDS[kickers]
        assert len(cases) or step == 4


def test_the_planes_of_whole_games_are_the_kernels(referee):
    games = [positions(load_agent(name), ANY_PRESET, 30).rows for name in ("random", "rules")]
    views = ViewBatch(np.concatenate(games, dtype=VIEW))
    inputs = [
        floats([one[name] for one in position_inputs(views)])
        for name in ("hand", "public", "moves", "turns")
    ]
    read, policy_planes, kicker_planes = PositionReader(referee), PolicyPlanes(), KickerPlanes()
    planes, context = for_each(lambda *one: policy_planes(read(*one)), *inputs)
    expected = policy_input(views)
    assert np.array_equal(planes[:, 0], expected.planes)
    assert np.array_equal(context[:, 0], expected.context)

    def of_kicker(index, chosen, legal, *one):
        position, action = read(*one), referee.action(index, torch.tensor(referee.any_preset))
        standing = kicker_planes.standing(position, action)
        rest = position.hand - action.main_group - chosen
        to_choose = (action.kicker_cards - chosen.sum()) / action.kicker_width
        return kicker_planes(standing, rest, chosen, to_choose, legal)[0]

    owners, actions = np.nonzero(expected.legal_mask * (ACTIONS.kicker_count > 0))
    chosen = np.zeros_like(actions)
    for step in itertools.count():
        wanted = kicker_input(views.take(owners), actions.copy(), chosen)
        arguments = floats(rank_counts(chosen)), floats(wanted.planes[:, :, 4, 2])
        ours = for_each(of_kicker, torch.tensor(actions), *arguments, *(x[owners] for x in inputs))
        assert np.array_equal(ours, wanted.planes)
        chosen = chosen + KICKER_CARDS[wanted.legal_mask.argmax(1)]
        if not (goes_on := ACTIONS.kicker_count[actions] > step + 1).any():
            break
        owners, actions, chosen = owners[goes_on], actions[goes_on], chosen[goes_on]
    assert step >= 1
