"""Cards as HTML, for Jupyter."""

from collections.abc import Mapping

_CARD = (
    "display:inline-block;min-width:1.5em;padding:.25em 0 .7em;margin-right:2px;background:#fff;"
    "border:1px solid #999;border-radius:4px;text-align:center;font:bold 15px Georgia,serif"
)
_FACES = {"T": "10", "S": "☆", "B": "★"}


def cards_html(letters: str) -> str:
    """The control cards are red."""
    return "".join(
        f'<span style="{_CARD};color:{"#c22" if letter in "2SB" else "#222"}">'
        f"{_FACES.get(letter, letter)}</span>"
        for letter in letters
    )


def rows_html(rows: Mapping[str, str]) -> str:
    """A table of labelled rows of cards."""
    cells = "".join(
        f'<tr><th>{label}</th><td style="text-align:left">{cards_html(letters)}</td></tr>'
        for label, letters in rows.items()
    )
    return f"<table>{cells}</table>"
