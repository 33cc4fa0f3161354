"""Safetensors files that say what they are, with a version and a checksum."""

import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch
from torch import Tensor

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.support.files import write_bytes

VERSION = 1
MAX_BYTES = 8 << 30

_HEADER_KEY = "doudizhu"


def save_tensors(path: Path, kind: str, tensors: dict[str, Tensor], fields: dict[str, Any]) -> None:
    # Copied, since safetensors refuses tensors that share memory, as tied weights do.
    tensors = {
        name: tensor.detach().to("cpu", copy=True).contiguous() for name, tensor in tensors.items()
    }
    header = {"version": VERSION, "kind": kind, "checksum": _checksum(tensors), **fields}
    write_bytes(path, safetensors.torch.save(tensors, {_HEADER_KEY: json.dumps(header)}))


def load_tensors(
    path: Path, kinds: Sequence[str], wanted: str
) -> tuple[dict[str, Tensor], dict[str, Any]]:
    """The tensors and fields of a file of one of these kinds, which errors call `wanted`."""
    if path.stat().st_size > MAX_BYTES:
        raise DoudizhuError(f"{path} is larger than {MAX_BYTES >> 30} GiB, the limit for weights")
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = _checked_header(path, kinds, wanted, file.metadata() or {})
            # Copied out of the mapped file, which Windows could not replace while it is in use.
            tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
    except safetensors.SafetensorError:
        raise DoudizhuError(f"{path} is damaged, or is not a safetensors file") from None
    if header.get("checksum") != _checksum(tensors):
        raise DoudizhuError(f"{path} is damaged: its checksum does not match")
    return tensors, header


def _checked_header(
    path: Path, kinds: Sequence[str], wanted: str, metadata: dict[str, str]
) -> dict[str, Any]:
    if _HEADER_KEY not in metadata:
        raise DoudizhuError(f"{path} holds another program's weights, not doudizhu's")
    try:
        header = dict(json.loads(metadata[_HEADER_KEY]))
    except (ValueError, TypeError, RecursionError):
        raise DoudizhuError(f"{path} is damaged: its header cannot be read") from None
    if header.get("version") != VERSION:
        raise DoudizhuError(
            f"{path} has format version {excerpt(header.get('version'))};"
            f" this release reads version {VERSION}"
        )
    if header.get("kind") not in kinds:
        raise DoudizhuError(f"{path} is a file of kind {excerpt(header.get('kind'))}, not {wanted}")
    return header


def _checksum(tensors: dict[str, Tensor]) -> int:
    checksum = 0
    for name in sorted(tensors):
        checksum = zlib.crc32(tensors[name].reshape(-1).view(torch.uint8).numpy().data, checksum)
    return checksum
