"""The training loop that all methods share: steps, logs, checks and checkpoints."""

import math
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict
from functools import partial
from threading import Event
from typing import Any

from torch import Tensor

from doudizhu.errors import DoudizhuError
from doudizhu.support.distributed import barrier, is_leader, maximum
from doudizhu.support.progress import console, progress_bar
from doudizhu.training.learner import HELD_OUT_LOSS, Learner, Method
from doudizhu.training.run.board import Board
from doudizhu.training.run.folder import Run
from doudizhu.training.run.stopping import stop_requests
from doudizhu.training.selection import Selector
from doudizhu.training.threads import tuned_threads

_SECONDS_BETWEEN_LOGS = 1.0
_COMPILING_STEPS = 3  # torch compiles again when it first sees that a size varies


class _Clock:
    """Keeps `learner.seconds`, and whether to stop, the same on all ranks."""

    def __init__(self, learner: Learner, stop: Event) -> None:
        self.must_stop = False
        self._learner, self._stop, self._counted_to = learner, stop, time.perf_counter()

    def tick(self) -> None:
        """Count the time since the last tick. A GPU may still be working on that time's steps."""
        now = time.perf_counter()
        seconds, must_stop = maximum(now - self._counted_to, self._stop.is_set())
        self._learner.seconds += seconds
        self._counted_to, self.must_stop = now, bool(must_stop)

    def skip(self) -> None:
        """Leave the time since the last tick uncounted."""
        self._counted_to = time.perf_counter()
        self.tick()


def optimise(
    run: Run, method: Method[Any], learner: Learner, selector: Selector, on_save: Callable[[], None]
) -> None:
    """Train to the end of the run. On Ctrl-C, save and raise KeyboardInterrupt."""
    config, board = run.config, Board(run.tensorboard, learner.steps) if is_leader() else None
    if board:
        board.add_hyperparameters(asdict(config))
    checks_done = int(learner.share_done * config.checks)
    saved_at = logged_at = began_at = learner.seconds
    timed_from = learner.steps + _COMPILING_STEPS * config.compile

    def is_check_due() -> bool:
        return int(learner.share_done * config.checks) > checks_done

    with (
        closing(method.batches(learner)) as batches,
        stop_requests() as stop,
        tuned_threads(config, method.model.device) as tune_threads,
        progress_bar("Training", 1.0) as update,
    ):
        must_beat_start = config.init and selector.best is None
        if must_beat_start or learner.share_done == 1:  # its last check may have been cut off
            _check(board, learner, method, selector)
        clock = _Clock(learner, stop)
        while checks_done < config.checks:
            metrics = learner.step(partial(method.loss, learner.evaluator, next(batches)))
            if learner.steps <= timed_from:
                learner.evaluator.synchronize()
                clock.skip()
            clock.tick()
            tune_threads(learner.seconds)
            must_save = learner.seconds - saved_at >= config.checkpoint_seconds
            must_log = learner.seconds - logged_at >= _SECONDS_BETWEEN_LOGS
            if not (must_log or must_save or is_check_due() or clock.must_stop):
                continue

            learner.evaluator.synchronize()  # only here do timed steps wait for the device
            clock.tick()
            logged_at = learner.seconds
            if board:
                # Over all steps, since in self-play some wait for a rollout and some do not.
                samples = max(learner.steps - timed_from, 0) * config.batch_size
                seconds = learner.seconds - began_at
                speed = samples / seconds if seconds else 0.0
                update(learner.share_done, _log(board, learner, metrics, speed))
            if must_save or is_check_due() or clock.must_stop:
                if is_leader():
                    learner.save(run.checkpoint)  # first, so that a failed check loses nothing
                    on_save()
                barrier()  # or torchrun could end the leader in the middle of its last save
                if is_check_due():
                    _check(board, learner, method, selector)
                    checks_done = int(learner.share_done * config.checks)
                clock.skip()
                if clock.must_stop:
                    raise KeyboardInterrupt
                saved_at = learner.seconds


def _log(board: Board, learner: Learner, metrics: dict[str, Tensor], speed: float) -> str:
    """Write the step's figures to TensorBoard, and return them as a status line."""
    step, scalars = learner.steps, {name: float(value) for name, value in metrics.items()}
    if not all(map(math.isfinite, scalars.values())):
        raise DoudizhuError(f"the loss is not a number at step {step}; try a lower learning_rate")
    scalars |= {"speed/samples_per_second": speed, "learning_rate": learner.learning_rate}
    board.add_scalars(step, scalars)
    headline = next(iter(scalars))
    return f"step {step:,}, {headline} {scalars[headline]:.3f}, {speed:,.0f} samples/s"


def _check(board: Board | None, learner: Learner, method: Method[Any], selector: Selector) -> None:
    """Measure the model, in the arena too, and keep it if it is the best yet."""
    step = learner.steps
    with learner.averaged():
        scalars, phrases = method.measure() if board else ({}, [])
        result = selector.consider(method.model, step, scalars.get(HELD_OUT_LOSS))
    if board:
        scalars |= {"arena/wp": result.wp().value, "arena/adp": result.adp().value}
        board.add_scalars(step, scalars)
        console.print(f"Step {step:,}: {', '.join([*phrases, selector.describe(result, step)])}")
