"""The networks under training: one optimisation step, and the checkpoint that holds it all."""

from collections import defaultdict
from collections.abc import Callable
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

_KIND = "supervised checkpoint"
_MAX_GRADIENT_NORM = 1.0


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
        self._optimizer = torch.optim.AdamW(
            model.parameters(), weight_decay=config.weight_decay, betas=(0.9, 0.99), fused=True
        )
        self._logits: dict[str, Callable[..., Tensor]] = {
            "policy": model.action_logits,
            "kicker": model.kicker_logits,
        }
        if config.compile:
            self._logits = {name: torch.compile(logits) for name, logits in self._logits.items()}

    def step(self, batch: Batch, learning_rate: float) -> dict[str, Tensor]:
        """Learn from one batch. Its losses and accuracies stay on the device, so nothing waits."""
        metrics = {}
        self._optimizer.zero_grad()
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
        self._scaler.unscale_(self._optimizer)
        for network in (self.model.policy, self.model.kicker):
            nn.utils.clip_grad_norm_(network.parameters(), _MAX_GRADIENT_NORM, foreach=True)
        self._optimizer.param_groups[0]["lr"] = learning_rate
        self._scaler.step(self._optimizer)
        self._scaler.update()
        self.steps += 1
        return metrics

    def save(self, path: Path) -> None:
        """One file, replaced atomically: a kill leaves the previous checkpoint whole."""
        tensors = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        for index, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{index}/{name}": tensor for name, tensor in state.items()}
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
        parameters = list(self.model.parameters())
        # The fused optimiser walks raw memory, so its moments must be laid out like the weights.
        states = {
            int(index): {
                name: tensor
                if name == "step"
                else torch.empty_like(parameters[int(index)]).copy_(tensor)
                for name, tensor in state.items()
            }
            for index, state in groups.items()
        }
        self._optimizer.load_state_dict({**self._optimizer.state_dict(), "state": states})
        if fields["scaler"]:
            self._scaler.load_state_dict(fields["scaler"])
        self.steps, self.seconds = int(fields["steps"]), float(fields["seconds"])
