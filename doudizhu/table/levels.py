"""The agents that all tables or requests of a server share."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.features.ratings import check_rating
from doudizhu.game.deal import Deal
from doudizhu.game.episode import Episode
from doudizhu.game.rules import Rules
from doudizhu.game.state import State
from doudizhu.game.view import View
from doudizhu.roster.levels import LEVELS
from doudizhu.roster.loading import learned_ratings
from doudizhu.roster.specs import BOTS, BUNDLED, AgentSpec, BidderSpec, Mimic
from doudizhu.table.players import Player
from doudizhu.tactics.puzzle import Puzzle
from doudizhu.tactics.solver import solve

if TYPE_CHECKING:
    from doudizhu.agents.search.agent import SearchAgent

_OWN_LEVEL = "custom"
_COMPILING_LEVELS = ("deeprocket", "search", "level1", "rules", "greedy")


class Levels:
    """A request names a level, never an agent: it must not reach a file or a command."""

    def __init__(
        self, spec: AgentSpec, bidder: BidderSpec, rules: Rules, *, networks: bool = True
    ) -> None:
        """Without `networks` the other levels are the bots, none advises, and torch stays out."""
        self.rules, self._has_networks = rules, networks
        names = [*LEVELS, *(name for name in BUNDLED if name != "random")]
        names = [name for name in names if networks or name in BOTS]
        self.default = str(spec) if str(spec) in (*LEVELS, *BUNDLED) else _OWN_LEVEL
        specs = {name: AgentSpec.parse(name) for name in names}
        specs[self.default] = spec
        mimics = [seat for seat in spec.seats if isinstance(seat, Mimic)]
        self._knots = _common_knots(mimics) if len(mimics) == len(spec.seats) else None
        specs |= {f"mimic:{knot:.10g}": _at_rating(mimics, knot) for knot in self._knots or ()}
        self.names = list(specs)
        # The user's own agent is loaded first, so that a wrong name is refused quickly.
        self._players = {level: Player.load(specs[level], bidder) for level in reversed(specs)}
        self._at_any_rating = Player.load(_at_rating(mimics, None), bidder) if self._knots else None
        if networks:
            from doudizhu.analysis.evaluation import load_analyst

            self.expert = self._players["search"]
            """Gives the hints, and is the rival in a challenge."""
            self.analyst = load_analyst()
            """Gives advice and reviews."""

    def player(self, level: str | None) -> Player:
        if (level := level or self.default) not in self._players:
            choices = ", ".join(self.names)
            raise DoudizhuError(Message("unknown_level", name=excerpt(level), choices=choices))
        return self._players[level]

    def player_at(self, level: str | None, rating: float) -> Player:
        """The server's own mimic, which plays at the rating of the view that it is given."""
        if self._knots is None or self.player(level) is not self.player(None):
            name = excerpt(level or self.default)
            raise DoudizhuError(Message("rating_needs_mimic", name=name))
        check_rating(rating, self._knots)
        assert self._at_any_rating
        return self._at_any_rating

    def analyst_at(self, level: str | None) -> "SearchAgent":
        """A level's own search, with its weights and effort; without a level, the usual analyst."""
        if not self._has_networks:
            raise DoudizhuError(Message("exported_gives_no_advice"))
        from doudizhu.agents.search.agent import SearchAgent

        agent = self.player(level).agent if level else self.analyst
        if not isinstance(agent, SearchAgent):
            raise DoudizhuError(Message("level_gives_no_advice", name=excerpt(level)))
        return agent

    def warm_up(self) -> None:
        """Compile the kernels now, and not in the middle of somebody's first game."""
        deal, rng = Deal.shuffled(seed=0), np.random.default_rng(0)
        opening = State(deal, rules=self.rules)
        view = View.of("landlord", opening.view().hand, rules=self.rules)
        if self._has_networks:
            from doudizhu.analysis.advice import advise

            solve(Puzzle.of(opening), effort=1)
            advise(view, self.analyst)
        levels = _COMPILING_LEVELS if self._has_networks else self.names
        players = [self._players[level] for level in levels]
        for player in players:
            player.choose(Episode(deal, self.rules))
        game = Episode(deal, self.rules, has_auction=False)
        while not game.is_played_out:  # a whole game, since some kernels are needed only later
            game = game.after(players[len(game.events) % len(players)].choose(game, rng))


def _common_knots(mimics: list[Mimic]) -> tuple[float, ...]:
    first, *others = map(learned_ratings, dict.fromkeys(mimics))
    return tuple(knot for knot in first if all(one and one[0] <= knot <= one[-1] for one in others))


def _at_rating(mimics: list[Mimic], rating: float | None) -> AgentSpec:
    return AgentSpec(tuple(replace(mimic, rating=rating) for mimic in mimics))
