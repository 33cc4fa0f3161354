"""A text file as numbered lines, whatever its encoding or compression, within size limits."""

import codecs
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
_WIDE_ENCODINGS = ("utf_16", "utf_32", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be")
_CARDS_IN_BYTES = re.compile(rb"[0-9TJQKA][0-9TJQKASB,; ]{16}")
_WIDE_TEXT = re.compile(r"(?:[^\0]\0{1,3}){4}")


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
        encoding = _wide_encoding(sample) or encoding
        if _is_binary(head, encoding, _CONTROL if has_mark else _CONTROL_OR_PRIVATE):
            yield Fault(file, 0, Cause.UNREADABLE, Message("binary_file"))
            return
    is_wide = encoding != "utf-8"
    errors = "replace" if is_wide else "surrogateescape"  # `_decoded` needs the bytes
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
            elif (is_wide or "\0" in line) and _is_in_another_width(line, is_wide):
                yield Fault(file, number, Cause.UNREADABLE, Message("another_encoding"))
            elif line := (line if line.isascii() else _decoded(line)).rstrip():
                yield number, line


def _is_binary(head: bytes, encoding: str, not_text: re.Pattern[str]) -> bool:
    text = head.decode(encoding, "replace")
    return len(not_text.findall(text)) > len(text) / 50


def _is_in_another_width(line: str, is_wide: bool) -> bool:
    """As when PowerShell's `>>` appends UTF-16 to UTF-8. It would pass for a title."""
    if not is_wide:
        return bool(_WIDE_TEXT.search(line))
    return not line.isascii() and any(
        _CARDS_IN_BYTES.search(line.encode(order, "replace")) for order in ("utf-16le", "utf-16be")
    )


def _decoded(line: str) -> str:
    """A line that is not UTF-8 is GBK, since files are often joined from several sources."""
    try:
        line.encode()
    except UnicodeEncodeError:
        line = line.encode(errors="surrogateescape").decode("gb18030", "replace")
    return line.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "")


def _wide_encoding(data: bytes) -> str | None:
    """The library scores how much a text looks like prose. Moves do not, so no score is refused."""
    match = from_bytes(
        data, steps=1, chunk_size=len(data), threshold=math.inf, cp_isolation=list(_WIDE_ENCODINGS)
    ).best()
    return match.encoding if match else None


def _skip_line(text: TextIO) -> bool:
    """Read on to the end of the line, unless that is too far."""
    for _ in range(_MAX_SKIPPED_LENGTH // MAX_LINE_LENGTH):
        part = text.readline(MAX_LINE_LENGTH)
        if not part or part.endswith("\n"):
            return True
    return False
