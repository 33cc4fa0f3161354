"""Mimics, and the ratings that their networks learn."""

import json
import math
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
import torch
from fastapi.testclient import TestClient

from doudizhu import DoudizhuError, View, load_agent, write_records
from doudizhu.accuracy.measure import accuracy_on_records
from doudizhu.agents.mimic import MimicAgent
from doudizhu.arena.generate import generate_games
from doudizhu.features.ratings import check_rating, knots_of, rating_cells
from doudizhu.game.rules import STANDARD
from doudizhu.game.view import ViewBatch
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.weights import load_weights, save_weights
from doudizhu.roster.specs import AgentSpec, AutoBidder
from doudizhu.server.hosts import Hosts
from doudizhu.server.service.app import create_app
from doudizhu.table.levels import Levels

FEW_TESTS = "checks=1", "check_deals=2", "final_deals=2", "device=cpu"
POSITION = {"seat": "down", "hand": "335567899TTJJKAA2", "moves": "0,44"}
ANSWER = View.of(*POSITION.values())
LEAD = View.of("landlord", "333456789TJQKA2SB456")


def drawn(agent, view, count, seed=0):
    moves = agent.act_batch(ViewBatch.of(*[view] * count), np.random.default_rng(seed))
    return Counter(moves.tolist())


def model_of_logits(config, actions, kickers=()):
    """Its logits are these in every position, and 0 for the rest."""
    model = DeepRocket(config).requires_grad_(False)
    for network, logits in ((model.policy, actions), (model.kicker, dict(kickers))):
        for weight in network.parameters():
            weight.zero_()
        network.dense.bias[list(logits)] = torch.tensor(list(logits.values()))
    return model


@pytest.fixture
def shy_or_bold(tiny_config, tmp_path):
    """Weights that pass at a rating of 1000, and never at 2000."""
    model = model_of_logits(tiny_config, {})
    model.set_ratings((1000.0, 2000.0))
    with torch.no_grad():
        model.policy.styles[0, 0] = model.policy.styles[1, 1] = 1
        model.policy.norm.weight.fill_(1)
        model.policy.summary.weight[[0, 1], [0, 1]] = 1
        model.policy.dense.weight[-1, :2] = torch.tensor([20.0, -20.0])  # the last action passes
    save_weights(tmp_path / "rated.safetensors", model, {})
    return tmp_path / "rated.safetensors"


def test_actions_and_kickers_are_drawn_by_their_sharpened_chances(tiny_config):
    moves = {str(move): move for move in LEAD.legal_moves()}
    actions = {moves["3334"].action: 30 + 0.8 * math.log(3), moves["7"].action: 30.0}
    model = model_of_logits(tiny_config, actions, {1: 30.0, 2: 30 + 0.8 * math.log(2)})
    counts = drawn(MimicAgent(model), LEAD, 3000)
    shares = {name: counts[move.cards.packed] / 3000 for name, move in moves.items()}
    expected = dict.fromkeys(moves, 0) | {"7": 0.25, "3334": 0.25, "3335": 0.5}
    assert shares == pytest.approx(expected, abs=0.03)


def test_a_family_of_whole_moves_is_drawn_from_too(untrained_selfplay):
    counts = drawn(MimicAgent(untrained_selfplay()), ANSWER, 3000)
    legal = [move.cards.packed for move in ANSWER.legal_moves()]
    assert counts == pytest.approx(dict.fromkeys(legal, 3000 / len(legal)), rel=0.15)


def test_all_chance_comes_from_the_generator(shy_or_bold):
    agent = load_agent(f"mimic:{shy_or_bold}")
    assert drawn(agent, LEAD, 50) == drawn(agent, LEAD, 50) != drawn(agent, LEAD, 50, seed=1)


def test_the_rating_in_the_name_decides_the_style(shy_or_bold):
    passes = [
        drawn(load_agent(f"mimic:{shy_or_bold}:{one}"), ANSWER, 50)[0] for one in (1000, 2000)
    ]
    assert passes == [50, 0]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("mimic:{}:2000.5", "from 1000 to 2000, and 2000.5 is outside"),
        ("mimic:{}:-3", "from 1000 to 2000, and -3 is outside"),
        ("mimic:{}:1e300", r"1e\+300 is outside"),
        ("mimic:{}:.5", "0.5 is outside"),
        ("mimic:{}:high", "'high' is not a rating"),
        ("mimic:deeprocket:1500", "learned no ratings"),
        ("mimic:rules", "is a bot"),
        ("mimic", "mimic:WEIGHTS"),
        ("level2:bidnet", "plays no cards"),
        ("level8:deeprocket", "self-play run"),
        ("level8:python:net.py:Net:{}", "level8 searches"),
        ("level2:python:net.py:Net", "names no weights"),
    ],
)
def test_refusals(shy_or_bold, name, reason):
    with pytest.raises(DoudizhuError, match=reason):
        load_agent(name.format(shy_or_bold))


@pytest.mark.parametrize(
    "name",
    ["mimic:a", "mimic:C:\\a:1500.5", "mimic:python:n.py:Net:a", "level3:a", "level1+mimic:a:3+b"],
)
def test_names_print_as_they_were_written(name):
    assert str(AgentSpec.parse(name)) == name


def test_a_level_handicaps_the_network_that_it_names(tiny_config, tmp_path):
    solos = [move for move in LEAD.legal_moves() if len(move.cards) == 1][:5]
    logits = {move.action: 50.0 - place for place, move in enumerate(solos)}
    save_weights(tmp_path / "w", model_of_logits(tiny_config, logits), {})
    loose, full = (drawn(load_agent(f"level{n}:{tmp_path / 'w'}"), LEAD, 100) for n in (1, 7))
    assert set(loose) == {move.cards.packed for move in solos}
    assert set(full) == {solos[0].cards.packed}


def test_knots_span_the_ratings_and_are_not_crowded_by_an_outlier():
    ratings = np.array([*range(1000, 1600), 1e9, np.nan], np.float32)
    assert knots_of(ratings) == (1000, 1100, 1200, 1300, 1400, 1500, 1e9)
    assert knots_of(np.array([1500.1, 3], np.float32)) == (3, 1500.1)
    assert knots_of(np.array([7.0, 7.0, np.nan])) == knots_of(np.array([np.nan])) == ()


@pytest.mark.parametrize("ratings", [(1400.12339, 1600.70001), (123456789, 987654321)])
def test_the_records_own_extremes_are_within_the_range(ratings):
    knots = knots_of(np.array(ratings, np.float32))
    for rating in ratings:
        check_rating(rating, knots)
    with pytest.raises(DoudizhuError, match="is outside"):
        check_rating(ratings[1] * 1.000001, knots)


def test_a_rating_blends_its_two_knots_and_an_unknown_one_sets_no_cell():
    cells = rating_cells(np.array([10, 25, 99, np.nan]), (10, 20, 40))
    assert cells.tolist() == [[1, 0, 0], [0, 0.75, 0.25], [0, 0, 1], [0, 0, 0]]


def test_new_knots_keep_the_styles_that_were_learned(shy_or_bold):
    model, _ = load_weights(shy_or_bold)
    model.set_ratings((500.0, 1250.0))
    assert model.policy.styles[:, :2].tolist() == [[1, 0], [0.75, 0.25]]


def test_stored_weights_with_ratings_still_load(fixture_dir):
    agent = load_agent(f"mimic:{fixture_dir / 'v1_rated.safetensors'}:1000")
    assert (agent.model.ratings, drawn(agent, ANSWER, 5)) == ((1000, 2000), {0: 5})


def test_one_network_learns_each_rating_and_accuracy_tells_them_apart(cli, tmp_path, generated):
    def rated(games, rating):
        return [replace(game, ratings=(rating,) * 3) for game in games]

    greedy = list(generate_games("greedy", 200, 2))
    write_records(rated(generated[:170], 2000) + rated(greedy[:170], 900), tmp_path / "a.ddz")
    small = "records=a.ddz", "model.width=16", "model.depth=1", "model.kicker_width=4"
    outcome = cli("train", *small, "steps=250", "batch_size=64", *FEW_TESTS, "out=r")
    assert "ratings too, from 900 to 2000" in outcome.err

    def loss(name, games):
        return accuracy_on_records(load_agent(name), games).mean("loss")

    for games, own, other in ((greedy[170:], 900, 2000), (generated[170:200], 2000, 900)):
        fitting, unknown = loss(f"mimic:r:{own}", games), loss("r", games)
        assert fitting < unknown < loss(f"mimic:r:{other}", games)
        assert loss("r", rated(games, own)) == pytest.approx(fitting)
    groups = json.loads(cli("accuracy", "a.ddz", "--agent", "r", "--json").out)["by_rating"]
    assert list(groups) == ["800 to 1000", "2000 to 2200"]
    assert "Resuming at step 250." in cli("train", "resume=r", "steps=251").err

    for number, setting in enumerate(("ratings=false", "max_rating=1000")):
        cli("train", "init=r", "records=a.ddz", "steps=1", *FEW_TESTS, setting, f"out=s{number}")
        assert load_agent(f"s{number}").model.ratings == ()


def test_the_service_and_the_table_offer_a_mimic_at_any_rating(shy_or_bold):
    levels = Levels(AgentSpec.parse(f"mimic:{shy_or_bold}:2000"), AutoBidder(), STANDARD)
    app = create_app(levels, Hosts("127.0.0.1", ()))
    with TestClient(app, base_url="http://127.0.0.1:8055") as client:

        def ask(**keys):
            return client.post("/v1/move", json=POSITION | keys).json()

        assert levels.names[-3:] == ["custom", "mimic:1000", "mimic:2000"]
        assert ask(rating=1010) == ask(level="mimic:1000") == {"move": "pass"}
        assert "pass" not in (ask()["move"], ask(rating=1990)["move"])
        assert "from 1000 to 2000" in str(ask(rating=999))
        assert "takes no rating" in str(ask(rating=1500, level="rules"))
