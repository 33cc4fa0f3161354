"""A training run from start to finish: games, optimisation, and the closing report."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import torch

from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.evaluate import play_and_report
from doudizhu.arena.journal import JOURNAL_FILE
from doudizhu.game.seat import Seat
from doudizhu.models.device import device_of, pick_device
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.models.weights import Model, load_weights
from doudizhu.roster.loading import (
    RESERVED_NAMES,
    load_agent,
    load_selfplay,
    seat_names,
    weights_path,
)
from doudizhu.support.distributed import is_leader, ranks, wait_for_all
from doudizhu.support.files import write_bytes
from doudizhu.support.progress import console
from doudizhu.support.shell import command_line
from doudizhu.training.bidding import Bidding
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner
from doudizhu.training.loop import optimise
from doudizhu.training.method import Method
from doudizhu.training.run import Run, open_run
from doudizhu.training.selection import Selector, plays
from doudizhu.training.selfplay.method import SelfPlay
from doudizhu.training.start import critic_for_cnn, first_model, shaped_like_init
from doudizhu.training.supervised.data import load_games
from doudizhu.training.supervised.method import Supervised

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
        config = shaped_like_init(config, overridden)
    with open_run(config, overridden) as run:
        if ignored := [name for name in sorted(overridden) if not run.config.uses(name)]:
            console.print(f"This kind of run has no use for {', '.join(ignored)}.")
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
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(config.seed)
        model = first_model(run).to(device)
        size = sum(parameter.numel() for parameter in model.parameters())
        effort = _effort(config, size, device)
        method = _method(run, model, effort)

    learner = Learner(method.networks, config)
    if run.checkpoint.exists():
        learner.restore(run.checkpoint)
        console.print(f"Resuming at step {learner.steps:,}.")
    if is_leader():
        run.save_settings()  # a resumed run's new settings are now known to work
    precision = str(learner.dtype or torch.float32).removeprefix("torch.")
    console.print(
        f"Training {size:,} weights on {method.source},"
        f" on {f'{ranks()} × {device.type}' if ranks() > 1 else device} in {precision},"
        f" into {run.folder}"
    )
    optimise(run, method, learner, Selector(run, opponent, effort.check_deals))
    _report(run, method, effort)


def _effort(config: TrainConfig, size: int, device: torch.device) -> _Effort:
    effort = _USUAL_EFFORT
    if size > _LARGE_MODEL and device.type == "cpu":
        console.print("This model needs a GPU. Here its steps are slow, and its matches kept tiny.")
        effort = _TOKEN_EFFORT
    return _Effort(*(getattr(config, name) or usual for name, usual in effort._asdict().items()))


def _method(run: Run, model: Model, effort: _Effort) -> Method:
    config = run.config
    if isinstance(model, BidNetwork):
        return Bidding(model, load_selfplay(config.bidding.critic, config.device).critic, config)
    if isinstance(model, SelfPlayModel):
        return SelfPlay(model, model.critic, config)
    if config.method == "selfplay":
        return SelfPlay(model, critic_for_cnn(config.selfplay.shape).to(device_of(model)), config)
    return Supervised(model, load_games(run), config, effort.test_games)


def _report(run: Run, method: Method, effort: _Effort) -> None:
    """Measure the chosen weights as a user would load them, on fresh deals."""
    config, folder = run.config, run.folder / "match"
    if is_leader():
        best, notes = load_weights(weights_path(str(run.folder.absolute())))
        step = notes.get("step", 0)
        console.print(
            f"Measuring the weights of step {step:,}, which did best."
            if step
            else "No check beat the starting weights, so those are kept. Measuring them."
        )
        report = {"version": 1, **notes, **method.report(best.to(device_of(method.model)))}
        write_bytes(run.folder / "report.json", json.dumps(report, indent=2).encode() + b"\n")
        (folder / JOURNAL_FILE).unlink(missing_ok=True)  # other weights may have begun it
    wait_for_all()

    spec = _agent_spec(run)
    match = EvaluateConfig(
        spec, config.opponent, effort.final_deals, config.seed, config.workers, config.device
    )
    if config.method == "bidding":
        match = replace(match, agent=config.opponent, bidder=spec, opponent_bidder="logic")
    play_and_report(match, folder)
    option = "--bidder" if config.method == "bidding" else "--agent"
    print("\nPlay against it: ", command_line("doudizhu", "play", option, spec))
    print("See its curves:  ", command_line("tensorboard", "--logdir", str(run.folder)))


def _agent_spec(run: Run) -> str:
    ours = str(run.weights if str(run.folder) in RESERVED_NAMES else run.folder)
    if run.config.role == "all":
        return ours
    others = seat_names(run.config.opponent)
    return "+".join(ours if plays(run.config.role, seat) else others[seat] for seat in Seat)
