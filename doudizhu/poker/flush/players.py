"""The two players of Three Card Flush: our strategies, or a user's own code."""

import re
from collections.abc import Callable

import numpy as np

from doudizhu.cards.codes import decode
from doudizhu.cards.shuffle import draw
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.poker.flush import rules
from doudizhu.support.jit import Row
from doudizhu.user_code.failures import WrongAnswerError, described, reported, with_rng
from doudizhu.user_code.names import PREFIX, CodeName

_NAME = re.compile(rf"{PREFIX}[^,]+?\.py:[^,\s]*|[^,\s]+")  # a path may hold spaces
_STRATEGIES = {strategy.name.lower(): strategy.value for strategy in rules.Strategy}


class Players:
    """Between two strategies, whole batches of games run in one kernel."""

    def __init__(self, text: str) -> None:
        names = _NAME.findall(text)
        if len(names) != rules.PLAYERS:
            raise DoudizhuError(f"name two players, as in random,heuristic, not {excerpt(text)}")
        self._strategies = np.zeros(rules.PLAYERS, np.int64)
        self._users: dict[int, _UserPlayer] = {}
        for player, name in enumerate(names):
            if name.startswith(PREFIX):
                self._users[player] = _UserPlayer(CodeName.parse(name))
            elif name.lower() in _STRATEGIES:
                self._strategies[player] = _STRATEGIES[name.lower()]
            else:
                choices = ", ".join([*_STRATEGIES, f"{PREFIX}FILE.py:NAME"])
                raise DoudizhuError(f"{excerpt(name)} is no player: choose from {choices}")
        self.games_per_batch = 1000 if self._users else 100_000

    def play_deck(self, game: Row, key: int) -> None:
        rng = np.random.default_rng(key)
        users = {player: user.chooser(rng) for player, user in self._users.items()}

        def choose(player: int) -> int:
            if player in users:
                return users[player](game["hands"][game["turns"] - 1, player].tolist())
            return rules.choose(game, player, self._strategies[player], key)

        rules.deal(game)
        while not rules.is_over(game):
            rules.exchange(game, (choose(0), choose(1)))

    def count_games(self, seed: int, indices: range) -> Row:
        """The COUNTERS of these games."""
        counters, game = np.zeros(1, rules.COUNTERS)[0], np.zeros(1, rules.GAME)[0]
        if not self._users:
            rules.count_games(counters, game, self._strategies, seed, indices.start, indices.stop)
            return counters
        for index in indices:
            rules.shuffle_deck(game, draw(seed, index))
            self.play_deck(game, draw(seed, index))
            rules.count_game(counters, game)
        return counters


class _UserPlayer:
    """Its `act(hand)` gets three cards, like ("9d", "Ks", "4h"), and returns the one to discard."""

    def __init__(self, name: CodeName) -> None:
        self._name, self._player = name, name.build()
        if not hasattr(self._player, "act"):
            raise DoudizhuError(
                f"{name} gives {described(self._player)}, which has no act(hand) method"
            )

    def chooser(self, rng: np.random.Generator) -> Callable[[list[int]], int]:
        """From the codes of a hand to the position that it discards."""
        act = with_rng(self._player.act, rng)

        def choose(codes: list[int]) -> int:
            hand = tuple(map(str, decode(codes)))
            with reported(f"{self._name} failed on the hand {hand}"):
                card = act(hand)
            if not isinstance(card, str) or card not in hand:
                raise WrongAnswerError(
                    f"{self._name} returned {described(card)}, but act must return one of {hand}"
                )
            return hand.index(card)

        return choose
