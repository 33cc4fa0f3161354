"""The paper's text format as people type it: from one line to a deal and moves."""

import csv
import functools
import re
import unicodedata
from typing import NamedTuple

from doudizhu.errors import DoudizhuError, InvalidCardsError, Message, excerpt, message_of
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import DEALT_CARDS, MAX_TURNS, NUM_SEATS
from doudizhu.records.faults import BadGameError, Cause

_DEAL_LABEL = "CARDS"
_MOVES_LABEL = "GAMEPROCESS"
_SEPARATORS = bytes.maketrans(b":\t", b";;")
_IGNORED = b" \"'_\x1a"
_CARD_LETTERS = b"3456789TJQKA2SBXDR"
_MOVE_LETTERS = _CARD_LETTERS + b"01,;."
_MOSTLY = 0.7  # leaves room for a few typos
_MORE_FIELDS_THAN_A_DATE = 6
_TIDY_LINE = re.compile(
    r"Cards: (?P<deal>[2-9TJQKASB;]{56}[2-9TJQKASB])|Game process: (?P<moves>0,[0-9TJQKASB,;]*)"
)
_SCORE = re.compile(r"\[[^\]]{0,40}\]")
_SPACE_BETWEEN_MOVES = re.compile(r'(,[^ ;,"]+) (?=[012] ?,)')
# A row number before a deal looks like a seat; it is told apart by two long fields after it.
_MOVE_START = re.compile(r"(?<![^;,])[012],(?![^;,]{15,};[^;,]{15,})")
_CLEAN_MOVE = re.compile(r"(?<![^;,])[012],(?:[2-9TJQKASBXDR]*|PASS)(?![^;,])")
_MOVE = re.compile(r"([012]),([^,]*),*")
_PASS_WORDS = frozenset({"", "PASS", "P", "-", "过", "不出", "不要"})


class TextLine(NamedTuple):
    number: int
    deal: str
    """Empty if the line has none."""
    moves: str
    opens_game: bool = False
    closes_game: bool = False
    is_doubtful: bool = False
    """It could be a title or a garbled move, so it counts only in the middle of a game."""


def split_line(number: int, text: str) -> TextLine | None:
    """The parts of a line in plain notation, or None for a title, a header or a comment."""
    if (tidy := _TIDY_LINE.fullmatch(text)) and "10" not in text:  # most lines need no cleaning
        return TextLine(number, tidy["deal"] or "", tidy["moves"] or "", True)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\N{ZERO WIDTH SPACE}", "")
    if text.startswith(("#", "//")):
        return None
    text = text.partition(" #")[0]
    text, scores = _SCORE.subn("", text) if "]" in text else (text, 0)
    text = _plain(text)

    labels_deal, labels_moves = text.startswith(f"{_DEAL_LABEL};"), text.startswith(_MOVES_LABEL)
    has_both_labels = _DEAL_LABEL in text and _MOVES_LABEL in text
    text = text.replace(_MOVES_LABEL, ";").replace(_DEAL_LABEL, ";").lstrip(";,")
    first_move = _MOVE_START.search(text)
    cut = first_move.start() if first_move else len(text)
    head, moves = text[:cut].rstrip(";,"), text[cut:]

    if head and _is_mostly(_CARD_LETTERS, head, DEALT_CARDS):
        return TextLine(number, head, moves, True, scores > 0)
    if has_both_labels and not moves:  # a spreadsheet's header
        return None
    if head and labels_deal:
        return TextLine(number, head, moves, True, scores > 0)
    if moves.startswith("0,") and "," not in head and not _is_mostly(_MOVE_LETTERS, head, 1):
        text = moves  # what came before the moves is a label
    if labels_moves or _is_surely_moves(text):
        return TextLine(number, "", text, labels_moves, scores > 0)
    if moves or text == "PASS" or _is_mostly(_MOVE_LETTERS, text, 1):
        return TextLine(number, "", text, is_doubtful=True)
    return None


def _plain(text: str) -> str:
    """In upper case, without spaces or quotes, and with semicolons between the parts."""
    text = text.upper().replace("10", "T")
    if '"' in text or "\t" in text:
        text = _without_other_columns(text)
    text = text.replace(" 0,", ";0,")
    if text.count(",") > text.count(";") + 1:
        text = _SPACE_BETWEEN_MOVES.sub(r"\1;", text)
    return text.encode().translate(_SEPARATORS, _IGNORED).decode().replace("10", "T")


def _without_other_columns(row: str) -> str:
    """If a spreadsheet's row has one cell of moves, and a deal or a blank for it, just those."""
    try:
        cells = next(csv.reader([row], delimiter="\t" if "\t" in row else ","))
    except csv.Error:
        return row
    cells = [cell if "," in cell else cell.replace(" ", "") for cell in cells]
    moves = [cell for cell in cells if len(_MOVE_START.findall(cell.replace(" ", ""))) > 1]
    deals = [c for c in cells if "," not in c and _is_mostly(_CARD_LETTERS, c, DEALT_CARDS)]
    if len(moves) == 1 and (len(deals) == 1 or (not deals and "" in cells)):
        return ";".join(deals + moves)
    return row


def _is_surely_moves(text: str) -> bool:
    return bool(
        _CLEAN_MOVE.match(text)
        or len(_CLEAN_MOVE.findall(text)) > 1
        or (text.count(";") >= _MORE_FIELDS_THAN_A_DATE and _is_mostly(_MOVE_LETTERS, text, 1))
    )


def _is_mostly(letters: bytes, text: str, fewest: int) -> bool:
    count = len(text) - len(text.encode("ascii", "replace").translate(None, letters))
    return count >= max(fewest, _MOSTLY * len(text))


def parse_deal(text: str) -> tuple[Deal, str]:
    """The deal, and its letters for the small and the big joker."""
    fields = list(filter(None, text.replace(",", ";").split(";")))
    while len(fields) > 4 and not _is_mostly(_CARD_LETTERS, fields[0], DEALT_CARDS // 2):
        del fields[0]  # a row number or a label
    if len(fields) != 4:
        raise BadGameError(Cause.NO_DEAL, Message("not_a_deal", text=excerpt(text)))
    cards = ";".join(fields)
    # B is the big joker beside S, but the small one beside R.
    jokers = "XD" if "X" in cards or "D" in cards else "BR" if "R" in cards else "SB"
    try:
        *hands, public = map(Hand.from_letters, respell_jokers(cards, jokers).split(";"))
        return Deal(tuple(hands), public), jokers
    except InvalidCardsError as error:
        raise BadGameError(Cause.BAD_DEAL, message_of(error)) from None


def respell_jokers(text: str, jokers: str) -> str:
    return text.replace(jokers[0], "S").replace(jokers[1], "B")


def split_moves(text: str) -> list[str]:
    tokens = text.split(";")
    if ";," in f";{text}":
        tokens = [token.lstrip(",") for token in tokens]
    return list(filter(None, tokens))


@functools.lru_cache(maxsize=1 << 16)
def seat_and_letters(token: str) -> tuple[int | None, str]:
    """Split `1,55`. A pass has no letters, and only a pass may go without a seat."""
    if match := _MOVE.fullmatch(token):
        return int(match[1]), "" if match[2] in _PASS_WORDS else match[2]
    if token.strip(",") in _PASS_WORDS:
        return None, ""
    raise BadGameError(Cause.NO_SEAT, Message("move_without_seat"))


@functools.lru_cache(maxsize=1 << 16)
def parse_turns(token: str, seat_to_move: int) -> tuple[Move, ...]:
    """The token's move, after a pass for each seat that it skips."""
    seat, letters = seat_and_letters(token)
    skipped = 0 if seat is None else (seat - seat_to_move) % NUM_SEATS
    return *[Move(Hand())] * skipped, Move(Hand.from_letters(letters))


def parse_move_list(text: str) -> list[Move]:
    """Every turn of a game's beginning, like `0,33;1,55`. Jokers are S and B, or X and D."""
    moves: list[Move] = []
    text = unicodedata.normalize("NFKC", ";".join(text.splitlines()))
    plain = _plain(text.encode(errors="replace").decode())
    tokens = split_moves(respell_jokers(plain, "XD"))
    if len(tokens) > MAX_TURNS:
        raise DoudizhuError(Message("too_many_moves", count=len(tokens)))
    for number, token in enumerate(tokens, 1):
        try:
            moves += parse_turns(token, len(moves) % NUM_SEATS)
        except DoudizhuError as error:
            raise DoudizhuError(
                Message(
                    "move_in_list", number=number, text=excerpt(token), reason=message_of(error)
                )
            ) from None
    return moves
