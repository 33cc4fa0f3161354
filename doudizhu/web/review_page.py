"""A review as one HTML file that needs no server."""

import json
from base64 import b64encode
from pathlib import Path
from typing import Any

STATIC = Path(__file__).parent / "static"

_STYLE_SHEETS = ("shared/base.css", "shared/cards.css", "shared/analysis.css")


def review_page(review: dict[str, Any]) -> str:
    """The table's modules are embedded unchanged, as data: URLs in an import map.

    A data: URL has no folder, so the modules import each other as "doudizhu/x.js", not "./x.js".
    """
    paths = sorted([*STATIC.glob("shared/*.js"), *STATIC.glob("review/*.js")])
    modules = {f"doudizhu/{path.parent.name}/{path.name}": _data_url(path) for path in paths}
    style = "\n".join((STATIC / name).read_text(encoding="utf-8") for name in _STYLE_SHEETS)
    data = json.dumps(review).replace("<", r"\u003c")  # or an agent's name could end the script
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dou Dizhu review</title>
<style>{style}</style>
<main></main>
<script type="importmap">{json.dumps({"imports": modules})}</script>
<script type="module">
import {{ showReview }} from "doudizhu/review/view.js";
showReview(document.querySelector("main"), {data});
</script>
</html>
"""


def _data_url(module: Path) -> str:
    return f"data:text/javascript;base64,{b64encode(module.read_bytes()).decode()}"
