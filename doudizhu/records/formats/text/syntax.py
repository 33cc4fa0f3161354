"""The paper's text format as people type it: from one line to a deal and moves."""

import csv
import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from doudizhu.game.packed.engine import DEALT_CARDS, NUM_SEATS
from doudizhu.records.formats.text.respell import numbered_moves, split_deal
from doudizhu.records.typed.details import holds_cards, without_score

_DEAL_LABEL = "CARDS"
_MOVES_LABEL = "GAMEPROCESS"
_SEPARATORS = bytes.maketrans(b":\t", b";;")
_IGNORED = b" \"'_\x1a"
_CARD_LETTERS = b"3456789TJQKA2SBXDR"
_MOVE_LETTERS = _CARD_LETTERS + b"01,;."
_MOSTLY = 0.7  # leaves room for a few typos
_MORE_FIELDS_THAN_A_DATE = 6
_TIDY_LINE = re.compile(
    r"Cards: (?P<deal>[2-9TJQKASB;]{57})|Game process: (?P<moves>0,[0-9TJQKASB,;]*)"
)
_SCORE = re.compile(r"\[[^\]]{0,40}\]")
_SPACE_BETWEEN_MOVES = re.compile(r'(,[^ ;,"]+) (?=[012] ?,)')
# A row number before a deal looks like a seat; it is told apart by two long fields after it.
_MOVE_START = re.compile(r"(?<![^;,])[012],(?![^;,]{15,};[^;,]{15,})")
_CLEAN_MOVE = re.compile(r"(?<![^;,])[012],(?:[2-9TJQKASBXDR]*|PASS)(?![^;,])")
_PLAIN_DEAL = re.compile(r"[2-9TJQKASBXDR]{54}")
_PLAIN_MOVES = re.compile(r"(?:[012],(?:[2-9TJQKASBXDR]*|PASS|P|[一-鿿]{1,3})(?:[;,]++|$))*+")
_COMMENT = re.compile(r"\s(?:#|//)")
_HASHED_ID = re.compile(r"[^#]{0,40}#(?:\w{0,4}\d{1,12}|N/A|[A-Z/0]{3,5}[!?])[\s,;:：]+")
_ITEM_NUMBER = re.compile(r"[(（]?\d{1,7}\s*[.、)）]\s*(?=(?P<move>[012]\s*[,，、:：]|[地下上])?)")
_RANKS_IN_NO_TITLE = 40


class TextLine(NamedTuple):
    number: int
    deal: tuple[str, ...]
    """The hands and the public cards; empty if the line has none."""
    moves: str
    """Like `0,33;1,55`, with the cards in any notation."""
    opens_game: bool = False
    closes_game: bool = False
    is_doubtful: bool = False
    """It could be a title or a garbled move, so it counts only in the middle of a game."""


def is_tidy(text: str) -> bool:
    """Whether the line is as `format_text` writes it."""
    return bool(_TIDY_LINE.fullmatch(text))


def split_line(number: int, text: str) -> TextLine | None:
    """The parts of a line, or None for a title, a header or a comment."""
    if (tidy := _TIDY_LINE.fullmatch(text)) and "10" not in text:  # most lines need no cleaning
        deal = tuple(tidy["deal"].split(";")) if tidy["deal"] else ()
        return TextLine(number, deal, tidy["moves"] or "", True)
    text = (
        text.strip()
        .replace("\N{FULLWIDTH NUMBER SIGN}", "#")
        .replace("\N{FULLWIDTH FULL STOP}", ".")
    )
    if ('"' in text or "\t" in text) and not text.startswith(("#", "//")):
        text = _without_other_columns(text)
    if hashed := "#" in text and _HASHED_ID.match(text):  # as in "Game #2", which is no comment
        line = _split_item(number, _uncommented(text[hashed.end() :]))
        if line and line.deal:
            return line
    return _split_item(number, _uncommented(text) if "#" in text or "//" in text else text)


def _without_other_columns(row: str) -> str:
    """Just the deal and the moves of a spreadsheet's row that was pasted among text."""
    with suppress(csv.Error):
        cells = next(csv.reader([row], delimiter="\t" if "\t" in row else ","))
        moves = [cell for cell in cells if cell.count(",") > 1 and holds_cards(cell)]
        deals = [cell for cell in cells if cell.count(";") >= NUM_SEATS and "," not in cell]
        if len(moves) == len(deals) == 1:
            return ";".join(deals + moves)
    return row


def _uncommented(text: str) -> str:
    return _COMMENT.split(f" {text}", 1)[0].strip()


def _split_item(number: int, text: str) -> TextLine | None:
    """An item of a list may have a number before it and a full stop after."""
    text = text.rstrip("。. ")
    if item := _ITEM_NUMBER.match(text):  # unless the number is a seat, as in 1、55
        line = _split_any_notation(number, text[item.end() :])
        is_labelled = line and line.opens_game and not line.deal
        if line and (item["move"] or is_labelled or len(line.deal) >= NUM_SEATS):
            return line
    return _split_any_notation(number, text)


def _split_any_notation(number: int, text: str) -> TextLine | None:
    plain = _split_plain(number, text)
    has_plain_deal = plain and _PLAIN_DEAL.fullmatch("".join(plain.deal))
    if plain and (has_plain_deal or not plain.deal) and _is_plain(plain.moves, text):
        return plain
    unscored = without_score(text)
    deal, rest = split_deal(unscored)
    if deal and plain and has_plain_deal:
        deal = plain.deal
    moves, is_sure = numbered_moves(rest) or ("", False)
    opens_game = bool(deal or (plain and plain.opens_game))
    if is_sure or (deal and not rest.strip("; ")) or (moves and not plain):
        is_doubtful = not (is_sure or opens_game)
        return TextLine(number, deal, moves, opens_game, unscored != text, is_doubtful)
    if (not plain or plain.is_doubtful) and holds_cards(text, _RANKS_IN_NO_TITLE):
        # Whatever this is, it must be refused and not overlooked.
        return TextLine(number, deal or (text,), rest if deal else "", True)
    return plain


def _is_plain(moves: str, line: str) -> bool:
    """One pair of brackets is a score; more hold cards."""
    return line.count("[") <= 1 and bool(_PLAIN_MOVES.fullmatch(moves))


def _split_plain(number: int, text: str) -> TextLine | None:
    """For the paper's own letters, among any labels and punctuation."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).replace("\N{ZERO WIDTH SPACE}", "")
        text = text.replace("、", ",").replace("。", ";")
    text, scores = _SCORE.subn("", text) if "]" in text else (text, 0)
    text = _plain(text)

    labels_deal, labels_moves = text.startswith(f"{_DEAL_LABEL};"), text.startswith(_MOVES_LABEL)
    has_both_labels = _DEAL_LABEL in text and _MOVES_LABEL in text
    text = text.replace(_MOVES_LABEL, ";").replace(_DEAL_LABEL, ";").lstrip(";,")
    first_move = _MOVE_START.search(text)
    cut = first_move.start() if first_move else len(text)
    head, moves = text[:cut].rstrip(";,"), text[cut:]

    if head and _is_mostly(_CARD_LETTERS, head, DEALT_CARDS):
        return TextLine(number, _deal_fields(head), moves, True, scores > 0)
    if has_both_labels and not moves:  # a spreadsheet's header
        return None
    if head and labels_deal:
        return TextLine(number, _deal_fields(head), moves, True, scores > 0)
    if moves.startswith("0,") and "," not in head and not _is_mostly(_MOVE_LETTERS, head, 1):
        text = moves  # what came before the moves is a label
    if labels_moves or _is_surely_moves(text):
        return TextLine(number, (), text, labels_moves, scores > 0)
    if moves or text == "PASS" or _is_mostly(_MOVE_LETTERS, text, 1):
        return TextLine(number, (), text, is_doubtful=True)
    return None


def _plain(text: str) -> str:
    """In upper case, without spaces or quotes, and with semicolons between the parts."""
    text = text.upper().replace("10", "T")
    text = text.replace(" 0,", ";0,")
    if text.count(",") > text.count(";") + 1:
        text = _SPACE_BETWEEN_MOVES.sub(r"\1;", text)
    return text.encode().translate(_SEPARATORS, _IGNORED).decode().replace("10", "T")


def _is_surely_moves(text: str) -> bool:
    return bool(
        _CLEAN_MOVE.match(text)
        or len(_CLEAN_MOVE.findall(text)) > 1
        or (text.count(";") >= _MORE_FIELDS_THAN_A_DATE and _is_mostly(_MOVE_LETTERS, text, 1))
    )


def _is_mostly(letters: bytes, text: str, fewest: int) -> bool:
    count = len(text) - len(text.encode("ascii", "replace").translate(None, letters))
    return count >= max(fewest, _MOSTLY * len(text))


def _deal_fields(text: str) -> tuple[str, ...]:
    fields = list(filter(None, text.replace(",", ";").split(";")))
    most = NUM_SEATS + (len(fields[-1]) < DEALT_CARDS)  # the public cards may be left out
    while len(fields) > most and not _is_mostly(_CARD_LETTERS, fields[0], DEALT_CARDS // 2):
        del fields[0]  # a row number or a label
    return tuple(fields)
