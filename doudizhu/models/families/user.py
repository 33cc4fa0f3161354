"""A user's own torch module in the place of DeepRocket's policy.

Its weights file names no code: the module always comes from the caller.
"""

import inspect
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Self

import torch
from torch import Tensor, nn

from doudizhu.errors import DoudizhuError
from doudizhu.features.policy import POLICY_INPUT_SHAPES
from doudizhu.game.packed.actions import NUM_ACTIONS
from doudizhu.models.config import ModelConfig
from doudizhu.models.families.deeprocket import DeepRocket, kicker_of_shape
from doudizhu.models.family import CardModel, ParameterGroup
from doudizhu.models.memory import is_out_of_memory
from doudizhu.user_code.failures import WrongAnswerError, described, reported
from doudizhu.user_code.names import CodeName

_mode_lock = threading.Lock()
_evaluations: dict[nn.Module, tuple[int, list[nn.Module]]] = {}
"""For each module in use: how many calls are running, and which layers were in training mode."""


class UserNetwork(nn.Module):
    """Calls a user's module as our own are called, and checks what it returns.

    Without gradients it runs in eval mode, and is then left as it was. With the `name` that it has
    on a command line, its exceptions become reports.
    """

    def __init__(self, module: nn.Module, outputs: int, name: CodeName | None = None) -> None:
        super().__init__()
        if not isinstance(module, nn.Module):
            raise DoudizhuError(f"a network must be a torch.nn.Module, not {described(module)}")
        self.module, self._outputs, self._name = module, outputs, name
        self._takes_context = _takes_context(module)

    def forward(self, planes: Tensor, context: Tensor | None) -> Tensor:
        inputs = (planes, context) if self._takes_context and context is not None else (planes,)
        is_training = torch.is_grad_enabled()
        with nullcontext() if is_training else _in_eval_mode(self.module):
            output = self._run(*inputs)
        logits = output[0] if isinstance(output, tuple) else output
        if not isinstance(logits, Tensor) or logits.shape != (len(planes), self._outputs):
            found = (
                f"shape {list(logits.shape)}" if isinstance(logits, Tensor) else described(logits)
            )
            raise WrongAnswerError(
                f"{type(self.module).__name__} must return logits of shape"
                f" [{len(planes)}, {self._outputs}] for a batch of {len(planes)}, not {found}"
            )
        # Minus infinity is left to the mask, so that a legal choice always wins.
        return logits if is_training else logits.float().nan_to_num()

    def _run(self, *inputs: Tensor) -> object:
        try:
            return self.module(*inputs)
        except Exception as error:
            if self._name is None or is_out_of_memory(error):
                raise
            shapes = " and ".join(str(list(tensor.shape)) for tensor in inputs)
            with reported(f"{self._name} failed on input of shape {shapes}"):
                raise


class UserModel(DeepRocket):
    """Of its config, only the kicker network's shape counts."""

    kind = "user"
    setting = None  # type: ignore[assignment]

    def __init__(self, config: ModelConfig, policy: UserNetwork, kicker: nn.Module) -> None:
        CardModel.__init__(self, config)
        self.policy, self.kicker = policy, kicker  # type: ignore[assignment]

    @classmethod
    def around(cls, policy: UserNetwork, config: ModelConfig) -> Self:
        """With a new kicker network."""
        return cls(config, policy, kicker_of_shape(config))

    @property
    def device(self) -> torch.device:
        return next(self.parameters(), torch.empty(0)).device

    def set_ratings(self, knots: tuple[float, ...]) -> None:
        """A user's module has no input for one."""

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        return {
            "policy": ParameterGroup(self.policy, channels_last=False),
            "kicker": ParameterGroup(self.kicker),
        }


def policy_of(code: CodeName) -> UserNetwork:
    """The module that `code` names, on the CPU. A trial call shows its faults at once."""
    policy = UserNetwork(code.build(), NUM_ACTIONS, code).cpu()
    planes, context, _ = (torch.zeros(2, *shape) for shape in POLICY_INPUT_SHAPES)
    with torch.no_grad():
        policy(planes, context)
    return policy


def _takes_context(module: nn.Module) -> bool:
    """torch's wrappers accept any arguments, so the module within them decides."""
    if isinstance(module, nn.DataParallel | nn.parallel.DistributedDataParallel):
        return _takes_context(module.module)
    if hasattr(module, "_orig_mod"):  # from torch.compile
        return _takes_context(module.get_submodule("_orig_mod"))
    if schema := getattr(module.forward, "schema", None):  # TorchScript's, which counts self
        return len(schema.arguments) > 2
    parameters = inspect.signature(module.forward).parameters.values()
    kinds = [parameter.kind for parameter in parameters]
    positional = [kind for kind in kinds if kind <= inspect.Parameter.VAR_POSITIONAL]
    return len(positional) > 1 or inspect.Parameter.VAR_POSITIONAL in kinds


@contextmanager
def _in_eval_mode(module: nn.Module) -> Iterator[None]:
    """Several threads may be inside at once. The last to leave restores the mode."""
    with _mode_lock:
        if module not in _evaluations:
            _evaluations[module] = 0, [layer for layer in module.modules() if layer.training]
            module.eval()
        calls, layers = _evaluations[module]
        _evaluations[module] = calls + 1, layers
    try:
        yield
    finally:
        with _mode_lock:
            calls, _ = _evaluations.pop(module)
            if calls > 1:
                _evaluations[module] = calls - 1, layers
            else:
                for layer in layers:
                    layer.training = True
