"""A training run from start to finish: games, optimisation, and the closing report."""

import json
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, cast

import torch

from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.evaluate import play_and_report
from doudizhu.arena.journal import JOURNAL_FILE
from doudizhu.errors import DoudizhuError
from doudizhu.game.seat import Seat
from doudizhu.models.device import pick_device
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.family import CardModel, Model
from doudizhu.models.weights import load_weights
from doudizhu.roster.loading import agent_of, load_selfplay
from doudizhu.roster.specs import AgentSpec, Weights
from doudizhu.support.distributed import barrier, is_leader, ranks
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
from doudizhu.training.start import critic_of, first_model, shaped_like_init
from doudizhu.training.supervised.games import load_games
from doudizhu.training.supervised.method import Supervised

_LARGE_MODEL = 10_000_000


class _TestSizes(NamedTuple):
    check_deals: int
    final_deals: int
    test_games: int


_USUAL_SIZES = _TestSizes(check_deals=1000, final_deals=2000, test_games=5000)
_TINY_SIZES = _TestSizes(check_deals=2, final_deals=10, test_games=10)


def train(config: TrainConfig, overridden: Collection[str] = ()) -> Path:
    """Run or resume training, and return the run's folder.

    `overridden` names the settings that the user gave, as opposed to defaults.
    """
    if {"selfplay.gae_lambda", "selfplay.trace"} <= {*overridden}:
        raise DoudizhuError("selfplay.trace is an alias of selfplay.gae_lambda; give only one")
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
    opponent_spec = AgentSpec.parse(config.opponent)
    opponent = agent_of(opponent_spec, config.device)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(config.seed)
        model = first_model(run).to(device)
        size = sum(parameter.numel() for parameter in model.parameters())
        sizes = _test_sizes(config, size, device)
        method = _method(run, model, sizes)

    learner = Learner(method.groups, config)
    if run.checkpoint.exists():
        learner.restore(run.checkpoint)
        console.print(f"Resuming at step {learner.steps:,}.")
    if is_leader():
        run.save_settings()  # a resumed run's new settings are now known to work
    precision = str(learner.evaluator.dtype or torch.float32).removeprefix("torch.")
    console.print(
        f"Training {size:,} weights on {method.source},"
        f" on {f'{ranks()} × {device.type}' if ranks() > 1 else device} in {precision},"
        f" into {run.folder}"
    )
    optimise(run, method, learner, Selector(run, opponent, sizes.check_deals))
    _report(run, method, sizes, opponent_spec)


def _test_sizes(config: TrainConfig, size: int, device: torch.device) -> _TestSizes:
    sizes = _USUAL_SIZES
    if size > _LARGE_MODEL and device.type == "cpu":
        console.print("This model needs a GPU. Here its steps are slow, and its matches kept tiny.")
        sizes = _TINY_SIZES
    return _TestSizes(*(getattr(config, name) or usual for name, usual in sizes._asdict().items()))


def _method(run: Run, model: Model, sizes: _TestSizes) -> Method[Any]:
    """`model` is of a family that lists this method."""
    config = run.config
    if config.method == "bidding":
        teacher = load_selfplay(Weights(config.bidding.critic), config.device)
        return Bidding(model, teacher.critic, config)
    if config.method == "selfplay":
        return SelfPlay(cast(CardModel, model), critic_of(model, config.selfplay.shape), config)
    return Supervised(cast(DeepRocket, model), load_games(run), config, sizes.test_games)


def _report(run: Run, method: Method[Any], sizes: _TestSizes, opponent: AgentSpec) -> None:
    """Measure the chosen weights as a user would load them, on fresh deals."""
    config, folder = run.config, run.folder / "match"
    if is_leader():
        best, notes = load_weights(Weights(str(run.folder.absolute())).path())
        step = notes.get("step", 0)
        console.print(
            f"Measuring the weights of step {step:,}, which did best."
            if step
            else "No check beat the starting weights, so those are kept. Measuring them."
        )
        report = {"version": 1, **notes, **method.report(best.to(method.model.device))}
        write_bytes(run.folder / "report.json", json.dumps(report, indent=2).encode() + b"\n")
        (folder / JOURNAL_FILE).unlink(missing_ok=True)  # other weights may have begun it
    barrier()

    ours = Weights.of_run(run.folder)
    spec = str(
        AgentSpec(
            tuple(ours if plays(config.role, seat) else opponent.seats[seat] for seat in Seat)
        )
    )
    match = EvaluateConfig(
        spec, config.opponent, sizes.final_deals, config.seed, config.workers, config.device
    )
    if config.method == "bidding":
        match = replace(match, agent=config.opponent, bidder=spec, opponent_bidder="logic")
    play_and_report(match, folder)
    option = "--bidder" if config.method == "bidding" else "--agent"
    print("\nPlay against it: ", command_line("doudizhu", "play", option, spec))
    print("See its curves:  ", command_line("tensorboard", "--logdir", str(run.folder)))
