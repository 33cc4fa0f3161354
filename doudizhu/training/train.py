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
from doudizhu.models.device import describe_device, pick_device
from doudizhu.models.diagnosis import check_compiler
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.models.family import CardModel, Model
from doudizhu.models.weights import load_weights
from doudizhu.roster.loading import agent_of, load_selfplay
from doudizhu.roster.specs import AgentSpec, Python, Weights
from doudizhu.support.distributed import barrier, broadcast, is_leader, ranks
from doudizhu.support.files import write_bytes
from doudizhu.support.progress import console
from doudizhu.support.shell import command_line
from doudizhu.training.bidding import Bidding
from doudizhu.training.config import TrainConfig
from doudizhu.training.distillation import Distillation
from doudizhu.training.learner import Learner, Method
from doudizhu.training.loop import optimise
from doudizhu.training.run.card import write_card
from doudizhu.training.run.curves import read_curves, write_curves
from doudizhu.training.run.folder import Run
from doudizhu.training.run.opening import open_run
from doudizhu.training.run.stopping import naming_the_way_on, naming_what_to_lower
from doudizhu.training.selection import Selector, plays
from doudizhu.training.selfplay.method import SelfPlay
from doudizhu.training.sizing import sized_to_memory
from doudizhu.training.start import (
    critic_of,
    first_model,
    load_games,
    rating_knots,
    shaped_like_init,
)
from doudizhu.training.supervised.bids import BidImitation
from doudizhu.training.supervised.imitation import OptionImitation
from doudizhu.training.supervised.planes import Supervised

_LARGE_MODEL = 10_000_000
_SHORT_WARM_UP = 100


class _TestSizes(NamedTuple):
    check_deals: int
    final_deals: int
    test_games: int
    too_short: bool = False
    """Whether a check's match says nothing of which weights are better."""


_USUAL_SIZES = _TestSizes(check_deals=1000, final_deals=2000, test_games=5000)
_TINY_SIZES = _TestSizes(check_deals=2, final_deals=10, test_games=20, too_short=True)


def train(config: TrainConfig, overridden: Collection[str] = ()) -> Path:
    """Run or resume training, and return the run's folder.

    `overridden` names the settings that the user gave, as opposed to defaults.
    """
    if {"minutes", "steps"} & {*overridden} and "epochs" not in overridden:
        config = replace(config, epochs=None)  # a default must not cut short what was asked for
    if "learning_rate" in overridden and "warm_up_steps" not in overridden:  # nor hold it back
        config = replace(config, warm_up_steps=min(config.warm_up_steps, _SHORT_WARM_UP))
    if config.init and not config.resume:
        config = shaped_like_init(config, overridden)
    if config.method == "selfplay" and not config.resume:
        config = sized_to_memory(config, overridden, _device_of(config))
    with open_run(config, overridden) as run, naming_the_way_on(run):
        if ignored := [name for name in sorted(overridden) if not run.config.uses(name)]:
            console.print(f"This kind of run has no use for {', '.join(ignored)}.")
        device, opponent = _device_of(run.config), AgentSpec.parse(run.config.opponent)
        if run.config.compile:
            check_compiler(device)
        for part in run.parts:
            sizes = _train_part(run, part, device, opponent)
        _play_closing_match(run, opponent, sizes.final_deals)
        if is_leader():
            write_card(run)
    return run.folder


def _device_of(config: TrainConfig) -> torch.device:
    if ranks() > 1 and config.device.startswith(("cuda:", "mps")):
        raise DoudizhuError(
            f"device={config.device} would put all {ranks()} ranks on one GPU; use device=cuda,"
            " which spreads them over the cards, and choose those with CUDA_VISIBLE_DEVICES"
        )
    return pick_device(config.device)


def _train_part(run: Run, part: Run, device: torch.device, opponent: AgentSpec) -> _TestSizes:
    """Train one model, and report on the weights that were kept."""
    config, rival = part.config, agent_of(opponent, part.config.device)
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(config.seed)
        model = first_model(part).to(device)
        size = sum(parameter.numel() for parameter in model.parameters())
        sizes = _test_sizes(config, size, device)
        method = _method(run, config, model, sizes)

    learner = Learner(method.groups, config, method.epoch_size)
    if part.checkpoint.exists():
        learner.restore(part.checkpoint)
        console.print(f"Resuming at step {learner.steps:,}.")
    if is_leader():
        part.folder.mkdir(exist_ok=True)
        run.save_settings(describe_device(device))  # a resumed run's new settings are known to work
    precision = str(learner.evaluator.dtype or torch.float32).removeprefix("torch.")
    where = f"{ranks()} × {device.type}" if ranks() > 1 else describe_device(device)
    console.print(
        f"Training {size:,} weights on {method.source}, on {where} in {precision},"
        f" into {part.folder}"
    )
    if is_over := learner.share_done == 1:
        console.print("The run has had all its time or steps; raise them to train on.")
    elif learner.most_steps:
        console.print(
            f"So as not to overfit, it stops by step {learner.most_steps:,}"
            f" (epochs={config.epochs:g})."
        )
    if not broadcast(is_over and part.is_reported_at(learner.steps)):
        with naming_what_to_lower(run):
            selector = Selector(part, rival, sizes.check_deals, too_short=sizes.too_short)
            optimise(part, method, learner, selector, run.drop_results)
    if is_leader():
        _write_report(part, method, learner)
        write_curves(read_curves(part.tensorboard), part.curves)
    barrier()
    return sizes


def _test_sizes(config: TrainConfig, size: int, device: torch.device) -> _TestSizes:
    sizes = _USUAL_SIZES
    if size > _LARGE_MODEL and device.type == "cpu":
        is_cut = not (config.check_deals and config.final_deals)
        matches = ", and its matches kept tiny" * is_cut
        console.print(f"This model needs a GPU. Here its steps are slow{matches}.")
        sizes = _TINY_SIZES
        if not config.check_deals and config.select_by != "loss":
            kept = "the weights of least held-out loss" if config.imitates else "its latest weights"
            console.print(f"So it keeps {kept}, unless you give check_deals.")
    return _TestSizes(
        config.check_deals or sizes.check_deals,
        config.final_deals or sizes.final_deals,
        config.test_games or sizes.test_games,
        sizes.too_short and not config.check_deals,
    )


def _method(run: Run, config: TrainConfig, model: Model, sizes: _TestSizes) -> Method[Any]:
    """`model` is of a family that this method can train."""
    games = load_games(run) if config.imitates else None
    model.set_ratings(() if games is None else rating_knots(games))
    if model.ratings:
        lowest, *_, highest = model.ratings
        console.print(f"Learning the players' ratings too, from {lowest:.10g} to {highest:.10g}.")
    if games is not None:
        if isinstance(model, DeepRocket):
            return Supervised(model, games, config, sizes.test_games)
        if isinstance(model, CardModel):
            return OptionImitation(model, games, config, sizes.test_games)
        return BidImitation(cast(BidNetwork, model), games, config, sizes.test_games)
    if config.method == "bidding":
        teacher = _load_teacher("bidding.critic", config.bidding.critic, config.device)
        return Bidding(cast(BidNetwork, model), teacher.critic, config)
    if config.method == "distill":
        teacher = _load_teacher("teacher", config.teacher, config.device)
        return Distillation(cast(CardModel, model), teacher, config)
    return SelfPlay(cast(CardModel, model), critic_of(model, config.selfplay.shape), config)


def _load_teacher(setting: str, name: str, device: str) -> SelfPlayModel:
    try:
        return load_selfplay(Weights(name), device)
    except DoudizhuError as error:
        raise DoudizhuError(f"{setting} must be selfplay or a self-play run: {error}") from error


def _write_report(run: Run, method: Method[Any], learner: Learner) -> None:
    best, notes = load_weights(Weights(str(run.folder.absolute())).path(), run.config.code)
    step = notes.get("step", 0)
    console.print(
        f"Measuring the weights of step {step:,}, which were kept."
        if step
        else "No check beat the starting weights, so those are kept. Measuring them."
    )
    if not step and run.config.imitates and "selection_loss" not in notes:
        console.print("To keep the weights that play most like the games, use select_by=loss.")
    figures = method.report(best.to(method.model.device))
    size = sum(weight.numel() for weight in best.parameters())
    facts = {"last_step": learner.steps, "seconds": learner.seconds, "weights": size}
    report = {"version": 1, **notes, **facts, "ratings": best.ratings, **figures}
    write_bytes(run.report, json.dumps(report, indent=2).encode() + b"\n")


def _play_closing_match(run: Run, opponent: AgentSpec, deals: int) -> None:
    """With the kept weights as a user would load them, on fresh deals."""
    config, folder = run.config, run.match
    if is_leader():
        (folder / JOURNAL_FILE).unlink(missing_ok=True)  # other weights may have begun it
    weights = Weights.of_run(run.folder)
    ours = Python(config.code, weights) if config.code else weights
    seats = (ours if plays(config.role, seat) else opponent.seats[seat] for seat in Seat)
    name = str(AgentSpec(tuple(seats)))
    match = EvaluateConfig(name, config.opponent, deals, config.seed, config.workers, config.device)
    if config.method == "bidding":
        match = replace(match, agent=config.opponent, bidder=name, opponent_bidder="logic")
    play_and_report(match, folder)
    option = "--bidder" if config.method == "bidding" else "--agent"
    print("\nPlay against it: ", command_line("doudizhu", "play", option, name))
    print("See its curves:  ", command_line("tensorboard", "--logdir", str(run.folder)))
