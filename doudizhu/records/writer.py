"""Writing records in the format that a file's extension names."""

import gzip
import os
from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.formats.store import write_store
from doudizhu.records.formats.text.games import format_text
from doudizhu.records.record import Record
from doudizhu.support.files import atomic_write, link_target, user_path

_FORMATTERS = {".txt": format_text, ".jsonl": format_json}


def write_records(records: Iterable[Record], path: str | os.PathLike[str]) -> int:
    """Write `.txt` (the paper's format), `.jsonl`, either with `.gz`, or `.ddz` (the packed store).

    The file appears only once it is whole. Returns the number of games.
    """
    path = user_path(path)
    name = path.name.lower()
    if name.endswith(".ddz"):
        return write_store(records, link_target(path))
    formatter = _FORMATTERS.get(Path(name.removesuffix(".gz")).suffix)
    if formatter is None:
        raise DoudizhuError(Message("unknown_extension", path=path))
    count = 0
    with (
        atomic_write(link_target(path)) as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0)
        if name.endswith(".gz")
        else nullcontext(file) as out,
    ):
        for record in records:
            out.write(formatter(record).encode())
            count += 1
    return count
