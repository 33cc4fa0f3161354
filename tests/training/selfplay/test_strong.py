"""`recipe=strong`: wider weights, batches that fit, and a duel with the best so far."""

import json
import re
from dataclasses import replace

import numpy as np
import pytest
import torch

from doudizhu import DoudizhuError, load_agent
from doudizhu.game.packed.batch import GameBatch
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.weights import load_weights, save_weights
from doudizhu.models.widening import widened
from doudizhu.training import sizing
from doudizhu.training.learner import Learner
from doudizhu.training.selfplay.method import SelfPlay

SMALL = "selfplay.tables=64", "selfplay.horizon=8", "final_deals=2", "device=cpu"


@pytest.fixture(scope="module")
def shipped():
    return load_agent("selfplay").model


def outputs(model, states):
    evaluator, views = Evaluator(model.device), GameBatch(states).views()
    inputs, rngs = model.options(views).inputs, [np.random.default_rng(0)] * len(views)
    return [
        *(evaluator.infer(policy, inputs) for policy in model.policies().values()),
        evaluator.infer(model.critic.values, model.critic.inputs(states)),
        model.sample_hands(views, 4, rngs, evaluator).log_ratios,
    ]


def test_wider_weights_compute_the_same_but_their_copies_can_part(shipped, generated):
    states = np.array([game.state(4).row for game in generated[:6]])
    sizes = {"width": 768, "move_width": 768, "critic_width": 640, "fast_width": 320}
    wider = widened(shipped, replace(shipped.config, guesser_width=512, **sizes))
    for old, new in zip(outputs(shipped, states), outputs(wider, states), strict=True):
        np.testing.assert_allclose(new, old, atol=2e-3)
    wider.critic(*map(torch.from_numpy, wider.critic.inputs(states)))[0].sum().backward()
    first, second = wider.critic.trunk[0].bias.grad.view(-1, 2).T
    assert not torch.allclose(first, second, rtol=0.1)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"width": 512}, "multiple of the 384"),
        ({"width": 192}, "multiple"),
        ({"fast_move_width": 100}, "from 80 units to 100"),
        ({"depth": 6}, "stay 3"),
    ],
)
def test_a_shape_that_would_lose_what_is_known_is_refused(shipped, change, reason):
    with pytest.raises(DoudizhuError, match=reason):
        widened(shipped, replace(shipped.config, **change))


def test_the_bound_on_a_steps_memory_holds_and_is_not_far_off(shipped, settings):
    config = settings("recipe=strong", *SMALL, "batch_size=128", "mixed_precision=false")
    method = SelfPlay(shipped, shipped.critic, config)
    learner = Learner(method.groups, config)
    batch, kept = next(method.batches(learner)), {}
    weights = {weight.untyped_storage().data_ptr() for weight in shipped.parameters()}

    def note(tensor):
        kept[tensor.untyped_storage().data_ptr()] = tensor.untyped_storage().nbytes()
        return tensor

    with torch.autograd.graph.saved_tensors_hooks(note, lambda tensor: tensor):
        loss = method.loss(learner.evaluator, batch)
    used = sum(size for place, size in kept.items() if place not in weights) / 128
    assert loss.loss.requires_grad
    assert used < sizing.bytes_per_sample(shipped.config) < 2 * used


def test_default_batches_shrink_to_the_free_memory_but_given_ones_do_not(settings, monkeypatch):
    config, cpu = settings("recipe=strong", "device=cuda"), torch.device("cpu")
    free = 2 * 9000 * sizing.bytes_per_sample(config.selfplay.shape)
    monkeypatch.setattr(sizing, "free_memory", lambda _: free)
    sized = sizing.sized_to_memory(config, ["selfplay.tables"], cpu)
    assert (sized.batch_size, sized.learning_rate) == (8192, config.learning_rate / 2)
    assert sized.selfplay.tables == 4 * sizing.sized_to_memory(config, [], cpu).selfplay.tables
    assert sizing.sized_to_memory(config, ["batch_size"], cpu) == config


@pytest.mark.parametrize(("cards", "batch_size"), [(1, 8192), (2, 16_384), (4, 32_768)])
def test_ranks_that_share_a_card_share_its_memory(settings, monkeypatch, cards, batch_size):
    config = settings("recipe=strong", "device=cuda")
    free = 2 * 9000 * sizing.bytes_per_sample(config.selfplay.shape)
    monkeypatch.setattr(sizing, "free_memory", lambda _: free)
    monkeypatch.setattr(sizing, "ranks", lambda: 4)
    monkeypatch.setenv("LOCAL_WORLD_SIZE", "4")
    monkeypatch.setattr(torch.cuda, "device_count", lambda: cards)
    assert sizing.sized_to_memory(config, [], torch.device("cuda")).batch_size == batch_size


def test_the_recipe_widens_the_shipped_weights_and_keeps_them_until_they_are_beaten(
    cli, tmp_path, monkeypatch
):
    monkeypatch.setattr("doudizhu.training.train._LARGE_MODEL", 5_000_000)
    options = (
        "steps=2",
        "batch_size=16",
        "checks=1",
        "check_deals=20",
        "selfplay.shape.fast_width=320",
    )
    outcome = cli("train", "method=selfplay", "recipe=strong", *options, *SMALL, "out=r")
    assert "against the best so far\n" in outcome.err
    assert "No check beat" in outcome.err
    assert "Here its steps are slow.\n" in outcome.err  # but its matches are as long as was asked
    model, notes = load_weights(tmp_path / "r" / "weights.safetensors")
    assert (model.config.width, model.config.fast_width, notes["step"]) == (384, 320, 0)


def test_a_run_whose_gain_was_not_seen_goes_on_with_longer_duels(cli, tmp_path):
    options = "steps=1", "batch_size=16", "checks=1", "check_deals=2", *SMALL
    assert "No check beat" in cli("train", "recipe=strong", *options, "out=r").err
    refusal = cli("train", "resume=r", "steps=2", "seed=5")
    assert refusal.code == 1
    assert "init=r" not in refusal.err  # which would start from nothing that it has learned
    outcome = cli("train", "resume=r", "steps=2", "check_deals=6")
    assert (outcome.code, "Resuming at step 1." in outcome.err) == (0, True)
    assert json.loads((tmp_path / "r" / "run.json").read_text())["config"]["check_deals"] == 6


def test_the_recipe_takes_a_convolutional_networks_shape_from_init(cli, tmp_path):
    options = "init=deeprocket", "steps=1", "batch_size=16", "checks=1", "check_deals=2", *SMALL
    assert cli("train", "recipe=strong", *options, "out=r").code == 0
    model, _ = load_weights(tmp_path / "r" / "weights.safetensors")
    assert model.config == load_agent("deeprocket").model.config


def test_weights_that_clearly_win_their_duel_are_kept(cli, tmp_path, untrained_selfplay):
    save_weights(tmp_path / "w", untrained_selfplay(), {})
    options = (
        "init=w",
        "teacher=rules",
        "games=300",
        "steps=300",
        "batch_size=64",
        "learning_rate=0.02",
    )
    checks = "select_by=duel", "checks=1", "check_deals=100", "final_deals=2", "test_games=5"
    outcome = cli("train", *options, *checks, "out=r")
    assert float(re.search(r"\(([\d.]+) to .* so far \(best yet\)", outcome.err)[1]) > 0.5
    assert json.loads((tmp_path / "r" / "report.json").read_text())["step"] == 300
