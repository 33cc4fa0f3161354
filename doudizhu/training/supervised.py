"""The supervised training loop."""

import math
import time
from contextlib import closing

from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from doudizhu.agents.network import NetworkAgent
from doudizhu.errors import DoudizhuError
from doudizhu.jit import Rows
from doudizhu.progress import console, progress_bar
from doudizhu.training.accuracy import measure_accuracy, percent
from doudizhu.training.config import TrainConfig
from doudizhu.training.data import Batches, selection_of
from doudizhu.training.interrupts import stop_requests
from doudizhu.training.learner import Learner
from doudizhu.training.run import Run
from doudizhu.training.selection import Selector

_WARM_UP_STEPS = 100
_SECONDS_BETWEEN_LOGS = 1.0


def share_done(learner: Learner, config: TrainConfig) -> float:
    """By `steps` if they are set, which repeats exactly; otherwise by the clock."""
    done = learner.steps / config.steps if config.steps else learner.seconds / (60 * config.minutes)
    return min(done, 1.0)


def learning_rate(learner: Learner, config: TrainConfig) -> float:
    """A short warm-up, then a straight line down to zero."""
    warm_up = min((learner.steps + 1) / _WARM_UP_STEPS, 1.0)
    return config.learning_rate * warm_up * (1 - share_done(learner, config))


def optimise(run: Run, learner: Learner, games: Rows, selector: Selector, check_games: int) -> None:
    """Train to the end of the run. On Ctrl-C, save and raise KeyboardInterrupt."""
    config = run.config
    batches = Batches(games, config, learner.model.device)
    batches.at(0)  # compiling the kernels must not count against `minutes`
    checks_done = int(share_done(learner, config) * config.checks)
    saved_at = logged_at = learner.seconds
    logged_steps = learner.steps
    with (
        # Events that a killed process wrote after its last checkpoint are dropped.
        SummaryWriter(run.folder / "tensorboard", purge_step=learner.steps + 1) as board,
        closing(batches.starting_at(learner.steps)) as stream,
        stop_requests() as stop,
        progress_bar("Training", 1.0) as update,
    ):
        while checks_done < config.checks:
            started = time.perf_counter()
            rate = learning_rate(learner, config)
            metrics = learner.step(next(stream), rate)
            learner.seconds += time.perf_counter() - started

            checks_due = int(share_done(learner, config) * config.checks)
            is_check = checks_due > checks_done
            must_save = is_check or learner.seconds - saved_at >= config.checkpoint_seconds
            if must_save or learner.seconds - logged_at >= _SECONDS_BETWEEN_LOGS:
                speed = (
                    (learner.steps - logged_steps)
                    * config.batch_size
                    / (learner.seconds - logged_at)
                )
                status = _log(board, learner.steps, metrics, speed, rate)
                update(share_done(learner, config), status)
                logged_at, logged_steps = learner.seconds, learner.steps
            if is_check:
                _check(board, run, learner, games, selector, check_games)
                checks_done = checks_due
            if must_save or stop.is_set():
                learner.save(run.checkpoint)
                saved_at = learner.seconds
            if stop.is_set():
                raise KeyboardInterrupt


def _log(
    board: SummaryWriter, step: int, metrics: dict[str, Tensor], speed: float, rate: float
) -> str:
    """Write the step's figures to TensorBoard, and return them as a status line."""
    scalars = {name: float(value) for name, value in metrics.items()}
    if not all(map(math.isfinite, scalars.values())):
        raise DoudizhuError(f"the loss is not a number at step {step}; try a lower learning_rate")
    _add_scalars(board, step, {**scalars, "speed/samples_per_second": speed, "learning_rate": rate})
    return f"step {step:,}, loss {scalars['loss/policy']:.3f}, {speed:,.0f} samples/s"


def _check(
    board: SummaryWriter, run: Run, learner: Learner, games: Rows, selector: Selector, limit: int
) -> None:
    """Measure the model on held-out games and in the arena, and keep it if it is the best yet."""
    selection = selection_of(run.config)
    accuracy = measure_accuracy(NetworkAgent(learner.model), games, selection, limit)
    result = selector.consider(learner.model, learner.steps)
    scalars = {"arena/wp": result.wp().value, "arena/adp": result.adp().value}
    for role, shares in accuracy.summary().items():
        scalars |= {f"held_out_{column}/{role}": s for column, s in shares.items() if s is not None}
    _add_scalars(board, learner.steps, scalars)
    is_best = selector.best is not None and selector.best.step == learner.steps
    console.print(
        f"Step {learner.steps:,}: policy {percent(accuracy.share('policy_with_choice'))},"
        f" kickers {percent(accuracy.share('kicker_with_choice'))},"
        f" WP {result.wp().value:.3f} against {run.config.opponent}"
        + (" (best yet)" if is_best else "")
    )


def _add_scalars(board: SummaryWriter, step: int, scalars: dict[str, float]) -> None:
    for name, value in scalars.items():
        board.add_scalar(name, value, step)
    board.flush()
