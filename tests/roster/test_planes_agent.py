import numpy as np
import pytest
import torch
from torch import nn

from doudizhu import DoudizhuError, PlanesAgent, View, ViewBatch, duplicate_match, load_agent

TRIO_LEAD = View.of("landlord", "333456789TJQKAA22SB5")


class Likes(nn.Module):
    """Gives the same logits in every position."""

    def __init__(self, logits):
        super().__init__()
        self.logits = torch.as_tensor(logits, dtype=torch.float32)

    def forward(self, planes):
        return self.logits.expand(planes.shape[0], -1)


class Noisy(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.Sequential(nn.Linear(112, 309), nn.BatchNorm1d(309), nn.Dropout())
        self.frozen = nn.Dropout().eval()

    def forward(self, planes, context):
        return self.layers(context), "the value head's output"


def test_around_our_policy_it_plays_as_our_agent(random_states):
    ours, rng = load_agent("deeprocket"), np.random.default_rng(0)
    views = ViewBatch.of(*(state.view() for state in random_states(10)))
    moves = PlanesAgent(ours.model.policy).act_batch(views, rng)
    assert moves.tolist() == ours.act_batch(views, rng).tolist()


@pytest.mark.parametrize(
    ("logits", "move"), [(range(28), "333B"), (range(28, 0, -1), "3334"), ([-np.inf] * 28, "3334")]
)
def test_a_kicker_network_of_the_users_chooses_among_the_legal_kickers(logits, move):
    action = next(move.action for move in TRIO_LEAD.legal_moves() if str(move) == "3334")
    agent = PlanesAgent(Likes(np.arange(309) == action), Likes(list(logits)))
    assert str(agent.act(TRIO_LEAD)) == move


@pytest.mark.parametrize("logit", [np.nan, np.inf, -np.inf])
def test_any_logits_give_a_legal_move(logit):
    assert PlanesAgent(Likes([logit] * 309)).act(TRIO_LEAD) in TRIO_LEAD.legal_moves()


class WithOptions(Likes):
    def forward(self, planes, *, temperature=1, **options):
        return super().forward(planes) / temperature


@pytest.mark.filterwarnings("ignore::DeprecationWarning", "ignore::FutureWarning")
@pytest.mark.parametrize(
    "wrap",
    [
        nn.DataParallel,
        lambda network: torch.compile(network, backend="eager"),
        lambda network: torch.jit.trace(network, torch.zeros(1, 15, 19, 21)),
        lambda network: WithOptions(network.logits),
    ],
)
def test_a_network_of_the_planes_alone_gets_no_context_however_it_is_wrapped(wrap):
    network = wrap(Likes(np.arange(309) == 1))
    assert str(PlanesAgent(network).act(TRIO_LEAD)) == "4"


def test_it_plays_in_eval_mode_and_leaves_the_module_as_it_was():
    network, greedy = Noisy(), load_agent("greedy")
    modes = [layer.training for layer in network.modules()]
    agent = PlanesAgent(network)
    agent.deals_per_batch = 2
    first, second = (duplicate_match(agent, greedy, deals=6, workers=n).points for n in (1, 3))
    assert (first == second).all()
    assert [layer.training for layer in network.modules()] == modes
    assert network.layers[1].num_batches_tracked == 0


def test_it_plays_with_the_present_weights():
    agent = PlanesAgent(network := Likes(np.arange(309) == 0))
    assert str(agent.act(TRIO_LEAD)) == "3"
    network.logits[1] = 2
    assert str(agent.act(TRIO_LEAD)) == "4"


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (Likes([0] * 300), r"Likes must return logits of shape \[1, 309\].*not shape \[1, 300\]"),
        (Likes, "must be a torch.nn.Module"),
    ],
)
def test_a_network_of_the_wrong_kind_is_refused(network, message):
    with pytest.raises(DoudizhuError, match=message):
        PlanesAgent(network).act(TRIO_LEAD)
