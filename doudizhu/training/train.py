"""A training run from start to finish: games, optimisation, and the closing report."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.evaluate import play_and_report
from doudizhu.errors import DoudizhuError
from doudizhu.files import write_bytes
from doudizhu.game.seat import Seat
from doudizhu.models.config import ModelConfig
from doudizhu.models.device import device_of, pick_device
from doudizhu.models.selfplay import Critic, SelfPlayModel
from doudizhu.models.weights import Model, build_model, load_weights
from doudizhu.progress import console
from doudizhu.roster import BUNDLED, load_agent, seat_names, weights_path
from doudizhu.shell import command_line
from doudizhu.training.config import TrainConfig
from doudizhu.training.data import load_games
from doudizhu.training.learner import Learner
from doudizhu.training.loop import optimise
from doudizhu.training.method import Method
from doudizhu.training.run import Run, new_run, resumed_run
from doudizhu.training.selection import Selector, plays
from doudizhu.training.selfplay import SelfPlay
from doudizhu.training.supervised import Supervised

_LARGE_MODEL = 10_000_000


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
        config = _shaped_like_init(config, overridden)
    with resumed_run(config, overridden) if config.resume else new_run(config) as run:
        try:
            _train(run)
        except KeyboardInterrupt:
            resume = command_line("doudizhu", "train", f"resume={run.folder}")
            console.print(f"Interrupted. To carry on: {resume}")
            raise
    return run.folder


def _shaped_like_init(config: TrainConfig, overridden: Collection[str]) -> TrainConfig:
    shape = load_weights(weights_path(str(config.init)))[0].config
    if isinstance(shape, ModelConfig):
        if "model" in overridden and config.model != shape:
            raise DoudizhuError(
                f"init={config.init} has another shape; leave out the model settings"
            )
        return replace(config, model=shape, selfplay=replace(config.selfplay, policy="cnn"))
    if config.method != "selfplay":
        raise DoudizhuError(f"init={config.init} is a self-play model; add method=selfplay")
    return replace(config, selfplay=replace(config.selfplay, policy="moves", shape=shape))


def _train(run: Run) -> None:
    config = run.config
    device = pick_device(config.device)
    opponent = load_agent(config.opponent, device=config.device)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(config.seed)
        model = _first_model(run).to(device)
        size = sum(parameter.numel() for parameter in model.parameters())
        effort = _effort(config, size, device)
        method = _method(run, model, effort)

    learner = Learner(method.networks, config)
    if run.checkpoint.exists():
        learner.restore(run.checkpoint)
        console.print(f"Resuming at step {learner.steps:,}.")
    run.save_settings()  # a resumed run's new settings are now known to work
    precision = str(learner.dtype or torch.float32).removeprefix("torch.")
    console.print(
        f"Training {size:,} weights on {method.source},"
        f" on {device} in {precision}, into {run.folder}"
    )
    optimise(run, method, learner, Selector(run, opponent, effort.check_deals))
    _report(run, method, effort)


def _first_model(run: Run) -> Model:
    """A checkpoint holds only the networks that learn, so the others come from the kept weights."""
    config = run.config
    if run.weights.exists():
        return load_weights(run.weights)[0]
    if config.init:
        return load_weights(weights_path(config.init))[0]
    scores_moves = config.method == "selfplay" and config.selfplay.policy == "moves"
    return build_model(config.selfplay.shape if scores_moves else config.model)


def _effort(config: TrainConfig, size: int, device: torch.device) -> _Effort:
    effort = _USUAL_EFFORT
    if size > _LARGE_MODEL and device.type == "cpu":
        console.print("This model needs a GPU. Here its steps are slow, and its matches kept tiny.")
        effort = _TOKEN_EFFORT
    return _Effort(*(getattr(config, name) or usual for name, usual in effort._asdict().items()))


def _method(run: Run, model: Model, effort: _Effort) -> Method:
    config = run.config
    if isinstance(model, SelfPlayModel):
        return SelfPlay(model, model.critic, config)
    if config.method == "selfplay":
        return SelfPlay(model, Critic(config.selfplay.shape).to(device_of(model)), config)
    return Supervised(model, load_games(run), config, effort.test_games)


def _report(run: Run, method: Method, effort: _Effort) -> None:
    """Measure the chosen weights as a user would load them, on fresh deals."""
    config = run.config
    best, notes = load_weights(weights_path(str(run.folder.absolute())))
    console.print(f"Measuring the weights of step {notes.get('step', 0):,}, which did best.")
    report = {"version": 1, **notes, **method.report(best.to(device_of(method.model)))}
    write_bytes(run.folder / "report.json", json.dumps(report, indent=2).encode() + b"\n")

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
