"""A review as one HTML file that needs no server."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any

from doudizhu.analysis.known_game import KnownGame
from doudizhu.records.record import Record
from doudizhu.table.game_log import your_seat

STATIC = Path(__file__).parent / "static"

_STYLE_SHEETS = ("shared/base.css", "shared/cards.css", "shared/analysis.css")


def your_role(game: Record | KnownGame) -> str | None:
    """Whose mistakes a review steps through at first: the table's `you`, or the one known seat."""
    if isinstance(game, KnownGame):
        return None if game.is_open else game.seats[0].role
    yours = your_seat(game)
    return yours[0].role if yours else None


def review_page(game: Record | KnownGame, review: dict[str, Any]) -> str:
    """The table's modules are embedded unchanged, as data: URLs in an import map.

    A data: URL has no folder, so the modules import each other as "doudizhu/x.js", not "./x.js".
    """
    paths = sorted([*STATIC.glob("shared/*.js"), *STATIC.glob("review/*.js")])
    modules = {f"doudizhu/{path.parent.name}/{path.name}": _data_url(path) for path in paths}
    style = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in _STYLE_SHEETS)
    data = json.dumps({"review": review, "you": your_role(game)})
    data = data.replace("<", r"\u003c")  # or an agent's name could end the script
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dou Dizhu review</title>
<style>{style}</style>
<header>
<h1 data-text="review"></h1>
<button id="language" data-text="otherLanguage"></button>
</header>
<main></main>
<script type="importmap">{json.dumps({"imports": modules})}</script>
<script type="module">
import {{ showStandalone }} from "doudizhu/review/standalone.js";
showStandalone({data});
</script>
</html>
"""


def _data_url(module: Path) -> str:
    return f"data:text/javascript;base64,{b64encode(module.read_bytes()).decode()}"
