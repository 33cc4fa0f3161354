"""Choosing whose turns count, by name and by rating."""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias
from unicodedata import normalize

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.records.record import Record

Seats: TypeAlias = list[bool]
"""Whether each seat is chosen."""
Ratings: TypeAlias = Sequence[float | None]

_NAMES_SHOWN = 5
_UNKNOWN = (None,) * NUM_SEATS


@dataclass(frozen=True)
class PlayerFilter:
    """A seat must pass every test. One whose name or rating is unknown fails that test."""

    player: str | None = None
    min_rating: float | None = None
    max_rating: float | None = None

    def __bool__(self) -> bool:
        return self.player is not None or self._asks_rating

    @property
    def _asks_rating(self) -> bool:
        return self.min_rating is not None or self.max_rating is not None

    def _is_in_range(self, rating: float | None) -> bool:
        return (
            rating is not None
            and (self.min_rating is None or rating >= self.min_rating)
            and (self.max_rating is None or rating <= self.max_rating)
        )

    def seats(self, names: Sequence[str], ratings: Ratings) -> Seats:
        player, asks_rating = self.player, self._asks_rating
        return [
            (player is None or _is_same_name(name, player))
            and (not asks_rating or self._is_in_range(rating))
            for name, rating in zip(names or _UNKNOWN, ratings or _UNKNOWN, strict=False)
        ]

    def seats_of(self, record: Record) -> Seats:
        return self.seats(record.agents, record.ratings)

    def seats_in(self, games: Iterable[tuple[Sequence[str], Ratings]]) -> Iterator[Seats]:
        """For each game's names and ratings. Raises DoudizhuError at the end if no seat passed."""
        games, first_names, is_named = iter(games), dict[str, None](), False
        lowest, highest = math.inf, -math.inf
        for names, ratings in games:
            seats = self.seats(names, ratings)
            yield seats
            if any(seats):
                yield from itertools.starmap(self.seats, games)
                return
            if len(first_names) < _NAMES_SHOWN:
                first_names |= dict.fromkeys(filter(None, names))
            for name, rating in itertools.zip_longest(names, ratings):
                if self.player is None or _is_same_name(name, self.player):
                    is_named = True
                    if rating is not None:
                        lowest, highest = min(lowest, rating), max(highest, rating)
        if self:
            raise DoudizhuError(self._why_nobody(list(first_names), is_named, lowest, highest))

    def games(self, records: Iterable[Record]) -> Iterator[Record]:
        """Those with a chosen seat. Raises DoudizhuError at the end if there was none."""
        games, copies = itertools.tee(records)
        seats = self.seats_in((record.agents, record.ratings) for record in copies)
        return (game for chosen, game in zip(seats, games, strict=True) if any(chosen))

    def _why_nobody(
        self, names: list[str], is_named: bool, lowest: float, highest: float
    ) -> Message:
        if self.player is not None and not is_named:
            if not names:
                return Message("no_names", player=excerpt(self.player))
            shown = ", ".join(map(excerpt, names[:_NAMES_SHOWN]))
            return Message("no_such_player", player=excerpt(self.player), names=shown)
        if highest == -math.inf:
            return Message("no_ratings")
        return Message("no_such_rating", lowest=lowest, highest=highest)


EVERYONE = PlayerFilter()


def _is_same_name(name: str | None, other: str) -> bool:
    """macOS may store an accent apart from its letter."""
    return name is not None and normalize("NFC", name) == normalize("NFC", other)
