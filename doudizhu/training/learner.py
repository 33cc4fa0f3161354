"""The networks under training: one optimisation step, and the checkpoint that holds it all."""

import functools
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar

import torch
from torch import Tensor, nn

from doudizhu.errors import DoudizhuError
from doudizhu.models.device import device_of, mixed_precision_dtype, staged_for
from doudizhu.models.tensor_file import load_tensors, save_tensors
from doudizhu.support.distributed import add_up
from doudizhu.support.jit import Rows
from doudizhu.training.config import TrainConfig
from doudizhu.training.muon import Muon

Output = TypeVar("Output")

_KIND = "checkpoint"
_MAX_GRADIENT_NORM = 1.0
_WARM_UP_STEPS = 100
_HIDDEN_LAYERS = re.compile(
    r"(policy|critic|guesser)\.(fold|blocks|summary|convolutions|trunk|option|judge)\."
)


class Learner:
    def __init__(self, networks: dict[str, nn.Module], config: TrainConfig) -> None:
        self.networks = nn.ModuleDict(networks)
        self.device = device_of(self.networks)
        self.dtype = mixed_precision_dtype(self.device) if config.mixed_precision else None
        self.steps = 0
        self.seconds = 0.0
        """Spent on optimisation alone."""
        if self.device.type != "mps":
            self.networks.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self._config = config
        self._scaler = torch.amp.GradScaler(self.device.type, enabled=self.dtype == torch.float16)
        self._optimizers = _optimizers(self.networks, config, self.dtype)
        self._compiled = functools.cache(torch.compile)

    @property
    def share_done(self) -> float:
        """By `steps` if they are set, which repeats exactly; otherwise by the clock."""
        steps, minutes = self._config.steps, self._config.minutes
        return min(self.steps / steps if steps else self.seconds / (60 * minutes), 1.0)

    @property
    def learning_rate(self) -> float:
        """A short warm-up, then a straight line down to zero."""
        warm_up = min((self.steps + 1) / _WARM_UP_STEPS, 1.0)
        return self._config.learning_rate * warm_up * (1 - self.share_done)

    def stage(self, *arrays: Rows) -> list[Tensor]:
        """Inputs for `forward`, from any thread."""
        return [staged_for(self.device, array) for array in arrays]

    def fetch(self, staged: Tensor) -> Tensor:
        # Only a copy from pinned memory is safe to leave running.
        return staged.to(self.device, non_blocking=self.device.type == "cuda")

    def tensor(self, array: Rows) -> Tensor:
        return self.fetch(*self.stage(array))

    def forward(self, network: Callable[..., Output], *inputs: Tensor) -> Output:
        """Call a network in the run's precision, compiled if the run asks for that."""
        if self._config.compile:
            network = self._compiled(network)
        with torch.autocast(self.device.type, self.dtype, enabled=self.dtype is not None):
            return network(*map(self.fetch, inputs))

    def step(self, loss: Tensor) -> None:
        self.networks.zero_grad()
        torch.autograd.backward(self._scaler.scale(loss))
        add_up([weight.grad for weight in self.networks.parameters() if weight.grad is not None])
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        for network in self.networks.values():
            _clip_gradients(network)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = self.learning_rate
            self._scaler.step(optimizer)
        self._scaler.update()
        self.steps += 1

    def save(self, path: Path) -> None:
        """One file, replaced atomically: a kill leaves the previous checkpoint whole."""
        tensors = {f"model/{name}": tensor for name, tensor in self.networks.state_dict().items()}
        for name, _, state in self._optimizer_states():
            tensors |= {f"{name}/{key}": tensor for key, tensor in state.items()}
        fields = {"steps": self.steps, "seconds": self.seconds, "scaler": self._scaler.state_dict()}
        save_tensors(path, _KIND, tensors, fields)

    def restore(self, path: Path) -> None:
        tensors, fields = load_tensors(path, [_KIND], "a checkpoint")
        try:
            self._restore(tensors, fields)
        except (RuntimeError, LookupError, ValueError, TypeError):
            raise DoudizhuError(f"{path} does not fit the settings of its run") from None

    def _restore(self, tensors: dict[str, Tensor], fields: dict[str, Any]) -> None:
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            group, name = key.split("/")
            groups[group][name] = tensor
        self.networks.load_state_dict(groups.pop("model"))
        for name, weight, state in self._optimizer_states():
            for key, saved in groups[name].items():
                # The fused optimiser walks raw memory, so moments must be laid out like weights.
                like = weight.new_empty(()) if key == "step" else torch.empty_like(weight)
                state[key] = like.copy_(saved)
        if fields["scaler"]:
            self._scaler.load_state_dict(fields["scaler"])
        self.steps, self.seconds = int(fields["steps"]), float(fields["seconds"])

    def _optimizer_states(self) -> Iterator[tuple[str, Tensor, dict[str, Tensor]]]:
        names = {weight: name for name, weight in self.networks.named_parameters()}
        for optimizer in self._optimizers:
            for weight in optimizer.param_groups[0]["params"]:
                yield names[weight], weight, optimizer.state[weight]


def _clip_gradients(network: nn.Module) -> None:
    weights = list(network.parameters())
    norm = nn.utils.get_total_norm([weight.grad for weight in weights if weight.grad is not None])
    # After an overflow in float16, the scaler stops only the optimiser whose gradients show it.
    # A norm that is no number would spoil those of the other, and an infinite one clears them.
    nn.utils.clip_grads_with_norm_(weights, _MAX_GRADIENT_NORM, norm.nan_to_num(torch.inf))


def _optimizers(
    networks: nn.Module, config: TrainConfig, dtype: torch.dtype | None
) -> list[torch.optim.Optimizer]:
    """Muon, if chosen, takes the matrices that `_HIDDEN_LAYERS` names, and AdamW the rest."""
    hidden: list[Tensor] = []
    rest: list[Tensor] = []
    for name, weight in networks.named_parameters():
        is_hidden = weight.ndim > 1 and _HIDDEN_LAYERS.match(name) and config.optimizer == "muon"
        (hidden if is_hidden else rest).append(weight)
    adamw = torch.optim.AdamW(rest, weight_decay=config.weight_decay, betas=(0.9, 0.99), fused=True)
    if not hidden:
        return [adamw]
    precision = torch.bfloat16 if dtype == torch.bfloat16 else torch.float32
    return [adamw, Muon(hidden, config.weight_decay, precision)]
