"""Reading what is no record, yet can be reviewed: an unfinished game, or one with one hand."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from doudizhu.analysis.known_game import KnownGame
from doudizhu.analysis.review import find_game
from doudizhu.errors import DoudizhuError, InvalidMoveError, Message
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move, moves_by_turn
from doudizhu.game.rules import ANY_PRESET, STANDARD, Rules
from doudizhu.game.seat import Seat, player_at
from doudizhu.game.state import ReplayError
from doudizhu.notation.bids import read_doubles
from doudizhu.notation.cards import Notation, as_text
from doudizhu.notation.lists import split_hands
from doudizhu.notation.moves import MoveList, read_game, turns_of
from doudizhu.records.faults import Cause, Fault, Found, Warned, WrittenGame, entry_of
from doudizhu.records.fields import Fields, checked_auction, written_in
from doudizhu.records.files.lines import numbered_lines
from doudizhu.records.formats.detect import games_in_file, games_in_lines
from doudizhu.records.options import ReadOptions
from doudizhu.records.reader import read_games
from doudizhu.records.record import Record

_MAY_BE_PARTIAL = Cause.UNFINISHED, Cause.NO_DEAL, Cause.BAD_DEAL
_UNKNOWN = "", "?", "\N{FULLWIDTH QUESTION MARK}"


def pasted_games(
    text: str, notation: Notation, seat: Seat | None = None
) -> Iterator[Record | KnownGame | Fault]:
    name = Message("pasted_text")
    lines = numbered_lines(name, io.StringIO(text, newline=None))
    for found in games_in_lines(name, lines, ReadOptions(notation=notation)):
        yield _game_of(found, notation, seat)


def game_in_files(
    files: Sequence[Path], number: int, options: ReadOptions, seat: Seat | None
) -> tuple[Record | KnownGame, bool]:
    """The game of this number, and whether more follow."""
    games = read_games(files, options)
    chosen: Record | KnownGame | Fault = find_game(games, number)
    if isinstance(chosen, Fault) and chosen.cause in _MAY_BE_PARTIAL:  # so look at it again
        for found in (found for file in files for found in games_in_file(file, options)):
            if entry_of(found, options.notation) == chosen:
                chosen = _game_of(found, options.notation, seat)
                break
    if isinstance(chosen, Fault):
        raise DoudizhuError(chosen.message_with_place)
    return chosen, next(games, None) is not None


def typed_game(seat: Seat, hand: str, fields: Fields, notation: Notation) -> KnownGame:
    """The game of `fields`, in which `seat` was dealt `hand`."""
    hands = [hand if other == seat else "" for other in Seat]
    return read_known_game(fields._replace(hands=hands), notation, seat)


def read_known_game(fields: Fields, notation: Notation, seat: Seat | None) -> KnownGame:
    """Raises DoudizhuError, with the reason, if no game fits."""
    bids, usual = checked_auction(fields.bids, fields.rules or STANDARD, fields.auction, None)
    doubles, parts = read_doubles(fields.doubles), _parts(fields)

    def seated(written: MoveList, ranks: list[str], landlord: int, first: int) -> KnownGame:
        """`first` is the place of the landlord's hand."""
        *hands, public = map(Hand.from_letters, ranks[: len(parts)])
        turns = turns_of(written, landlord, fields.players)
        moves = moves_by_turn(written, ranks[len(parts) :], turns)
        game = KnownGame.from_hands(
            [hands[player_at(int(one), first)] for one in Seat],
            public,
            moves,
            usual if fields.rules else _allowing(moves, usual),
            bids,
            [doubles[player_at(int(one), landlord)] for one in Seat if doubles],
        )
        agents = tuple(
            fields.players[player_at(int(one), landlord)] for one in Seat if fields.players
        )
        return replace(game, agents=agents, time=fields.time)

    def build(written: MoveList, ranks: list[str]) -> KnownGame:
        games, errors = [], []
        for place, seating in enumerate(_seatings(fields.landlords, parts, seat)):
            try:
                games.append(seated(written, ranks, *seating))
            except DoudizhuError as error:
                errors.append(error)
            if games and place == 0:  # as it is written
                break
        if len(games) > 1:
            raise DoudizhuError(Message("whose_hand"))
        if not games:
            raise max(errors, key=lambda one: one.turn if isinstance(one, ReplayError) else -1)
        return games[0]

    return read_game(parts, fields.moves, fields.notation or notation, build, fields.players)


def _game_of(found: Found, notation: Notation, seat: Seat | None) -> Record | KnownGame | Fault:
    entry = entry_of(found, notation)
    if isinstance(entry, Fault) and isinstance(found, WrittenGame) and found.fields.moves:
        has_one_hand = sum(map(bool, _parts(found.fields)[: len(Seat)])) == 1
        if has_one_hand or entry.cause == Cause.UNFINISHED:
            try:
                return read_known_game(found.fields, notation, seat)
            except DoudizhuError as error:
                return Fault.of(found.file, found.line, error)
    return entry.record if isinstance(entry, Warned) else entry


def _parts(fields: Fields) -> list[str]:
    """Three hands and the public cards, each empty if it is not known."""
    written = fields.hands
    if isinstance(written, str):
        written = split_hands(written, len(Seat) + 1)
    texts = [as_text(written_in(part)).strip() for part in written]
    *hands, public = [text * (text not in _UNKNOWN) for text in [*texts, "", "", "", ""][:4]]
    return [*hands, public or as_text(fields.public)]


def _seatings(
    landlords: Sequence[int], parts: Sequence[str], seat: Seat | None
) -> list[tuple[int, int]]:
    """The landlord's number, and the place of its hand. A single hand may be any seat's."""
    seatings = [(landlord, landlord) for landlord in landlords]
    places = [place for place in Seat if parts[place]]
    if len(places) != 1:
        return seatings
    if seat is not None:
        first = (places[0] - seat) % len(Seat)
        return [(first if first in landlords else landlords[0], first)]
    if len(landlords) == 1 and places == [0]:
        seatings += [(landlords[0], first) for first in Seat if first != landlords[0]]
    return seatings


def _allowing(moves: Sequence[Move], rules: Rules) -> Rules:
    """These rules, or if the kickers need it, the loosest."""
    with suppress(InvalidMoveError):
        for move in moves:
            move.check_kickers(rules)
        return rules
    return replace(ANY_PRESET, auction=rules.auction)
