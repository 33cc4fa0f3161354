"""What a collection of games looks like."""

import itertools
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from doudizhu.errors import excerpt
from doudizhu.game.packed.actions import ACTIONS, Category
from doudizhu.records.players import EVERYONE, PlayerFilter
from doudizhu.records.record import Record

_PLAYERS_SHOWN = 10


@dataclass
class RecordStats:
    games: int = 0
    landlord_wins: int = 0
    landlord_score: int = 0
    with_auction: int = 0
    auto_turns: int = 0
    actions: Counter[int] = field(default_factory=Counter)
    """In the turns of the chosen players."""
    players: Counter[str] = field(default_factory=Counter)
    """The games of each name, chosen or not."""

    @classmethod
    def of(cls, records: Iterable[Record], players: PlayerFilter = EVERYONE) -> "RecordStats":
        """Of the games in which a chosen player sat."""
        stats = cls()
        for record in players.games(records):
            stats.games += 1
            stats.landlord_wins += record.score > 0
            stats.landlord_score += record.score
            stats.with_auction += bool(record.bids)
            seats = players.seats_of(record)
            turns = itertools.compress(record.moves, itertools.cycle(seats))
            stats.auto_turns += sum(itertools.compress(record.auto, itertools.cycle(seats)))
            stats.actions.update([move.action for move in turns])
            stats.players.update(filter(None, dict.fromkeys(record.agents)))
        return stats

    def to_json(self) -> dict[str, Any]:
        return {
            "games": self.games,
            "with_auction": self.with_auction,
            "landlord_win_rate": self.landlord_wins / self.games,
            "landlord_mean_score": self.landlord_score / self.games,
            "turns": self.actions.total(),
            "auto_turns": self.auto_turns,
            "turns_by_category": {kind.name.lower(): n for kind, n in self._categories().items()},
            "players": dict(self.players.most_common()),
        }

    def __str__(self) -> str:
        turns = self.actions.total()
        rows = [
            ("Games", f"{self.games:,}"),
            ("With an auction", f"{self.with_auction:,}"),
            ("Landlord wins", f"{self.landlord_wins / self.games:.1%}"),
            ("Landlord's mean score", f"{self.landlord_score / self.games:+.2f}"),
            ("Turns a game", f"{turns / self.games:.1f}"),
            ("Turns", f"{turns:,}"),
            *((f"  {kind.label}", f"{count:,}") for kind, count in self._categories().items()),
        ]
        if self.auto_turns:
            rows.append(("Automatic turns", f"{self.auto_turns:,}"))
        if self.players:
            rows.append(("Players", f"{len(self.players):,}"))
        lines = [f"{name:<24}{value:>12}" for name, value in rows]
        for name, games in self.players.most_common(_PLAYERS_SHOWN):
            lines.append(f"  {excerpt(name)}: {games:,} game{'s' * (games > 1)}")
        return "\n".join(lines)

    def _categories(self) -> dict[Category, int]:
        counts = dict.fromkeys(Category, 0)
        for action, count in self.actions.items():
            counts[Category(ACTIONS[action].category)] += count
        return counts
