"""`doudizhu export`, for each kind of agent."""

import shlex
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

from doudizhu import Hand, View, load_agent
from doudizhu.export import check
from doudizhu.game.auction import RobAuction
from doudizhu.game.view import ViewBatch
from doudizhu.interop.onnx.agent import PlayerFile, position_inputs
from doudizhu.models.config import BidderShape, ModelConfig
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.weights import save_weights

EXAMPLES = Path(__file__).parents[2] / "examples"
LEAD = ViewBatch.of(View.of("landlord", "333444555789TJQKA22S"))
MINE = """
import torch
from doudizhu import PlanesAgent

class Plain(torch.nn.Module):
    def __init__(self):
        super().__init__()
        torch.manual_seed(0)
        self.layer = torch.nn.Linear(15 * 19 * 21, 309)

    def forward(self, planes):
        return self.layer(planes.flatten(1))

class Branching(Plain):
    def forward(self, planes):
        return super().forward(planes) * (1 if int(planes.sum()) % 2 else -1)

class Exotic(Plain):
    def forward(self, planes):
        return torch.special.erfinv(super().forward(planes).tanh() / 2)

branching = lambda: PlanesAgent(Branching())
exotic = lambda: PlanesAgent(Exotic())
"""


@pytest.fixture(autouse=True)
def short_checks(monkeypatch):
    monkeypatch.setattr(check, "_GAMES", 4)
    monkeypatch.setattr(check, "_HANDS", 1)


def save_model(path, architecture="compact", seed=0, ratings=(), context=True, **ablations):
    torch.manual_seed(seed)
    model = DeepRocket(ModelConfig(architecture, 8, 3, 8, 2, context, **ablations))
    model.set_ratings(ratings)
    for network in (model.policy, model.kicker) if ratings else ():
        torch.nn.init.normal_(network.styles)
    save_weights(Path(path), model, {})


def export(cli, agent, *options):
    outcome = cli("export", agent, "--out", "p.onnx", *options)
    assert (outcome.code, outcome.out.count("It agrees with the agent")) == (0, 1), outcome.err
    return PlayerFile.open(Path("p.onnx"))


def assert_same_chances(file, agent, views=LEAD):
    (inputs,), ranking = position_inputs(views), agent.ranking(views)
    chances = np.sort(file.run("chances", **inputs))[::-1][: len(ranking.cards)]
    assert chances == pytest.approx(np.exp(ranking.log_probabilities), abs=1e-5)


def test_the_papers_shape_with_its_own_rules_and_a_bidder_that_knows_only_points(cli, counts):
    save_model("paper.safetensors", "paper", context=False)
    save_weights(Path("bidder.safetensors"), BidNetwork(BidderShape(8, 1, False, False)), {})
    file = export(cli, "paper.safetensors", "--rules", "botzone", "--bidder", "bidder.safetensors")
    assert_same_chances(file, load_agent("paper.safetensors"))
    asked = {"hand": counts("333444556789TJQKA2SB"), "cards": counts("33344455")}
    assert [file.run("allowed", **asked, rules=rules)[0] for rules in range(5)] == [0, 1, 1, 0, 0]
    assert not file.run("legal_bids", auction=1).any()
    bidder = load_agent("onnx:p.onnx").bidder
    assert bidder.bid(Hand.parse("3456799TJQKAA222B"), RobAuction()) in (0, 1)


@pytest.mark.parametrize(
    "ablations", [{"history_rounds": 1, "kickers": "rule"}, {"category_rows": False}], ids=str
)
def test_a_model_with_ablations(cli, ablations):
    save_model("ablated.safetensors", **ablations)
    views = ViewBatch.of(View.of("down", "555789TTJQKA22SB", ["3", "4", "6", "7", "", "", "8"]))
    assert_same_chances(
        export(cli, "ablated.safetensors"), load_agent("ablated.safetensors"), views
    )


def test_a_mimic_keeps_its_rating_and_draws_its_moves(cli):
    save_model("players.safetensors", ratings=(1000.0, 2000.0))
    file = export(cli, "mimic:players.safetensors:1800")
    assert_same_chances(file, load_agent("mimic:players.safetensors:1800"))
    with pytest.raises(AssertionError):
        assert_same_chances(file, load_agent("mimic:players.safetensors:1200"))
    many = LEAD.take(np.zeros(20, np.int64))
    first, again = (
        load_agent("onnx:p.onnx").act_batch(many, np.random.default_rng(0)).tolist() for _ in "12"
    )
    assert (first == again, len(set(first)) > 3) == (True, True)


def test_a_run_by_roles_has_each_model_in_its_seat(cli):
    for seed, role in enumerate(("landlord", "down", "up")):
        save_model(f"run/{role}/weights.safetensors", seed=seed)
    up = ViewBatch.of(View.of("up", "444555789TTJQKA22", ["3", "6"]))
    assert_same_chances(export(cli, "run"), load_agent("run/up"), up)


def test_a_users_transformer(cli, write_code):
    source = (EXAMPLES / "transformer.py").read_text(encoding="utf-8")
    write_code(f"{source}\ndef small():\n    return PlanesAgent(Transformer(8, 1))")
    export(cli, "python:mine.py:small")
    assert torch.backends.mha.get_fastpath_enabled()


@pytest.mark.parametrize(
    ("name", "reason"), [("branching", "branches on its input"), ("exotic", "erfinv")]
)
def test_a_network_that_does_not_survive_the_export_leaves_no_file(cli, name, reason):
    Path("mine.py").write_text(MINE)
    outcome = cli("export", f"python:mine.py:{name}", "--out", "p.onnx")
    assert (outcome.code, reason in outcome.err, Path("p.onnx").exists()) == (1, True, False)


@pytest.mark.parametrize(
    ("arguments", "settings"),
    [
        ("selfplay", "method=distill init=deeprocket teacher=selfplay"),
        ("search:8", "method=distill init=deeprocket teacher=selfplay"),
        ("deeprocket+rules+deeprocket", "method=supervised init=deeprocket teacher=rules"),
        ("level2", "method=supervised init=deeprocket teacher=level2"),
        ("deeprocket --bidder bidnet", "method=bidding bidding.shape.plays=false"),
        ("deeprocket --bidder logic", "method=bidding bidding.shape.plays=false"),
    ],
)
def test_a_refusal_gives_the_command_that_trains_a_substitute(cli, arguments, settings):
    outcome = cli("export", *arguments.split(), "--out", "p.onnx")
    assert (outcome.code, "cannot be exported" in outcome.err) == (1, True)
    assert shlex.split(outcome.err.splitlines()[-1])[:-1] == [
        "doudizhu",
        "train",
        *settings.split(),
    ]


def test_a_file_is_replaced_only_by_force_and_never_an_input(cli):
    Path("p.onnx").write_text("mine")
    assert "add --force" in cli("export", "deeprocket", "--out", "p.onnx").err
    assert Path("p.onnx").read_text() == "mine"
    save_model("w.safetensors")
    save_weights(Path("b.safetensors"), BidNetwork(BidderShape(8, 1, False, False)), {})
    for out in ("w.safetensors", "b.safetensors"):
        outcome = cli(
            "export", "w.safetensors", "--bidder", "b.safetensors", "--out", out, "--force"
        )
        assert "one of the inputs" in outcome.err


def test_a_mistyped_bidder_is_unknown(cli):
    outcome = cli("export", "deeprocket", "--bidder", "runs/biddre", "--out", "p.onnx")
    assert "unknown bidder 'runs/biddre'" in outcome.err


@pytest.mark.parametrize("package", ["onnx", "onnxruntime"])
def test_a_missing_package_names_the_extra(cli, monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    assert 'pip install ".[onnx]"' in cli("export", "deeprocket", "--out", "p.onnx").err
