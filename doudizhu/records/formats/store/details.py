"""What follows the rows since version 2: each game's id, time, names and ratings.

They differ in length and kernels need none of them, so they are gzipped JSON, a line for each batch
of games.
"""

import functools
import gzip
import json
import zlib
from collections.abc import Iterator, Sequence
from typing import IO, TypeAlias

from doudizhu.errors import DoudizhuError, Message
from doudizhu.records.record import Record

Details: TypeAlias = tuple[str, str, tuple[str, ...], tuple[int | float | None, ...]]

NO_DETAILS: Details = ("", "", (), ())
_MAX_LINE_BYTES = 16 << 20  # more than a batch of games with the longest texts


def details_of(record: Record) -> Details:
    return record.id, record.time, tuple(record.agents), tuple(record.ratings)


def format_details(batch: Sequence[Details]) -> bytes:
    return json.dumps(batch, separators=(",", ":"), default=float).encode() + b"\n"


def read_details(file: IO[bytes], count: int) -> Iterator[Details]:
    """Of `count` games, from where `file` stands. Raises DoudizhuError if they are damaged."""
    from pydantic import TypeAdapter  # which is slow to import, and version 1 does without

    schema = TypeAdapter(list[Details])
    try:
        with gzip.open(file) as stream:
            for line in iter(functools.partial(stream.readline, _MAX_LINE_BYTES), b""):
                batch = schema.validate_python(json.loads(line))
                count -= len(batch)
                if count < 0 or not batch:
                    raise EOFError
                yield from batch
        if count:
            raise EOFError
    except (EOFError, zlib.error, gzip.BadGzipFile, ValueError, RecursionError):
        raise DoudizhuError(Message("store_details")) from None
