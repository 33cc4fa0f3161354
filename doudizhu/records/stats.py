"""What a collection of games looks like."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from doudizhu.game.packed.actions import ACTIONS, Category
from doudizhu.records.record import Record


@dataclass
class RecordStats:
    games: int = 0
    landlord_wins: int = 0
    landlord_score: int = 0
    with_auction: int = 0
    actions: Counter[int] = field(default_factory=Counter)

    @classmethod
    def of(cls, records: Iterable[Record]) -> "RecordStats":
        stats = cls()
        for record in records:
            stats.games += 1
            stats.landlord_wins += record.score > 0
            stats.landlord_score += record.score
            stats.with_auction += bool(record.bids)
            stats.actions.update([move.action for move in record.moves])
        return stats

    def __str__(self) -> str:
        turns = self.actions.total()
        by_category: Counter[Category] = Counter()
        for action, count in self.actions.items():
            by_category[Category(ACTIONS[action].category)] += count
        rows = [
            ("Games", f"{self.games:,}"),
            ("With an auction", f"{self.with_auction:,}"),
            ("Landlord wins", f"{self.landlord_wins / self.games:.1%}"),
            ("Landlord's mean score", f"{self.landlord_score / self.games:+.2f}"),
            ("Turns a game", f"{turns / self.games:.1f}"),
            ("Turns", f"{turns:,}"),
            *((f"  {kind.label}", f"{by_category[kind]:,}") for kind in Category),
        ]
        return "\n".join(f"{name:<24}{value:>12}" for name, value in rows)
