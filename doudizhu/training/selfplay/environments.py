"""Self-play environments: an endless supply of games, each waiting at a turn that has a choice."""

import numpy as np

from doudizhu.agents.protocol import Bidder
from doudizhu.arena.play import seat_players
from doudizhu.cards.shuffle import draw
from doudizhu.game.auction import AUCTIONS
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed import engine
from doudizhu.game.packed.batch import GameBatch
from doudizhu.game.rules import STANDARD, Rules
from doudizhu.roster.loading import load_bidder
from doudizhu.support.distributed import rank
from doudizhu.support.jit import Ints
from doudizhu.training.config import SelfPlaySettings

USUAL, NOISY, BY_RULES = range(3)
"""How a seat plays. A few differ from the policy, so that beliefs allow for other players."""
_STYLE_SHARES = 0.8, 0.1, 0.1  # of the games
_SEAT_SHARE = 0.75  # of a game's seats have its style: players at one table are often alike
# A GPU wants few and large calls, so further workers share the groups' kernels. On a CPU most of
# the time goes to the networks, so there each worker needs a group of its own.
_GPU_GROUPS, _MOST_ON_A_GPU = 4, 4096
_CPU_GROUPS, _MOST_ON_A_CPU = 8, 512
_LEAST_GROUP = 256


class Environments:
    """Forced moves are played here and never reach a network. A finished game is dealt anew."""

    def __init__(
        self, count: int, seed: int, first_deal: int, bidder: Bidder, auction_share: float
    ) -> None:
        self.batch = GameBatch(np.zeros(count, engine.STATE))
        self.rng = np.random.default_rng([seed, first_deal])
        self._styles = np.zeros((count, engine.NUM_SEATS), np.int64)
        self._seed, self._next_deal = seed, first_deal
        self._bidder, self._auction_share = bidder, auction_share
        self._waiting, self._waiting_styles = self.batch.states[:0], self._styles[:0]
        self._reset(np.arange(count))

    @property
    def styles(self) -> Ints:
        """Of each game's seat to move."""
        styles: Ints = self._styles[np.arange(len(self.batch)), self.batch.visible["seat"]]
        return styles

    def step(self, moves: Ints) -> Ints:
        """Play a legal move in each game. Returns the landlord's score where it ends, else 0."""
        scores = self.batch.step_to_choice(moves)
        self._reset(np.flatnonzero(scores))
        return scores

    def _reset(self, games: Ints) -> None:
        if len(games) > len(self._waiting):  # many at once, since the bidder is a network
            self._waiting = self._new_games(len(self.batch)).states
            self._waiting_styles = self._new_styles(len(self.batch))
        count = len(games)
        self.batch.reset(games, GameBatch(self._waiting[:count]))
        self._styles[games] = self._waiting_styles[:count]
        self._waiting, self._waiting_styles = self._waiting[count:], self._waiting_styles[count:]

    def _new_styles(self, count: int) -> Ints:
        styles = self.rng.choice(len(_STYLE_SHARES), (count, 1), p=_STYLE_SHARES)
        return np.where(self.rng.random((count, engine.NUM_SEATS)) < _SEAT_SHARE, styles, USUAL)

    def _new_games(self, count: int) -> GameBatch:
        indices = range(self._next_deal, self._next_deal + count)
        self._next_deal = indices.stop
        deals = shuffled_deals(Stream.SELF_PLAY, self._seed, indices)
        batch = GameBatch.dealt(deals, STANDARD)
        (by_auction,) = np.nonzero(self.rng.random(count) < self._auction_share)
        for auction, games in zip(AUCTIONS, np.array_split(by_auction, len(AUCTIONS)), strict=True):
            bidders = [self._bidder] * engine.NUM_SEATS
            seated = seat_players(deals[games], Rules(auction=auction), bidders)
            batch.reset(games[seated.kept], seated.games)
        return batch


def environment_groups(
    count: int, first_deal: int, config: SelfPlaySettings, for_gpu: bool
) -> list[tuple[slice, Environments]]:
    """This rank's `count` games in groups that threads can play at once, each with its places."""
    wanted, most = (_GPU_GROUPS, _MOST_ON_A_GPU) if for_gpu else (_CPU_GROUPS, _MOST_ON_A_CPU)
    size, bidder, groups = min(max(count // wanted, _LEAST_GROUP), most), load_bidder("bidnet"), []
    for start in range(0, count, size):
        stop, seed = min(start + size, count), draw(draw(config.seed, rank()), start)
        games = Environments(stop - start, seed, first_deal, bidder, config.selfplay.auction_share)
        groups.append((slice(start, stop), games))
    return groups
