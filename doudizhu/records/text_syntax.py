"""The paper's text format as people type it: from one line to a deal and moves."""

import csv
import functools
import re
import unicodedata
from typing import NamedTuple

from doudizhu.errors import InvalidCardsError, excerpt
from doudizhu.game.deal import Deal
from doudizhu.game.engine import DEALT_CARDS, DECK_SIZE
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.records.faults import BadGameError, Cause

_DEAL_LABEL = "CARDS"
_MOVES_LABEL = "GAMEPROCESS"
_SEPARATORS = bytes.maketrans(b":\t", b";;")
_IGNORED = b" \"'_\x1a"
_CARD_LETTERS = b"3456789TJQKA2SBXDR"
_SCORE = re.compile(r"\[[^\]]{0,40}\]")
_SPACE_BEFORE_MOVE = re.compile(r" (?=[012] ?,)")
# A row number before a deal looks like a seat; two long fields after it give it away.
_MOVE_START = re.compile(r"(?<![^;,])[012],(?![^;,]{15,};[^;,]{15,})")
_MOVE = re.compile(r"([012]),([^,]*),*")
_TOKEN = re.compile(r"[^;,][^;]*")
_FIELD = re.compile(r"[^;,]+")
_PASS_WORDS = frozenset({"", "PASS", "P", "-", "过", "不出", "不要"})


class TextLine(NamedTuple):
    number: int
    deal: str
    """Empty if the line has none."""
    moves: str
    opens_game: bool
    closes_game: bool


def split_line(number: int, text: str) -> TextLine | None:
    """The parts of a line in plain notation, or None for a title or a comment."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\N{ZERO WIDTH SPACE}", "")
    if text.startswith(("#", "//")):
        return None
    text = text.partition(" #")[0].upper()
    has_score = False
    if "]" in text:
        text, scores = _SCORE.subn("", text)
        has_score = scores > 0
    if '"' in text or "\t" in text:
        text = _without_other_columns(text)
    if " " in text:
        text = _SPACE_BEFORE_MOVE.sub(";", text)
    text = text.encode().translate(_SEPARATORS, _IGNORED).decode().replace("10", "T")

    has_moves_label = _MOVES_LABEL in text
    has_deal_label = text.startswith((f"{_DEAL_LABEL};", f"{_DEAL_LABEL},"))
    text = text.replace(_MOVES_LABEL, ";").replace(_DEAL_LABEL, ";")
    first_move = _MOVE_START.search(text)
    cut = first_move.start() if first_move else len(text)
    head, moves = text[:cut].strip(";,"), text[cut:]

    if not head:
        return TextLine(number, "", moves, has_moves_label, has_score) if moves else None
    if _is_mostly_cards(head, DEALT_CARDS):
        return TextLine(number, head, moves, True, has_score)
    if has_moves_label and not moves:  # a spreadsheet's header
        return None
    if has_deal_label:
        return TextLine(number, head, moves, True, has_score)
    if head == "PASS" or (moves and _is_mostly_cards(head, 1)):  # a first move without a seat
        return TextLine(number, "", f"{head};{moves}", has_moves_label, has_score)
    if len(_MOVE_START.findall(moves)) > 2:  # moves after a label of the writer's own
        return TextLine(number, "", moves, has_moves_label, has_score)
    return None


def _without_other_columns(row: str) -> str:
    """If a spreadsheet's row has one cell with a deal and one with moves, just those two."""
    try:
        cells = next(csv.reader([row], delimiter="\t" if "\t" in row else ","))
    except csv.Error:
        return row
    moves = [cell for cell in cells if len(_MOVE_START.findall(cell)) > 1]
    deals = [cell for cell in cells if "," not in cell and _is_mostly_cards(cell, DECK_SIZE)]
    return f"{deals[0]};{moves[0]}" if len(deals) == len(moves) == 1 else row


def _is_mostly_cards(text: str, fewest: int) -> bool:
    cards = len(text) - len(text.encode("ascii", "replace").translate(None, _CARD_LETTERS))
    return cards >= max(fewest, 0.7 * len(text))


def parse_deal(text: str) -> tuple[Deal, str]:
    """The deal, and its letters for the small and the big joker."""
    fields = _FIELD.findall(text)
    while len(fields) > 4 and not _is_mostly_cards(fields[0], DEALT_CARDS // 2):
        del fields[0]  # a row number or a label
    if len(fields) != 4:
        problem = f"expected three hands and the public cards, not {excerpt(text)}"
        raise BadGameError(Cause.NO_DEAL, problem)
    cards = ";".join(fields)
    # B is the big joker beside S, but the small one beside R.
    jokers = "XD" if "X" in cards or "D" in cards else "BR" if "R" in cards else "SB"
    try:
        *hands, public = map(Hand.from_letters, respell_jokers(cards, jokers).split(";"))
        return Deal(tuple(hands), public), jokers
    except InvalidCardsError as error:
        raise BadGameError(Cause.BAD_DEAL, str(error)) from None


def respell_jokers(text: str, jokers: str) -> str:
    return text.replace(jokers[0], "S").replace(jokers[1], "B")


def split_moves(text: str) -> list[str]:
    return _TOKEN.findall(text)


def seat_and_letters(token: str) -> tuple[int | None, str]:
    """Split `1,55`. A pass has no letters, and only a pass may go without a seat."""
    if match := _MOVE.fullmatch(token):
        return int(match[1]), "" if match[2] in _PASS_WORDS else match[2]
    if token.strip(",") in _PASS_WORDS:
        return None, ""
    raise BadGameError(Cause.NO_SEAT, "a move is a seat (0, 1 or 2), a comma and cards")


@functools.lru_cache(maxsize=1 << 16)
def parse_move(token: str) -> tuple[int | None, Move]:
    seat, letters = seat_and_letters(token)
    return seat, Move(Hand.from_letters(letters))
