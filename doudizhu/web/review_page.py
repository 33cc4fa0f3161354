"""A review as one HTML file that needs no server."""

import json
import re
from pathlib import Path
from typing import Any

STATIC = Path(__file__).parent / "static"

_MODULES = (
    "dom.js",
    "strings.js",
    "language.js",
    "cards.js",
    "figures.js",
    "graph.js",
    "review.js",
)
_MODULE_SYNTAX = re.compile(r"^import .*\n|^export ", re.MULTILINE)


def review_page(review: dict[str, Any]) -> str:
    """The table's own modules, joined into one script."""
    script = _MODULE_SYNTAX.sub("", _joined(*_MODULES))
    data = json.dumps(review).replace("<", r"\u003c")  # or a name could end the script
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Dou Dizhu review</title>
<style>{_joined("base.css", "cards.css", "study.css")}</style>
<main class="study"></main>
<script type="module">
{script}
showReview(document.querySelector("main"), {data});
</script>
</html>
"""


def _joined(*names: str) -> str:
    return "\n".join((STATIC / name).read_text(encoding="utf-8") for name in names)
