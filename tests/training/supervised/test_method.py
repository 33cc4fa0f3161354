import json

import torch

from doudizhu import load_agent
from doudizhu.datasets.samples import Games
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.records.formats.store import map_store
from doudizhu.training.learner import Learner
from doudizhu.training.supervised.planes import Supervised


def test_one_role_is_trained_and_evaluated_in_its_own_seat(cli, tmp_path, store, caplog, quick_run):
    assert (
        cli("train", f"records={store}", *quick_run, "role=down", "winners_only=true", "out=r").code
        == 0
    )
    accuracy = json.loads((tmp_path / "r" / "report.json").read_text())["accuracy"]
    assert [accuracy[role]["policy"] is None for role in accuracy] == [True, False, True, False]
    result = json.loads((tmp_path / "r" / "match" / "result.json").read_text())
    assert result["agent"] == "rules+r+rules"
    assert "role=" not in caplog.text

    load_agent("r+r+rules")
    assert "r was trained with role=down, but is seated as landlord." in caplog.text
    load_agent("r")
    assert "but is seated as landlord and up." in caplog.text


def test_skipped_records_are_counted_by_cause(cli, printed_games, quick_run):
    outcome = cli("train", f"records={printed_games}", *quick_run)
    assert outcome.code == 0
    assert "Read 18 games. Skipped 4 records (3 unfinished, 1 cards not held)" in outcome.err


def test_training_refuses_if_no_record_is_usable_and_leaves_nothing(cli, tmp_path):
    (tmp_path / "bad.txt").write_text("0,33;1,44")
    outcome = cli("train", "records=bad.txt", "out=run")
    assert (outcome.code, "no usable games" in outcome.err) == (1, True)
    assert not (tmp_path / "run").exists()


def test_a_trial_run_on_outside_games(cli, corpus, tmp_path, write_bot_games, quick_run):
    write_bot_games(tmp_path / "bots.jsonl")
    outcome = cli("train", f"records=[bots.jsonl,{corpus / 'we_ddz' / 'fight2.txt'}]", *quick_run)
    assert (outcome.code, "Read 2,417 games. Skipped 14 records" in outcome.err) == (0, True)


def test_the_papers_model_overfits_a_small_batch(store, settings):
    config = settings("model=paper", "batch_size=6", "kicker_batch_size=6", "mixed_precision=false")
    torch.manual_seed(0)
    method = Supervised(DeepRocket(config.model), Games(map_store(store)), config, test_games=1)
    learner, losses = Learner(method.groups, config), []
    batch = next(method.batches(learner))
    assert [layer.out_channels for layer in method.model.policy.convolutions] == [512] * 10
    while len(losses) < 60 and min(losses, default=1) > 0.05:
        metrics = learner.step(lambda: method.loss(learner.evaluator, batch))
        losses.append(float(metrics["loss/policy"] + metrics["loss/kicker"]))
    assert losses[0] > 1
    assert losses[-1] <= 0.05
    assert metrics["accuracy/policy"] == metrics["accuracy/kicker"] == 1
