"""Each method's steps on the meta device, which holds no data and stands in for a GPU."""

import functools
import itertools
import sys
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import ClassVar

import pytest
import torch
import torchgen
import yaml
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from doudizhu import duplicate_match, load_agent, load_bidder
from doudizhu.datasets.samples import Games
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.records.formats.store import map_store
from doudizhu.records.players import EVERYONE
from doudizhu.training.bidding import Bidding
from doudizhu.training.distillation import Distillation
from doudizhu.training.learner import Learner
from doudizhu.training.muon import Muon
from doudizhu.training.selfplay.method import SelfPlay
from doudizhu.training.supervised.bids import BidImitation
from doudizhu.training.supervised.imitation import OptionImitation
from doudizhu.training.supervised.planes import Supervised

aten = torch.ops.aten
V1 = Path(__file__).parents[1] / "fixtures" / "v1_selfplay.safetensors"
RUNS = {
    "compact": [],
    "paper": ["model=paper"],
    "the paper's recipe": ["recipe=paper", "role=down"],
    "selfplay": ["method=selfplay"],
    "selfplay of version 1": ["method=selfplay", f"init={V1}"],
    "selfplay of the CNN": ["method=selfplay", "init=deeprocket"],
    "distillation": ["method=distill", "init=deeprocket"],
    "bidding": ["method=bidding", "optimizer=muon"],
    "imitation by options": ["init=selfplay"],
    "recorded bids": ["method=bidding", "records=games.ddz"],
}


@functools.cache
def torchs_operators():
    table = Path(torchgen.__file__).parent / "packaged/ATen/native/native_functions.yaml"
    entries = yaml.load(table.read_text("utf-8"), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return {entry["func"].partition("(")[0]: entry for entry in entries}


def has_mps_kernel(name):
    """An operator with no kernels of its own is made of others, on any device."""
    if name == "float64":
        return False
    entry = torchs_operators()[name]
    backends = {one.strip() for key in entry.get("dispatch", ()) for one in key.split(",")}
    if "MPS" in backends or any(
        one.startswith("Composite") and "Nested" not in one for one in backends
    ):
        return True
    if "structured_delegate" in entry:
        return has_mps_kernel(entry["structured_delegate"])
    return not backends


class FakeGpu(TorchDispatchMode):
    """Counts operations and waits, and refuses a CPU tensor that was not sent to the device.

    An operation whose shape depends on data would wait too, and the meta device refuses those.
    """

    seen: ClassVar = set()
    """The operators that ran on the device, and float64 if one met that."""

    def __init__(self):
        super().__init__()
        self.operations, self.waits = 0, Counter()

    @classmethod
    def record(cls, operation, arguments):
        if operation.namespace == "aten":
            cls.seen.add(operation.__name__.removesuffix(".default"))
        if any(getattr(one, "dtype", None) == torch.float64 for one in tree_leaves(arguments)):
            cls.seen.add("float64")

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        options = options or {}
        tensors = [
            one for one in tree_leaves((arguments, options)) if isinstance(one, torch.Tensor)
        ]
        if not any(tensor.is_meta for tensor in tensors):
            return operation(*arguments, **options)
        self.record(operation, arguments)
        self.operations += not operation.is_view
        assert all(tensor.is_meta or tensor.ndim == 0 for tensor in tensors), operation
        if operation == aten._local_scalar_dense.default:
            self.waits["item"] += 1
            return 0
        if operation == aten._to_copy.default and options.get("device") == torch.device("cpu"):
            self.waits["copy"] += 1
            return torch.zeros(arguments[0].shape, dtype=arguments[0].dtype)
        if operation.__name__.startswith(("_fused_", "_amp_")):  # in place, with no meta kernel
            return arguments[0] if "update_scale" in operation.__name__ else None
        return operation(*arguments, **options)


@pytest.fixture(autouse=True)
def meta_is_a_gpu(monkeypatch):
    for module in (sys.modules[f"torch.optim.{name}"] for name in ("adam", "sgd")):
        monkeypatch.setattr(module, "_device_dtype_check_for_fused", lambda _: None)
    monkeypatch.setattr(torch, "is_autocast_enabled", lambda device: False)
    monkeypatch.setattr(Evaluator, "infer", infer_on_this_thread)


def infer_on_this_thread(evaluator, network, inputs, infer=Evaluator.infer):
    """Since a dispatch mode does not reach the device's own. All outputs come back as zeros."""
    if evaluator.device.type == "cpu":
        return infer(evaluator, network, inputs)
    if hasattr(inputs, "legal_mask"):  # of kickers
        return inputs.legal_mask
    with FakeGpu(), torch.no_grad():
        return evaluator.forward(network, *evaluator.stage(*inputs)).cpu().numpy()


@pytest.fixture
def start(settings, store, generated, untrained_selfplay):
    def method_and_learner(run, *overrides):
        small = "batch_size=8", "selfplay.tables=4", "selfplay.horizon=2", "device=cpu"
        config = settings(*RUNS[run], *small, "mixed_precision=false", *overrides)
        critic = load_agent("selfplay").model.critic.to("meta")
        games = Games(map_store(store))
        if config.records:
            games = Games.of([replace(game, bids=(3,)) for game in generated[:9]], EVERYONE)
            method = BidImitation(BidNetwork(config.bidding.shape).to("meta"), games, config, 1)
        elif config.method == "bidding":
            method = Bidding(BidNetwork(config.bidding.shape).to("meta"), critic, config)
        elif config.method == "selfplay":
            model = load_agent(config.init).model if config.init else untrained_selfplay()
            model.to("meta")
            method = SelfPlay(model, getattr(model, "critic", critic), config)
        elif config.method == "distill":
            models = (load_agent(name).model.to("meta") for name in (config.init, config.teacher))
            method = Distillation(*models, config)
        elif config.init:
            method = OptionImitation(load_agent(config.init).model.to("meta"), games, config, 1)
        else:
            with torch.device("meta"):
                model = DeepRocket(config.model)
            method = Supervised(model, games, config, test_games=1)
        return method, Learner(method.groups, config)

    return method_and_learner


@pytest.mark.parametrize("scales_loss", [False, True], ids=["bfloat16", "float16"])
@pytest.mark.parametrize("run", RUNS)
def test_a_step_keeps_to_the_device_and_never_waits_for_it(start, run, scales_loss):
    method, learner = start(run)
    if scales_loss:
        learner._scaler = torch.amp.GradScaler("cpu")
    with FakeGpu() as gpu:
        for batch in itertools.islice(method.batches(learner), 3):
            metrics = learner.step(partial(method.loss, learner.evaluator, batch))
    assert gpu.waits == {}  # a rollout waits, on threads of its own, since games run on the CPU
    assert all(metric.is_meta for metric in metrics.values())
    weights = list(learner.networks.parameters())
    assert all(weight.grad is not None for weight in weights)  # or several ranks would hang


@pytest.fixture
def operators_without_mps():
    FakeGpu.seen.clear()
    return lambda: FakeGpu.seen and sorted(itertools.filterfalse(has_mps_kernel, FakeGpu.seen))


@pytest.mark.parametrize("run", RUNS)
def test_every_operator_of_a_method_runs_on_apples_gpu(start, operators_without_mps, run):
    method, learner = start(run)
    with FakeGpu():
        learner.step(partial(method.loss, learner.evaluator, next(method.batches(learner))))
    assert operators_without_mps() == []


@pytest.mark.parametrize("name", ["selfplay", "deeprocket", "level3", "search:4"])
def test_so_does_every_operator_of_play_and_search(operators_without_mps, monkeypatch, name):
    """On the CPU, since search needs true answers to go on."""

    class Recorder(TorchDispatchMode):
        def __torch_dispatch__(self, operation, types, arguments=(), options=None):
            FakeGpu.record(operation, arguments)
            return operation(*arguments, **(options or {}))

    def infer(evaluator, network, inputs):
        staged = evaluator.stage(*inputs)
        with Recorder(), torch.no_grad():
            return network(*staged).nan_to_num(neginf=-torch.inf).numpy()

    monkeypatch.setattr(Evaluator, "infer", infer)
    bidders = load_bidder("bidnet"), load_bidder("always")
    duplicate_match(load_agent(name), load_agent("rules"), deals=2, bidders=bidders, workers=1)
    assert operators_without_mps() == []


def test_an_operator_without_a_kernel_is_noticed(operators_without_mps):
    with FakeGpu():
        torch.ones(3, device="meta").take(torch.zeros(1, dtype=torch.int64, device="meta")).exp()
    assert operators_without_mps() == ["take"]


def test_the_fake_notices_a_wait_and_a_tensor_on_the_wrong_device():
    tensor = torch.ones(3, device="meta")
    with FakeGpu() as gpu:
        float(tensor.sum()), tensor.cpu()
        with pytest.raises(AssertionError):
            tensor[torch.tensor([0, 2])]
    assert gpu.waits == {"item": 1, "copy": 1}


def test_muon_takes_no_more_operations_for_more_matrices_of_a_shape():
    def operations(count):
        matrices = [torch.ones(8, 4, device="meta", requires_grad=True) for _ in range(count)]
        for matrix in matrices:
            matrix.grad = torch.ones_like(matrix)
        muon = Muon(matrices, weight_decay=0.1, dtype=torch.float32)
        muon.step()  # the first makes each matrix's momentum
        with FakeGpu() as gpu:
            muon.step()
        return gpu.operations

    assert 0 < operations(2) == operations(20)
