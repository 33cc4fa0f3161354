"""A training run from start to finish: games, optimisation, and the closing report."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch
from rich.console import Console

from doudizhu.agents.network import NetworkAgent
from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.evaluate import play_and_report
from doudizhu.errors import DoudizhuError
from doudizhu.files import write_bytes
from doudizhu.game.seat import Seat
from doudizhu.jit import Rows
from doudizhu.models.deeprocket import DeepRocket
from doudizhu.models.device import pick_device
from doudizhu.models.weights import load_weights
from doudizhu.progress import console
from doudizhu.roster import BUNDLED, load_agent, seat_names, weights_path
from doudizhu.shell import command_line
from doudizhu.training.accuracy import measure_accuracy
from doudizhu.training.config import TrainConfig
from doudizhu.training.data import load_games, selection_of
from doudizhu.training.learner import Learner
from doudizhu.training.run import Run, new_run, resumed_run
from doudizhu.training.selection import Selector, plays
from doudizhu.training.supervised import optimise

_LARGE_MODEL = 10_000_000
_TEST_GAMES_PER_CHECK_GAME = 10


class _Effort(NamedTuple):
    check_deals: int
    final_deals: int
    test_games: int


_USUAL_EFFORT = _Effort(check_deals=1000, final_deals=2000, test_games=5000)
_TOKEN_EFFORT = _Effort(check_deals=2, final_deals=10, test_games=10)


def train(config: TrainConfig, overridden: Collection[str] = ()) -> Path:
    """Run or resume training, and return the run's folder.

    `overridden` names the settings that the user gave, as opposed to defaults.
    """
    if config.init and not config.resume:
        model, _ = load_weights(weights_path(config.init))
        if "model" in overridden and config.model != model.config:
            raise DoudizhuError(
                f"init={config.init} has another shape; leave out the model settings"
            )
        config = replace(config, model=model.config)
    with resumed_run(config, overridden) if config.resume else new_run(config) as run:
        try:
            _train(run)
        except KeyboardInterrupt:
            resume = command_line("doudizhu", "train", f"resume={run.folder}")
            console.print(f"Interrupted. To carry on: {resume}")
            raise
    return run.folder


def _train(run: Run) -> None:
    config = run.config
    device = pick_device(config.device)
    opponent = load_agent(config.opponent, device=config.device)
    games = load_games(run)
    learner = _learner(run, device)
    run.save_settings()  # a resumed run's new settings are now known to work

    size = sum(parameter.numel() for parameter in learner.model.parameters())
    precision = str(learner.dtype or torch.float32).removeprefix("torch.")
    console.print(
        f"Training the {config.model.architecture} model ({size:,} weights)"
        f" on {len(games):,} games, on {device} in {precision}, into {run.folder}"
    )
    effort = _USUAL_EFFORT
    if size > _LARGE_MODEL and device.type == "cpu":
        console.print("This model needs a GPU. Here its steps are slow, and its matches kept tiny.")
        effort = _TOKEN_EFFORT
    effort = _Effort(*(getattr(config, name) or usual for name, usual in effort._asdict().items()))

    selector = Selector(run, opponent, effort.check_deals)
    optimise(run, learner, games, selector, max(effort.test_games // _TEST_GAMES_PER_CHECK_GAME, 1))
    _report(run, games, effort)


def _learner(run: Run, device: torch.device) -> Learner:
    config = run.config
    is_resumed = run.checkpoint.exists()
    if config.init and not is_resumed:
        model, _ = load_weights(weights_path(config.init))
    else:
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(config.seed)
            model = DeepRocket(config.model)
    learner = Learner(model, config, device)
    if is_resumed:
        learner.restore(run.checkpoint)
        console.print(f"Resuming at step {learner.steps:,}.")
    return learner


def _report(run: Run, games: Rows, effort: _Effort) -> None:
    """Measure the chosen weights as a user would load them, on fresh deals."""
    config = run.config
    model, notes = load_weights(weights_path(str(run.folder.absolute())))
    console.print(f"Measuring the weights of step {notes.get('step', 0):,}, which did best.")
    agent = NetworkAgent(model.to(pick_device(config.device)))
    accuracy = measure_accuracy(agent, games, selection_of(config), effort.test_games)
    report = {"version": 1, "games": len(games), "held_out_games_tested": accuracy.games, **notes}
    report["accuracy"] = accuracy.summary()
    write_bytes(run.folder / "report.json", json.dumps(report, indent=2).encode() + b"\n")

    out = Console(markup=False, emoji=False, highlight=False)
    out.print(f"\nAccuracy on {accuracy.games:,} held-out games", style="bold")
    out.print(accuracy.table())
    spec = _agent_spec(run)
    match = EvaluateConfig(
        agent=spec,
        opponent=config.opponent,
        deals=effort.final_deals,
        seed=config.seed,
        rules="standard",
        workers=config.workers,
        device=config.device,
        out=None,
    )
    play_and_report(match, run.folder / "match")
    print("\nPlay against it: ", command_line("doudizhu", "play", "--terminal", "--agent", spec))
    print("See its curves:  ", command_line("tensorboard", "--logdir", str(run.folder)))


def _agent_spec(run: Run) -> str:
    ours = str(run.weights if str(run.folder) in BUNDLED else run.folder)
    if run.config.role == "all":
        return ours
    others = seat_names(run.config.opponent)
    return "+".join(ours if plays(run.config.role, seat) else others[seat] for seat in Seat)
