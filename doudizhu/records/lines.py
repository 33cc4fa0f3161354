"""A text file as numbered lines, whatever its encoding or compression, within size limits."""

import codecs
import gzip
import io
import itertools
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO, TextIO, TypeAlias, cast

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
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r\f\x1a"))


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
    encoding = _encoding(head)
    if encoding is None:
        yield Fault(file, 0, Cause.UNREADABLE, Message("binary_file"))
        return
    # Bytes that are not UTF-8 are kept, to be tried as GBK line by line.
    errors = "surrogateescape" if encoding == "utf-8" else "replace"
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
            elif line := (line if line.isascii() else _repaired(line)).strip():
                yield number, line


def _encoding(head: bytes) -> str | None:
    """None for a binary file."""
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # Without a byte-order mark, UTF-16 shows as a zero in every other byte.
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) / 4 > 10 * min(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    controls = len(head) - len(head.translate(None, _CONTROL_BYTES))
    return None if controls > len(head) / 50 else "utf-8"


def _repaired(line: str) -> str:
    try:
        line.encode()
    except UnicodeEncodeError:
        line = line.encode(errors="surrogateescape").decode("gb18030", errors="replace")
    return line.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")


def _skip_line(text: TextIO) -> bool:
    """Read on to the end of the line, unless that is too far."""
    for _ in range(_MAX_SKIPPED_LENGTH // MAX_LINE_LENGTH):
        part = text.readline(MAX_LINE_LENGTH)
        if not part or part.endswith("\n"):
            return True
    return False
