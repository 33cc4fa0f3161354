"""The points of a table's deals. They belong to people, who keep them through leaving."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import BaseModel, Field

from doudizhu.game.episode import PLAYERS
from doudizhu.table.seating import Person


def agent_in(chair: int) -> str:
    """The scorer's id of the agent that plays a chair which is nobody's."""
    return f"agent {chair}"


class Line(BaseModel):
    name: str | None = None
    history: str | None = None
    """Both are None for an agent."""
    points: dict[int, int] = {}
    """By deal, from 0."""
    carried: int = 0
    """From a table of format 1, which kept only totals."""

    @property
    def total(self) -> int:
        return self.carried + sum(self.points.values())


class ScoreSheet(BaseModel):
    id: str = Field(default_factory=lambda: secrets.token_hex(8))
    lines: dict[str, Line] = {}
    """By scorer: a person's id, or `agent_in` a chair."""
    scorers: list[str] = []
    """By chair, who was dealt the present hands. They get its points, whoever plays it out."""
    played: int = 0
    kept: int = 0
    """How many of those deals the people's histories hold."""

    def total(self, scorer: str) -> int:
        return self.lines.get(scorer, Line()).total

    def scorer_with(self, history: str) -> str | None:
        return next((key for key, line in self.lines.items() if line.history == history), None)

    def name_in(self, chair: int) -> str | None:
        """Of whoever was dealt that chair's hand, who may have left since."""
        return self.lines[self.scorers[chair]].name

    def begin_deal(self, people: Mapping[int, Person]) -> None:
        """`people` are by chair."""
        self.scorers = []
        for chair in PLAYERS:
            self.scorers.append(people[chair].id if chair in people else agent_in(chair))
            line = self.lines.setdefault(self.scorers[-1], Line())
            if person := people.get(chair):
                line.name, line.history = person.name, person.history

    def add_deal(self, points: Sequence[int]) -> None:
        """`points` are by chair."""
        for scorer, won in zip(self.scorers, points, strict=True):
            self.lines[scorer].points[self.played] = won
        self.played += 1

    def shown_to(self, scorer: str) -> list[dict[str, Any]]:
        """The highest total first. A deal that somebody missed is None."""
        return [
            {
                "name": line.name,
                "is_you": key == scorer,
                "carried": line.carried,
                "points": list(map(line.points.get, range(self.played))),
                "total": line.total,
            }
            for key, line in sorted(self.lines.items(), key=lambda item: -item[1].total)
            if line.points or line.carried or key in self.scorers
        ]
