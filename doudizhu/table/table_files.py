"""Open tables on disk, one file each, so that they outlast the server."""

import logging
import re
from pathlib import Path

from doudizhu.errors import DoudizhuError
from doudizhu.support.files import write_bytes
from doudizhu.table.game_log import private_folder
from doudizhu.table.table import Table

MAX_KEPT_TABLES = 1000


def _path(table_id: str) -> Path:
    return private_folder() / f"table-{table_id}.json"


def load_table(table_id: str) -> Table | None:
    if not re.fullmatch("[0-9a-f]{16}", table_id):
        return None
    try:
        return Table.model_validate_json(_path(table_id).read_bytes())
    except FileNotFoundError:
        return None
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        logging.getLogger("doudizhu").warning("The saved table %s cannot be read", table_id)
        return None


def save_table(table_id: str, content: str | None) -> bool:
    """Returns whether it worked, since a game goes on without. No content deletes the table."""
    try:
        path = _path(table_id)
        if content is None:
            path.unlink(missing_ok=True)
            return True
        if not path.exists():
            kept = sorted(path.parent.glob("table-*.json"), key=lambda one: -one.stat().st_mtime)
            for unused in kept[MAX_KEPT_TABLES - 1 :]:
                unused.unlink()
        write_bytes(path, content.encode())
    except (OSError, DoudizhuError):
        return False
    return True
