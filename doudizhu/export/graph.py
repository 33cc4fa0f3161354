"""From the player's torch module to the bytes of an ONNX file."""

import io
import json
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import torch
from onnx import numpy_helper

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.export.player import WholePlayer
from doudizhu.game.hand import Hand
from doudizhu.game.packed.actions import ACTIONS
from doudizhu.interop.onnx import contract
from doudizhu.support.provenance import DISTRIBUTION

OPSET = 15
_WORTH_HALVING = 1024  # numbers


def onnx_bytes(player: WholePlayer, facts: dict[str, str]) -> bytes:
    """`facts` join the contract in the file's metadata."""
    try:
        model = _folded(_traced(player))
    except DoudizhuError:
        raise
    except Exception as error:  # a user's network may do anything
        raise DoudizhuError(f"torch cannot export this network: {excerpt(error, 300)}") from None
    _halve_constants(model.graph)
    model.producer_name, model.producer_version = DISTRIBUTION, metadata.version(DISTRIBUTION)
    onnx.helper.set_model_props(model, _contract() | facts)
    content: bytes = model.SerializeToString()
    return content.replace(contract.NO_CHECKSUM, contract.checksum_of(content))


def _traced(player: WholePlayer) -> bytes:
    """torch's newer exporter cannot write so old an opset, and takes ten times as long."""
    file, inputs = io.BytesIO(), [torch.zeros(port.shape) for port in contract.INPUTS.values()]
    # The exporter turns on its log as it starts, and would print the whole graph at a failure.
    player.register_forward_hook(lambda *_: torch._C._jit_set_onnx_log_enabled(False))
    with torch.no_grad(), _plain_attention(), warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            player,
            tuple(inputs),
            file,  # type: ignore[arg-type]
            input_names=list(contract.INPUTS),
            output_names=list(contract.OUTPUTS),
            opset_version=OPSET,
            dynamo=False,
        )
    return file.getvalue()


@contextmanager
def _plain_attention() -> Iterator[None]:
    """The fused form of torch's transformer layers has no counterpart in ONNX."""
    was_fused = torch.backends.mha.get_fastpath_enabled()
    torch.backends.mha.set_fastpath_enabled(False)
    try:
        yield
    finally:
        torch.backends.mha.set_fastpath_enabled(was_fused)


def _folded(content: bytes) -> onnx.ModelProto:
    """The trace computes shapes as it runs. onnxruntime's basic level keeps to standard ONNX."""
    content = onnx.shape_inference.infer_shapes(content, data_prop=True).SerializeToString()
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.log_severity_level = 4
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(Path(folder, "folded.onnx"))
        onnxruntime.InferenceSession(content, options, ["CPUExecutionProvider"])
        model = onnx.load(options.optimized_model_filepath)
    del model.opset_import[:], model.graph.value_info[:], model.graph.output[:]
    model.opset_import.add(version=OPSET)
    model.graph.output.extend(
        onnx.helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, port.shape)
        for name, port in contract.OUTPUTS.items()
    )
    return model


def _halve_constants(graph: onnx.GraphProto) -> None:
    """Where that loses nothing, as with our weights and tables. Loading widens them again."""
    for constant in graph.initializer:
        values, name = numpy_helper.to_array(constant), constant.name
        if values.dtype == np.float32 and values.size >= _WORTH_HALVING:
            with np.errstate(over="ignore"):
                halves = values.astype(np.float16)
            if np.array_equal(halves, values):
                constant.CopyFrom(numpy_helper.from_array(halves, f"{name}.half"))
                widen = onnx.helper.make_node(
                    "Cast", [constant.name], [name], to=onnx.TensorProto.FLOAT
                )
                graph.node.insert(0, widen)


def _contract() -> dict[str, str]:
    def described(ports: dict[str, contract.Port]) -> str:
        return json.dumps({name: port._asdict() for name, port in ports.items()})

    actions = [
        (str(Hand(int(one.main_group))) or "pass") + f"+{one.kicker_width}" * one.kicker_count
        for one in ACTIONS
    ]
    return {
        "format": contract.FORMAT,
        "version": contract.VERSION,
        "cards": "Cards are float32 counts by rank: 3 4 5 6 7 8 9 T J Q K A 2 S B",
        "inputs": described(contract.INPUTS),
        "outputs": described(contract.OUTPUTS),
        "actions": " ".join(actions),
        "checksum": contract.NO_CHECKSUM.decode(),
    }
