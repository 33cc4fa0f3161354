import numpy as np
import pytest
import torch

from doudizhu import (
    DoudizhuError,
    PlanesAgent,
    View,
    duplicate_match,
    encode_views,
    kicker_network,
    load_agent,
    policy_network,
)
from doudizhu.models.layers.ablations import FewerPlanes


@pytest.fixture(scope="module")
def late_view(generated):
    game = next(game for game in generated if len(game.moves) > 30)
    return game.state(29).view()


@pytest.mark.parametrize("rounds", [0, 2, 6])
def test_rounds_that_are_left_out_join_the_earlier_cards(late_view, rounds):
    planes = torch.from_numpy(encode_views(late_view).planes).float()
    fewer = FewerPlanes(rounds, category_rows=True)(planes)[0]
    earlier = "".join(str(move.cards) for move in late_view.moves[: 29 - 3 * rounds])
    counts = np.array([earlier.count(rank) for rank in "3456789TJQKA2SB"])
    assert (fewer[:, :, 0].numpy() == (counts[:, None] > np.arange(19))).all()
    first_kept = 19 - 3 * rounds
    assert not fewer[:, :, 1:first_kept].any()
    assert torch.equal(fewer[:, :, first_kept:], planes[0, :, :, first_kept:])


@pytest.mark.parametrize("model", ["compact", "paper"])
@pytest.mark.parametrize(
    ("settings", "cell"),
    [({"category_rows": False}, (0, 3, 9, 20)), ({"history_rounds": 1}, (0, 3, 9, 15))],
)
def test_a_policy_is_blind_to_what_is_ablated(late_view, model, settings, cell):
    planes, context, _ = (torch.from_numpy(one).float() for one in encode_views(late_view))
    other = planes.clone()
    other[cell] = 1 - other[cell]
    for given, is_blind in ((settings, True), ({}, False)):
        torch.manual_seed(0)
        policy = policy_network(model, width=16, depth=1, **given)
        assert torch.equal(policy(planes, context), policy(other, context)) == is_blind


@pytest.mark.parametrize(
    ("hand", "action", "expected"),
    [
        ("3334444556789TJKKASB", "3335", "333A"),  # not of the bomb, the chain or the pair
        ("3334444556677JJKKKA2", "33355", "333JJ"),
        ("3334445577889JJKKA22", "33344455", "3334449A"),
    ],
)
def test_the_rule_takes_the_lowest_kickers_that_break_nothing(hand, action, expected):
    view = View.of("landlord", hand)
    wanted = next(move.action for move in view.legal_moves() if str(move) == action)

    class Policy(torch.nn.Module):
        def forward(self, planes):
            return torch.eye(309)[[wanted]]

    assert str(PlanesAgent(Policy(), kicker_network(kickers="rule")).act(view)) == expected


def test_the_built_in_networks_take_the_shipped_weights_and_play():
    shipped, policy, kicker = load_agent("deeprocket"), policy_network(depth=8), kicker_network()
    policy.load_state_dict(shipped.model.policy.state_dict())
    kicker.load_state_dict(shipped.model.kicker.state_dict())
    assert duplicate_match(PlanesAgent(policy, kicker), shipped, deals=10).adp().value == 0


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({"model": "huge"}, "choose from compact"),
        ({"height": 2}, "unknown setting 'height'"),
        ({"history_rounds": 7}, "0 to 6"),
        ({"kickers": "luck"}, "network or rule"),
    ],
)
def test_refusals(arguments, reason):
    with pytest.raises(DoudizhuError, match=reason):
        policy_network(**arguments)
