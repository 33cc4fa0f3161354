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

from doudizhu.errors import Message
from doudizhu.records.faults import Cause, Fault

Line: TypeAlias = tuple[int, str]

MAX_LINE_LENGTH = 1 << 20
MAX_DOCUMENT_LENGTH = 16 << 20
"""Characters of a JSON array, or of JSON that spans lines, which is held in memory whole."""
MAX_RATIOS = {1 << 20: 500, 32 << 20: 100}
"""The highest compression ratio allowed past each unpacked size. Real records have about 4."""

_MAX_SKIPPED_LENGTH = 32 << 20
_SAMPLE_BYTES = 1 << 20
_GZIP_MAGIC = b"\x1f\x8b"
_DAMAGED_GZIP = (EOFError, zlib.error, gzip.BadGzipFile)
_ENCODINGS = ["utf_8", *(f"utf_{bits}{end}" for bits in (16, 32) for end in ("", "_le", "_be"))]
_SURROGATE_BYTE = re.compile(rb"[\xd8-\xdf]")
_BYTE_ORDER_MARKS = codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE
_JSON_ARRAY = re.compile(r"\ufeff?\s*\[\s*\{")

_UNDECODED = "\udc80"  # no text that decodes has a lone surrogate
codecs.register_error("doudizhu", lambda error: (_UNDECODED, cast(UnicodeDecodeError, error).end))
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0e-\x19\x1c-\x1f]")
_WIDE_TEXT = re.compile(r"(?:[^\0]\0{1,3}){4}")
_CARDS_IN_BYTES = re.compile(rb"[0-9TJQKA][0-9TJQKASB,; ]{16}")
_SIGN_OF_UTF_8 = re.compile(rb"[\x80-\xa0\xe0-\xff]|[A-Za-z][\x80-\xff]|[\x80-\xff][A-Za-z]")
_PRIVATE_USE = re.compile("[\ue000-\uf8ff]")
_CHINESE = re.compile("[\u3000-\u9fff\uff00-\uffef♠-♧]")


def read_lines(path: Path, encoding: str | None = None) -> Iterator[Line | Fault]:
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
                yield from decode_lines(str(path), cast(IO[bytes], stream), encoding)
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


def decode_lines(file: str, stream: IO[bytes], given: str | None) -> Iterator[Line | Fault]:
    start = stream.read(1 << 12)
    stream.seek(0)
    encoding = given or _encoding_of(stream)
    stream.seek(0)
    if given in ("utf-16", "utf-32") and not start.lstrip(b"\0").startswith(_BYTE_ORDER_MARKS):
        encoding += "-le"  # as Windows writes it; Python's codec would insist on a mark
    head = start.decode(encoding, "replace")
    strange = len(_NOT_TEXT.findall(head))
    if encoding.endswith(("_le", "_be")):  # without a mark, binary passes for these
        strange += len(_PRIVATE_USE.findall(head))
    if strange > len(head) / 50 and not _WIDE_TEXT.search(head):
        yield Fault(file, 0, Cause.UNREADABLE, Message("binary_file"))
        return
    with io.TextIOWrapper(stream, encoding, "doudizhu") as text:
        for item in numbered_lines(file, text):
            if isinstance(item, Fault) or (item[1].isascii() and "\0" not in item[1]):
                yield item
            elif _UNDECODED in item[1]:
                problem = Message("not_in_encoding", encoding=encoding.replace("_", "-").upper())
                yield Fault(file, item[0], Cause.UNREADABLE, problem)
            elif _WIDE_TEXT.search(item[1]) or (not given and _is_foreign(item[1], encoding)):
                yield Fault(file, item[0], Cause.UNREADABLE, Message("another_encoding"))
            else:
                yield item


def _encoding_of(stream: IO[bytes]) -> str:
    """By the first part that is not plain ASCII. If no encoding fits, reading will say where."""
    with suppress(*_DAMAGED_GZIP):
        for block in iter(functools.partial(stream.read, _SAMPLE_BYTES), b""):
            if not block.isascii() or b"\0" in block:
                return _best_encoding(block + stream.read(_SAMPLE_BYTES)) or "utf_8"
    return "utf_8"


def _best_encoding(sample: bytes) -> str | None:
    """The library rules an encoding out for one damaged or cut character, so it is given none."""
    from charset_normalizer import from_bytes

    if b"\0" in sample:  # nearly any other bytes would pass for UTF-16
        sample, encodings = _SURROGATE_BYTE.sub(b"?", sample[: len(sample) // 4 * 4]), _ENCODINGS
    else:
        lines = sample.split(b"\n")
        sample = b"\n".join(x for x in lines if _decodes(x, "utf_8") or _decodes(x, "gb18030"))
        # The library judges by prose, and cannot tell 小雪 in GBK from the UTF-8 that it also is.
        is_utf_8 = _decodes(sample, "utf_8") and (sample.isascii() or _SIGN_OF_UTF_8.search(sample))
        encodings = ["utf_8" if is_utf_8 else "gb18030"]
    match = from_bytes(sample, threshold=math.inf, cp_isolation=encodings).best()
    return match.encoding if match else None


def _decodes(text: bytes, encoding: str) -> bool:
    with suppress(UnicodeError):
        return bool(text.decode(encoding))
    return False


def _is_foreign(line: str, encoding: str) -> bool:
    """UTF-8 or Big5 mostly decodes as GBK or UTF-16 too, into a wrong name or a title."""
    if encoding == "gb18030":
        with suppress(UnicodeError):
            return bool(
                _PRIVATE_USE.search(line) or _CHINESE.search(line.encode(encoding).decode())
            )
    if encoding.startswith("utf_16"):
        return any(_CARDS_IN_BYTES.search(line.encode(f"utf_16_{x}")) for x in ("le", "be"))
    return False


def numbered_lines(file: str, text: TextIO) -> Iterator[Line | Fault]:
    """Those that are not blank."""
    for number in itertools.count(1):
        line, most = text.readline(MAX_LINE_LENGTH + 1), MAX_LINE_LENGTH
        if not line:
            return
        if len(line) > most and not line.endswith("\n") and _JSON_ARRAY.match(line):
            line, most = line + text.readline(MAX_DOCUMENT_LENGTH - most), MAX_DOCUMENT_LENGTH
        if len(line) > most and not line.endswith("\n"):
            problem = Message("line_too_long", most=most)
            if line.lstrip().startswith(("[", "{")):
                problem = Message("json_too_long", most=most)
            if not _skip_line(text):
                yield Fault(
                    file, number, Cause.UNREADABLE, Message("reading_stops", reason=problem)
                )
                return
            yield Fault(file, number, Cause.UNREADABLE, problem)
        elif line := line.replace("\N{ZERO WIDTH NO-BREAK SPACE}", "").rstrip():
            yield number, line


def _skip_line(text: TextIO) -> bool:
    """Read on to the end of the line, unless that is too far."""
    for _ in range(_MAX_SKIPPED_LENGTH // MAX_LINE_LENGTH):
        part = text.readline(MAX_LINE_LENGTH)
        if not part or part.endswith("\n"):
            return True
    return False
