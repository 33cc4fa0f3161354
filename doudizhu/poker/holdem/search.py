"""A search through the states that a fixed-limit round can reach.

It starts breadth-first, so that the shortest solutions come first. With many players that would
never get past the first street, so after `_BREADTH_FIRST_STATES` it continues depth-first.
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from doudizhu.errors import DoudizhuError
from doudizhu.poker.holdem.betting import Betting
from doudizhu.poker.holdem.round import Round
from doudizhu.poker.limits import check_between
from doudizhu.support.progress import progress_bar

MAX_STATES = 1_000_000
MAX_SOLUTIONS = 10_000

_BREADTH_FIRST_STATES = 10_000
_STATES_BETWEEN_UPDATES = 1000


@dataclass(frozen=True)
class Condition:
    """What must hold at the end of the round. The defaults accept every ending."""

    winner: int | None = None
    """The seat that takes the main pot alone."""
    split: bool = False
    showdown: bool = False
    pot_over: int | None = None
    pot_under: int | None = None

    def is_ruled_out(self, betting: Betting) -> bool:
        """Whether the betting so far shows that no ending can meet the condition."""
        if self.winner is not None and betting.players[self.winner].folded:
            return True
        return self.pot_under is not None and betting.matched_pot >= self.pot_under

    def holds(self, state: Round) -> bool:
        settlement = state.settle()
        return (
            (self.winner is None or settlement.winners == (self.winner,))
            and (not self.split or len(settlement.winners) > 1)
            and (not self.showdown or state.is_showdown)
            and (self.pot_over is None or settlement.pot > self.pot_over)
            and (self.pot_under is None or settlement.pot < self.pot_under)
        )


class SearchResult(NamedTuple):
    solutions: list[Round]
    states: int
    complete: bool
    """Whether the search was exhaustive."""


def search(start: Round, condition: Condition, solutions: int, max_states: int) -> SearchResult:
    """Action sequences that lead to the same betting state are counted once."""
    if not start.betting.stakes.fixed_limit:
        raise DoudizhuError("the search needs fixed-limit betting: no-limit has too many bet sizes")
    check_between("the number of solutions", solutions, 1, MAX_SOLUTIONS)
    check_between("the number of states", max_states, 1, MAX_STATES)
    if condition.winner is not None:
        check_between("the winner", condition.winner + 1, 1, len(start.deal.holes))
    found: list[Round] = []
    queue, seen, visited = deque([start]), {start.betting}, 0
    with progress_bar("Searching", max_states) as update:
        while queue and len(found) < solutions and visited < max_states:
            state = queue.popleft() if visited < _BREADTH_FIRST_STATES else queue.pop()
            visited += 1
            if visited % _STATES_BETWEEN_UPDATES == 0:
                update(visited, f"{visited:,} states")
            if state.is_over and condition.holds(state):
                found.append(state)
            for action in state.betting.legal_actions():
                following = state.act(action)
                if following.betting not in seen and not condition.is_ruled_out(following.betting):
                    seen.add(following.betting)
                    queue.append(following)
    return SearchResult(found, visited, complete=not queue)
