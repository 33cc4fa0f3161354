"""The files of records inside a folder, or in a ZIP archive such as Botzone's monthly packs."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath

from doudizhu.errors import Message
from doudizhu.records.faults import Cause, Fault
from doudizhu.records.files.lines import Line, decode_lines, is_compression_bomb

# The start of a run's settings and of a match's result, as every release writes them.
_OUR_JSON = re.compile(rb'\{\s*"version": \d+,\s*"(config|agent|agents)":')
_OUR_JSON_FILES = "run.json", "result.json"
_JOURNAL_FILE = "unfinished.journal"
_MAGIC = b"PK\x03\x04"
# Python unpacks the other methods without any bound on the size.
_METHODS = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
_DAMAGED = zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError


def search_folder(folder: Path) -> tuple[list[Path], list[Path]]:
    """The files at every depth, and the folders of runs and matches that were left out.

    Those hold copies of games and games between bots, which nobody means to learn from again.
    """
    files, outputs = [], []
    for name, subfolders, names in os.walk(folder):
        here = Path(name)
        if here != folder and _is_output(here, names):
            outputs.append(here)
            subfolders.clear()
            continue
        subfolders[:] = [name for name in subfolders if not _is_hidden(name)]
        files += [here / name for name in names if not is_skipped(PurePath(name))]
    return sorted(filter(Path.is_file, files)), sorted(outputs)


def is_skipped(inside: PurePath) -> bool:
    """Whether a file in a folder or an archive is hidden, or is Markdown."""
    return any(map(_is_hidden, inside.parts)) or inside.suffix.lower() == ".md"


def _is_hidden(name: str) -> bool:
    """Excel keeps ~$x.xlsx beside an open file, and Spark an empty _SUCCESS beside its parts."""
    return name.startswith((".", "__MACOSX", "~$", "_SUCCESS"))


def _is_output(folder: Path, names: list[str]) -> bool:
    for path in filter(Path.is_file, (folder / name for name in _OUR_JSON_FILES)):
        with suppress(OSError), path.open("rb") as file:
            if _OUR_JSON.match(file.read(64)):
                return True
    return _JOURNAL_FILE in names


def is_archive(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


def is_workbook(path: Path) -> bool:
    """Whether an archive is an xlsx file that is safe to unpack."""
    with suppress(*_DAMAGED), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        is_plain = all(member.compress_type in _METHODS for member in members)
        return "xl/workbook.xml" in archive.namelist() and is_plain and not _is_bomb(path, members)
    return False


def _is_bomb(path: Path, members: list[zipfile.ZipInfo]) -> bool:
    return is_compression_bomb(path.stat().st_size, sum(member.file_size for member in members))


def read_archive(path: Path, encoding: str | None) -> Iterator[tuple[str, Iterator[Line | Fault]]]:
    """The name and the lines of each file."""
    problem = None
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if _is_bomb(path, members):
                problem = Message("compression_bomb", format="ZIP")
            elif {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                problem = Message("zip_is_document")
            for member in [] if problem else members:
                inside = PurePosixPath(member.filename)
                if inside.name and not member.is_dir() and not is_skipped(inside):
                    shown = "".join(c if c.isprintable() else "?" for c in member.filename)
                    yield (
                        f"{path}/{shown}",
                        _read_member(f"{path}/{shown}", archive, member, encoding),
                    )
    except _DAMAGED:
        problem = Message("zip_damaged")
    if problem:
        yield str(path), iter([Fault(str(path), 0, Cause.UNREADABLE, problem)])


def _read_member(
    name: str, archive: zipfile.ZipFile, member: zipfile.ZipInfo, encoding: str | None
) -> Iterator[Line | Fault]:
    if member.flag_bits & 1 or member.compress_type not in _METHODS:
        yield Fault(name, 0, Cause.UNREADABLE, Message("zip_member_unsupported"))
        return
    try:
        with archive.open(member) as stream:
            yield from decode_lines(name, stream, encoding)
    except _DAMAGED:
        yield Fault(name, 0, Cause.UNREADABLE, Message("zip_member_damaged"))
