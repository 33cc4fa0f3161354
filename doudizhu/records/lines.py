"""A text file as numbered lines, whatever its encoding or compression, within size limits."""

import codecs
import functools
import gzip
import io
import itertools
import math
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, TextIO, TypeAlias, cast

from charset_normalizer import from_bytes

from doudizhu.errors import Message
from doudizhu.records.faults import Cause, Fault

Line: TypeAlias = tuple[int, str]

MAX_LINE_LENGTH = 1 << 20
MAX_RATIOS = {1 << 20: 500, 32 << 20: 100}
"""The highest compression ratio allowed past each unpacked size. Real records have about 4."""

_MAX_SKIPPED_LENGTH = 32 << 20
_SNIFFED_BYTES = 4096
_GZIP_MAGIC = b"\x1f\x8b"
_DAMAGED_GZIP = (EOFError, zlib.error, gzip.BadGzipFile)
_CONTROL = re.compile(r"[\x00-\x08\x0b\x0e-\x19\x1b-\x1f]")
_CONTROL_OR_PRIVATE = re.compile(rf"{_CONTROL.pattern}|[\ue000-\uf8ff]")  # binary, read as UTF-16
_SURROGATE_BYTE = re.compile(rb"[\xd8-\xdf]")
_ASCII_BYTES = bytes(range(128))
_WIDE_ENCODINGS = ("utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_LINE_ENCODINGS = ("utf_8", "gb18030")  # GB18030 includes GBK


def read_lines(path: Path) -> Iterator[Line | Fault]:
    """The file's non-blank lines, with a Fault for whatever part of it cannot be read."""
    with path.open("rb") as raw:
        is_gzip = raw.read(len(_GZIP_MAGIC)) == _GZIP_MAGIC
        raw.seek(0)
        if is_gzip and _is_gzip_bomb(raw):
            problem = Message("compression_bomb", format="gzip")
            yield Fault(str(path), 0, Cause.UNREADABLE, problem)
            return
        try:
            with gzip.open(raw) if is_gzip else raw as stream:
                yield from decode_lines(str(path), cast(IO[bytes], stream))
        except _DAMAGED_GZIP:
            yield Fault(str(path), 0, Cause.UNREADABLE, Message("gzip_damaged"))


def is_compression_bomb(packed: int, unpacked: int) -> bool:
    return any(unpacked > max(past, most * packed) for past, most in MAX_RATIOS.items())


def _is_gzip_bomb(raw: IO[bytes]) -> bool:
    """Unpacking is far quicker than parsing, so look ahead before reading a single game."""
    try:
        with suppress(*_DAMAGED_GZIP), gzip.open(raw) as unpacked:
            while unpacked.read(min(MAX_RATIOS)):
                if is_compression_bomb(raw.tell(), unpacked.tell()):
                    return True
        return False
    finally:
        raw.seek(0)


def decode_lines(file: str, stream: IO[bytes]) -> Iterator[Line | Fault]:
    head = stream.read(_SNIFFED_BYTES)
    stream.seek(0)
    encoding, has_mark = "utf-8", head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if has_mark or _is_binary(
        head, encoding, _CONTROL
    ):  # UTF-16 and UTF-32 are full of zero bytes too
        # A character that the sample cuts in two would make the library rule its encoding out.
        sample = _SURROGATE_BYTE.sub(b"?", head[: len(head) // 4 * 4])
        encoding = _encoding(sample, _WIDE_ENCODINGS, len(sample)) or encoding
        if _is_binary(head, encoding, _CONTROL if has_mark else _CONTROL_OR_PRIVATE):
            yield Fault(file, 0, Cause.UNREADABLE, Message("binary_file"))
            return
    errors = "surrogateescape" if encoding == "utf-8" else "replace"  # `_decoded` needs the bytes
    with io.TextIOWrapper(stream, encoding, errors) as text:
        for number in itertools.count(1):
            line = text.readline(MAX_LINE_LENGTH + 1)
            if not line:
                return
            if len(line) > MAX_LINE_LENGTH and not line.endswith("\n"):
                problem = Message("line_too_long", most=MAX_LINE_LENGTH)
                if not _skip_line(text):
                    problem = Message("reading_stops", reason=problem)
                    yield Fault(file, number, Cause.UNREADABLE, problem)
                    return
                yield Fault(file, number, Cause.UNREADABLE, problem)
            elif line := (line if line.isascii() else _decoded(line)).strip():
                yield number, line


def _is_binary(head: bytes, encoding: str, not_text: re.Pattern[str]) -> bool:
    text = head.decode(encoding, "replace")
    return len(not_text.findall(text)) > len(text) / 50


def _decoded(line: str) -> str:
    """Each line has its own encoding, since files are often joined from several sources."""
    data = line.encode(errors="surrogateescape")
    # Without its ASCII, a line of moves is one of a few dozen strings, so the cache answers.
    encoding = _encoding(data.translate(None, _ASCII_BYTES), _LINE_ENCODINGS, 0)
    text = data.decode(encoding or _LINE_ENCODINGS[-1], "replace")
    return text.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")


@functools.lru_cache(maxsize=64)
def _encoding(data: bytes, candidates: tuple[str, ...], scored_bytes: int) -> str | None:
    """None if no candidate fits. With no bytes scored, UTF-8 wins wherever it fits.

    The library scores how much a text looks like prose. Moves do not, so no score is refused.
    """
    match = from_bytes(
        data, steps=1, chunk_size=scored_bytes, threshold=math.inf, cp_isolation=list(candidates)
    ).best()
    return match.encoding if match else None


def _skip_line(text: TextIO) -> bool:
    """Read on to the end of the line, unless that is too far."""
    for _ in range(_MAX_SKIPPED_LENGTH // MAX_LINE_LENGTH):
        part = text.readline(MAX_LINE_LENGTH)
        if not part or part.endswith("\n"):
            return True
    return False
