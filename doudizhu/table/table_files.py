"""Open tables on disk, one file each, so that they outlast the server."""

import json
import logging
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from doudizhu.errors import DoudizhuError
from doudizhu.support.files import write_bytes
from doudizhu.table.game_log import private_folder
from doudizhu.table.history import OWNER
from doudizhu.table.score_sheet import ScoreSheet
from doudizhu.table.seating import Seating
from doudizhu.table.table import Table

MAX_KEPT_TABLES = 1000
"""Of the owner's, and as many of the others', so that no visitor can push the owner's out."""
_PATTERN = "table-*.json"


def _path(table_id: str) -> Path:
    return private_folder() / f"table-{table_id}.json"


def load_table(table_id: str) -> Table | None:
    if not re.fullmatch("[0-9a-f]{16}", table_id):
        return None
    try:
        saved = json.loads(_path(table_id).read_bytes())
        return Table.model_validate(_migrated(saved) if saved["format_version"] == 1 else saved)
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        logging.getLogger("doudizhu").warning("The saved table %s cannot be read", table_id)
        return None


def _migrated(saved: dict[str, Any]) -> dict[str, Any]:
    """Format 1 kept a total for each chair, which goes to whoever was dealt that chair's hand."""
    seating, sheet = Seating.model_validate(saved["seating"]), ScoreSheet()
    if seating.has_started:
        seated = {chair: one for chair, one in seating.people.items() if one.status != "waiting"}
        sheet.begin_deal(seated | seating.departed)
        for scorer, total in zip(sheet.scorers, saved["totals"], strict=True):
            sheet.lines[scorer].carried = total
    return saved | {"format_version": 2, "seating": seating, "sheet": sheet}


def stored_tables(history: str) -> list[Table]:
    """Those that name this person, the latest first."""
    paths = [path for path, content in _files() if _names(content, history)]
    return list(filter(None, (load_table(path.stem.removeprefix("table-")) for path in paths)))


def save_table(table_id: str, content: str | None) -> bool:
    """Returns whether it worked, since a game goes on without. No content deletes the table."""
    try:
        path = _path(table_id)
        if content is None:
            path.unlink(missing_ok=True)
            return True
        if not path.exists() and len([*path.parent.glob(_PATTERN)]) >= MAX_KEPT_TABLES:
            is_owners = _names(content.encode(), OWNER)
            kept = [other for other, held in _files() if _names(held, OWNER) == is_owners]
            for unused in kept[MAX_KEPT_TABLES - 1 :]:
                unused.unlink()
        write_bytes(path, content.encode())
    except (OSError, DoudizhuError):
        return False
    return True


def _files() -> list[tuple[Path, bytes]]:
    """The latest first. A table may close meanwhile."""
    files = []
    with suppress(OSError):
        for path in private_folder().glob(_PATTERN):
            with suppress(OSError):
                files.append((path.stat().st_mtime, path, path.read_bytes()))
    return [(path, content) for _, path, content in sorted(files, reverse=True)]


def _names(content: bytes, history: str) -> bool:
    """Far quicker than parsing a table, which replays its game."""
    return f'"history":{json.dumps(history)}'.encode() in content
