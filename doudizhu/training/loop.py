"""The training loop that all methods share: steps, logs, checks and checkpoints."""

import math
import time
from contextlib import AbstractContextManager, closing, nullcontext
from functools import partial
from typing import Any

from torch import Tensor
from torch.utils.tensorboard import SummaryWriter

from doudizhu.errors import DoudizhuError
from doudizhu.support.distributed import barrier, is_leader, maximum
from doudizhu.support.progress import console, progress_bar
from doudizhu.training.interrupts import stop_requests
from doudizhu.training.learner import Learner
from doudizhu.training.method import Method
from doudizhu.training.run import Run
from doudizhu.training.selection import Selector

_SECONDS_BETWEEN_LOGS = 1.0


def optimise(run: Run, method: Method[Any], learner: Learner, selector: Selector) -> None:
    """Train to the end of the run. On Ctrl-C, save and raise KeyboardInterrupt."""
    config = run.config
    checks_done = int(learner.share_done * config.checks)
    saved_at = logged_at = began_at = learner.seconds
    first_step = learner.steps
    with (
        _board(run, learner.steps) as board,
        closing(method.batches(learner)) as batches,
        stop_requests() as stop,
        progress_bar("Training", 1.0) as update,
    ):
        # Imitation may be meant to give up strength. Other methods must beat their start.
        must_beat_start = config.init and config.method != "supervised" and selector.best is None
        if is_over := learner.share_done == 1:
            console.print("The run has had all its time or steps; raise them to train on.")
        if must_beat_start or is_over:
            _check(board, learner.steps, method, selector)
        while checks_done < config.checks:
            started = time.perf_counter()
            metrics = learner.step(partial(method.loss, learner.evaluator, next(batches)))
            # All ranks must keep one clock, and stop at one step.
            seconds, must_stop = maximum(time.perf_counter() - started, stop.is_set())
            learner.seconds += seconds

            checks_due = int(learner.share_done * config.checks)
            is_check = checks_due > checks_done
            must_save = is_check or learner.seconds - saved_at >= config.checkpoint_seconds
            if board and (must_save or learner.seconds - logged_at >= _SECONDS_BETWEEN_LOGS):
                # Over all steps, since in self-play some wait for a rollout and some do not.
                samples = (learner.steps - first_step) * config.batch_size
                status = _log(board, learner, metrics, samples / (learner.seconds - began_at))
                update(learner.share_done, status)
                logged_at = learner.seconds
            if is_check:
                _check(board, learner.steps, method, selector)
                checks_done, (must_stop,) = checks_due, maximum(stop.is_set())
            if (must_save or must_stop) and is_leader():
                learner.save(run.checkpoint)
                saved_at = learner.seconds
            if must_stop:
                barrier()  # torchrun ends every rank once one has gone
                raise KeyboardInterrupt


def _board(run: Run, step: int) -> AbstractContextManager[SummaryWriter | None]:
    """Events that a killed process wrote after its last checkpoint are dropped."""
    if not is_leader():
        return nullcontext()
    return closing(SummaryWriter(run.folder / "tensorboard", purge_step=step + 1))


def _log(board: SummaryWriter, learner: Learner, metrics: dict[str, Tensor], speed: float) -> str:
    """Write the step's figures to TensorBoard, and return them as a status line."""
    step, scalars = learner.steps, {name: float(value) for name, value in metrics.items()}
    if not all(map(math.isfinite, scalars.values())):
        raise DoudizhuError(f"the loss is not a number at step {step}; try a lower learning_rate")
    scalars |= {"speed/samples_per_second": speed, "learning_rate": learner.learning_rate}
    _add_scalars(board, step, scalars)
    headline = next(iter(scalars))
    return f"step {step:,}, {headline} {scalars[headline]:.3f}, {speed:,.0f} samples/s"


def _check(board: SummaryWriter | None, step: int, method: Method[Any], selector: Selector) -> None:
    """Measure the model, in the arena too, and keep it if it is the best yet."""
    result = selector.consider(method.model, step)
    if board:
        scalars, phrases = method.measure()
        scalars |= {"arena/wp": result.wp().value, "arena/adp": result.adp().value}
        _add_scalars(board, step, scalars)
        is_best = selector.best is not None and selector.best.step == step
        figures = ", ".join([*phrases, selector.describe(result)])
        console.print(f"Step {step:,}: {figures}{' (best yet)' if is_best else ''}")


def _add_scalars(board: SummaryWriter, step: int, scalars: dict[str, float]) -> None:
    for name, value in scalars.items():
        board.add_scalar(name, value, step)
    board.flush()
