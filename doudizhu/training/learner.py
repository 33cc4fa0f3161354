"""The networks under training: what a method gives them, one step, and the checkpoint."""

import inspect
import math
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TypeVar

import torch
from torch import Tensor, nn
from torch.nn.parallel import DistributedDataParallel

from doudizhu.errors import DoudizhuError
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import Model, ParameterGroup
from doudizhu.models.memory import is_out_of_memory
from doudizhu.models.migration import migrate_checkpoint, muon_moments
from doudizhu.models.tensor_file import load_tensors, save_tensors
from doudizhu.support.distributed import gradient_group, naming_a_lost_rank, ranks
from doudizhu.training.config import TrainConfig
from doudizhu.training.muon import Muon

_KIND = "checkpoint"
_MAX_GRADIENT_NORM = 1.0
_LEAST_STEPS = 100
_AVERAGED_PART = 4  # the mean of the weights is mostly that of the last quarter of the steps
Batch = TypeVar("Batch")

HELD_OUT_LOSS = "held_out_loss"
"""The figure of `measure` that `select_by=loss` goes by."""


class StepLoss(NamedTuple):
    loss: Tensor
    """This rank's part: the ranks' losses add up to that of the whole batch."""
    metrics: dict[str, Tensor]
    """For TensorBoard. The first also goes on the progress line."""


class _Networks(nn.ModuleDict):
    """DistributedDataParallel needs all of a step's network calls inside one `forward`."""

    def forward(self, compute_loss: Callable[[], StepLoss]) -> StepLoss:
        return compute_loss()


class Learner:
    def __init__(
        self, groups: dict[str, ParameterGroup], config: TrainConfig, epoch_size: int | None = None
    ) -> None:
        self.networks = _Networks({name: group.network for name, group in groups.items()})
        device = next(self.networks.parameters()).device
        self.evaluator = Evaluator(
            device, low_precision=config.mixed_precision, compiles=config.compile
        )
        self.steps = 0
        self.seconds = 0.0
        """Spent on optimisation alone."""
        self.most_steps = None
        """By `epochs`."""
        if config.epochs and epoch_size:
            steps = math.ceil(config.epochs * epoch_size / config.batch_size)
            self.most_steps = max(steps, _LEAST_STEPS)
        for group in groups.values():
            if group.channels_last and device.type != "mps":
                group.network.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._config, dtype = config, self.evaluator.dtype
        self._scaler = torch.amp.GradScaler(device.type, enabled=dtype == torch.float16)
        self._optimizers = _optimizers(groups.values(), config, dtype)
        self._means: dict[Tensor, Tensor] = {
            weight: weight.detach().clone()
            for weight in self.networks.parameters()
            if config.schedule == "averaged"
        }
        self._forward: Callable[[Callable[[], StepLoss]], StepLoss] = self.networks
        if ranks() > 1:
            # The buffers are constants. Older releases of torch have another name for the switch.
            is_new = "forward_sync_buffers" in inspect.signature(DistributedDataParallel).parameters
            no_sync: dict[str, Any] = {
                "forward_sync_buffers" if is_new else "broadcast_buffers": False
            }
            self._forward = DistributedDataParallel(
                self.networks,
                process_group=gradient_group(device),
                # A user's module may have a head that our loss leaves out.
                find_unused_parameters=config.network is not None,
                **no_sync,
            )

    @property
    def share_done(self) -> float:
        """By `steps` if they are set, which repeats exactly; otherwise by the clock.

        `epochs` may end the run sooner.
        """
        steps, minutes = self._config.steps, self._config.minutes
        share = self.steps / steps if steps else self.seconds / (60 * minutes)
        return min(max(share, self.steps / (self.most_steps or math.inf)), 1.0)

    @property
    def learning_rate(self) -> float:
        """A warm-up, then a straight line down to zero, unless the weights are averaged."""
        warm_up = min((self.steps + 1) / self._config.warm_up_steps, 1.0)
        rate = self._config.learning_rate * warm_up
        return rate if self._means else rate * (1 - self.share_done)

    def step(self, compute_loss: Callable[[], StepLoss]) -> dict[str, Tensor]:
        """Learn from one batch, and return its metrics."""
        self.networks.zero_grad()
        with naming_a_lost_rank():  # the gradients are averaged as they are computed
            loss, metrics = self._forward(compute_loss)
            torch.autograd.backward(self._scaler.scale(loss * ranks()))
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        for network in self.networks.values():
            _clip_gradients(network)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = self.learning_rate
            self._scaler.step(optimizer)
        self._scaler.update()
        for weight, mean in self._means.items():
            mean.lerp_(weight.detach(), _AVERAGED_PART / (self.steps + _AVERAGED_PART))
        self.steps += 1
        return metrics

    @contextmanager
    def averaged(self) -> Iterator[None]:
        """For this block, the networks hold the mean of their recent weights, if that is kept."""
        self._swap_means()
        try:
            yield
        finally:
            self._swap_means()

    @torch.no_grad()
    def _swap_means(self) -> None:
        for weight, mean in self._means.items():
            self._means[weight] = weight.clone()
            weight.copy_(mean)

    def save(self, path: Path) -> None:
        """One file, replaced atomically: a kill leaves the previous checkpoint whole."""
        tensors = {f"model/{name}": tensor for name, tensor in self.networks.state_dict().items()}
        for name, weight, optimizer in self._optimized_weights():
            tensors |= {f"{name}/{key}": value for key, value in optimizer.state[weight].items()}
            if self._means:
                tensors[f"{name}/mean"] = self._means[weight]
        fields = {"steps": self.steps, "seconds": self.seconds, "scaler": self._scaler.state_dict()}
        save_tensors(path, _KIND, tensors, fields)

    def restore(self, path: Path) -> None:
        tensors, fields = load_tensors(path, [_KIND], "a checkpoint")
        try:
            self._restore(tensors, fields)
        except (RuntimeError, LookupError, ValueError, TypeError) as error:
            if is_out_of_memory(error):
                raise
            raise DoudizhuError(f"{path} does not fit the settings of its run") from None

    def _restore(self, tensors: dict[str, Tensor], fields: dict[str, Any]) -> None:
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            group, name = key.split("/")
            groups[group][name] = tensor
        groups = migrate_checkpoint(groups)
        self.networks.load_state_dict(groups.pop("model"))
        for name, weight, optimizer in self._optimized_weights():
            state, stored = optimizer.state[weight], groups.get(name, {})
            if self._means:
                self._means[weight].copy_(stored.pop("mean", weight.detach()))
            if isinstance(optimizer, Muon):
                stored = muon_moments(stored)
            for key, saved in stored.items():
                # The fused optimiser walks raw memory, so moments must be laid out like weights.
                like = weight.new_empty(()) if key == "step" else torch.empty_like(weight)
                state[key] = like.copy_(saved)
        if fields["scaler"]:
            self._scaler.load_state_dict(fields["scaler"])
        self.steps, self.seconds = int(fields["steps"]), float(fields["seconds"])

    def _optimized_weights(self) -> Iterator[tuple[str, Tensor, torch.optim.Optimizer]]:
        names = {weight: name for name, weight in self.networks.named_parameters()}
        for optimizer in self._optimizers:
            for weight in optimizer.param_groups[0]["params"]:
                yield names[weight], weight, optimizer


def _clip_gradients(network: nn.Module) -> None:
    weights = list(network.parameters())
    norm = nn.utils.get_total_norm([weight.grad for weight in weights if weight.grad is not None])
    # After an overflow in float16, the scaler skips only the optimiser whose gradients overflowed.
    # A NaN norm would spread to the other optimiser's gradients; an infinite one zeroes them.
    nn.utils.clip_grads_with_norm_(weights, _MAX_GRADIENT_NORM, norm.nan_to_num(torch.inf))


def _optimizers(
    groups: Collection[ParameterGroup], config: TrainConfig, dtype: torch.dtype | None
) -> list[torch.optim.Optimizer]:
    layers = [
        layer for group in groups for layer in group.hidden_layers if config.optimizer == "muon"
    ]
    hidden = dict.fromkeys(
        weight for layer in layers for weight in layer.parameters() if weight.ndim > 1
    )
    rest = [
        weight for group in groups for weight in group.network.parameters() if weight not in hidden
    ]
    if config.optimizer == "sgd":
        return [torch.optim.SGD(rest, weight_decay=config.weight_decay, fused=True)]
    adamw = torch.optim.AdamW(rest, weight_decay=config.weight_decay, betas=(0.9, 0.99), fused=True)
    if not hidden:
        return [adamw]
    precision = torch.bfloat16 if dtype == torch.bfloat16 else torch.float32
    return [adamw, Muon(list(hidden), config.weight_decay, precision)]


class Method(Protocol[Batch]):
    model: Model
    """What plays, and is saved as the run's weights."""
    groups: dict[str, ParameterGroup]
    """All that learns."""
    source: str
    """What it learns from, in a few words."""
    epoch_size: int | None = None
    """About how many samples it has to learn from. None if it makes new ones for ever."""

    def batches(self, learner: Learner) -> Generator[Batch, None, None]:
        """This rank's, from the learner's step on. Each is learned before the next is asked for."""

    def loss(self, evaluator: Evaluator, batch: Batch) -> StepLoss:
        """It must depend on every weight of `groups` that requires a gradient."""

    def measure(self) -> tuple[dict[str, float], list[str]]:
        """At a check: figures for TensorBoard, and phrases for the progress line."""
        return {}, []

    def report(self, best: Model) -> dict[str, object]:
        """At the end: print what there is to say of the kept weights, and return it for JSON."""
        return {}
