"""The networks under training: one optimisation step, and the checkpoint that holds it all."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from doudizhu.errors import DoudizhuError
from doudizhu.models.deeprocket import DeepRocket
from doudizhu.models.device import mixed_precision_dtype
from doudizhu.models.tensor_file import load_tensors, save_tensors
from doudizhu.training.config import TrainConfig
from doudizhu.training.data import Batch
from doudizhu.training.muon import Muon

_KIND = "supervised checkpoint"
_MAX_GRADIENT_NORM = 1.0
_HIDDEN_LAYERS = re.compile(r"policy\.(fold|blocks|summary|convolutions)\.")


class Learner:
    def __init__(self, model: DeepRocket, config: TrainConfig, device: torch.device) -> None:
        self.model = model.to(device)
        self.steps = 0
        self.seconds = 0.0
        """Spent on optimisation alone."""
        if device.type != "mps":
            self.model.to(memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.dtype = mixed_precision_dtype(device) if config.mixed_precision else None
        self._device = device
        self._scaler = torch.amp.GradScaler("cuda", enabled=self.dtype == torch.float16)
        self._optimizers = _optimizers(model, config, self.dtype)
        self._logits: dict[str, Callable[..., Tensor]] = {
            "policy": model.action_logits,
            "kicker": model.kicker_logits,
        }
        if config.compile:
            self._logits = {name: torch.compile(logits) for name, logits in self._logits.items()}

    def step(self, batch: Batch, learning_rate: float) -> dict[str, Tensor]:
        """Learn from one batch. Its losses and accuracies stay on the device, so nothing waits."""
        metrics = {}
        self.model.zero_grad()
        for name, samples in (("policy", batch.policy), ("kicker", batch.kicker)):
            if samples is None:
                continue
            inputs, labels = samples.to(self._device)
            with torch.autocast(self._device.type, self.dtype, enabled=self.dtype is not None):
                logits = self._logits[name](*inputs)
            loss = nn.functional.cross_entropy(logits, labels)
            torch.autograd.backward(self._scaler.scale(loss))
            metrics[f"loss/{name}"] = loss.detach()
            metrics[f"accuracy/{name}"] = (logits.argmax(dim=1) == labels).float().mean()
        for optimizer in self._optimizers:
            self._scaler.unscale_(optimizer)
        for network in (self.model.policy, self.model.kicker):
            nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM, foreach=True)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate
            self._scaler.step(optimizer)
        self._scaler.update()
        self.steps += 1
        return metrics

    def save(self, path: Path) -> None:
        """One file, replaced atomically: a kill leaves the previous checkpoint whole."""
        tensors = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        for name, _, state in self._optimizer_states():
            tensors |= {f"{name}/{key}": tensor for key, tensor in state.items()}
        fields = {"steps": self.steps, "seconds": self.seconds, "scaler": self._scaler.state_dict()}
        save_tensors(path, _KIND, tensors, fields)

    def restore(self, path: Path) -> None:
        tensors, fields = load_tensors(path, _KIND)
        try:
            self._restore(tensors, fields)
        except (RuntimeError, LookupError, ValueError, TypeError):
            raise DoudizhuError(f"{path} does not fit the settings of its run") from None

    def _restore(self, tensors: dict[str, Tensor], fields: dict[str, Any]) -> None:
        groups: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, tensor in tensors.items():
            group, name = key.split("/")
            groups[group][name] = tensor
        self.model.load_state_dict(groups.pop("model"))
        for name, weight, state in self._optimizer_states():
            for key, saved in groups[name].items():
                # The fused optimiser walks raw memory, so moments must be laid out like weights.
                like = weight.new_empty(()) if key == "step" else torch.empty_like(weight)
                state[key] = like.copy_(saved)
        if fields["scaler"]:
            self._scaler.load_state_dict(fields["scaler"])
        self.steps, self.seconds = int(fields["steps"]), float(fields["seconds"])

    def _optimizer_states(self) -> Iterator[tuple[str, Tensor, dict[str, Tensor]]]:
        names = {weight: name for name, weight in self.model.named_parameters()}
        for optimizer in self._optimizers:
            for weight in optimizer.param_groups[0]["params"]:
                yield names[weight], weight, optimizer.state[weight]


def _optimizers(
    model: DeepRocket, config: TrainConfig, dtype: torch.dtype | None
) -> list[torch.optim.Optimizer]:
    """Muon, if chosen, takes the policy's hidden matrices, and AdamW everything else."""
    hidden: list[Tensor] = []
    rest: list[Tensor] = []
    for name, weight in model.named_parameters():
        is_hidden = weight.ndim > 1 and _HIDDEN_LAYERS.match(name) and config.optimizer == "muon"
        (hidden if is_hidden else rest).append(weight)
    adamw = torch.optim.AdamW(rest, weight_decay=config.weight_decay, betas=(0.9, 0.99), fused=True)
    if not hidden:
        return [adamw]
    precision = torch.bfloat16 if dtype == torch.bfloat16 else torch.float32
    return [adamw, Muon(hidden, config.weight_decay, precision)]
