"""The self-play networks: a policy, a critic of open hands, and a guesser of hidden ones."""

from torch import Tensor, nn

from doudizhu.features.hidden_hands import GUESS
from doudizhu.features.open_hands import OPEN_HANDS
from doudizhu.features.options import OPTION, POSITION
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.device import as_floats
from doudizhu.models.layers.mlp import residual_mlp

# CPU kernels are compiled for each new shape, so long lists of options are padded to a few sizes.
_PADDING = 512
_GUESSER_DEPTH = 2


class SelfPlayModel(nn.Module):
    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        self.config = config
        self.policy = MoveScorer(config)
        self.critic = Critic(config)
        self.guesser = Guesser(config)


class MoveScorer(nn.Module):
    """A wide network reads the position once, and a narrow one scores each move in its light."""

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        width = config.move_width
        self.trunk = nn.Sequential(
            *residual_mlp(POSITION.size, config.width, config.depth),
            nn.Linear(config.width, width),
        )
        self.option = nn.Linear(OPTION.size, width, bias=False)
        self.judge = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU(inplace=True))
        self.head = nn.Linear(width, 1, bias=False)
        nn.init.zeros_(self.head.weight)  # play starts out uniformly random

    def forward(self, positions: Tensor, options: Tensor, owners: Tensor) -> Tensor:
        """The fields of `OptionsInput` to a logit for each option."""
        count = len(owners)
        if count > _PADDING:
            options = nn.functional.pad(options, (0, 0, 0, -count % _PADDING))
            owners = nn.functional.pad(owners, (0, -count % _PADDING))
        hidden = self.option(as_floats(options))
        hidden += self.trunk(as_floats(positions)).index_select(0, owners)
        logits: Tensor = self.head(self.judge(hidden))
        return logits[:count, 0].float()


class Critic(nn.Module):
    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        self.trunk = nn.Sequential(
            *residual_mlp(OPEN_HANDS.size, config.critic_width, config.depth)
        )
        self.head = nn.Linear(config.critic_width, 2)

    def forward(self, open_hands: Tensor, at_stake: Tensor) -> tuple[Tensor, Tensor]:
        """The logit of the landlord's win, and the landlord's expected score at stake 1."""
        win, score = self.head(self.trunk(as_floats(open_hands))).float().unbind(dim=1)
        return win, score * at_stake


class Guesser(nn.Module):
    """How much likelier the play so far has made a guess at the hidden cards than a fair deal."""

    def __init__(self, config: SelfPlayShape) -> None:
        super().__init__()
        width, narrow = config.guesser_width, -(-config.guesser_width // 2)
        self.trunk = nn.Sequential(*residual_mlp(POSITION.size, width, _GUESSER_DEPTH))
        self.cell_weights = nn.Linear(width, GUESS.size)
        self.summary = nn.Linear(width, narrow)
        self.option = nn.Linear(GUESS.size, narrow, bias=False)
        self.judge = nn.Sequential(nn.ReLU(), nn.Linear(narrow, narrow), nn.ReLU(inplace=True))
        self.head = nn.Linear(narrow, 1, bias=False)
        for weight in (*self.cell_weights.parameters(), self.head.weight):
            nn.init.zeros_(weight)  # all guesses start out alike

    def forward(self, positions: Tensor, guesses: Tensor) -> Tensor:
        """The fields of `GuessesInput` to [N, K] log-ratios, up to a constant for each view."""
        position, cells = self.trunk(as_floats(positions))[:, None], as_floats(guesses)
        by_cell: Tensor = (cells * self.cell_weights(position)).float().sum(dim=2)
        as_whole: Tensor = self.head(self.judge(self.option(cells) + self.summary(position)))
        return by_cell + as_whole[..., 0].float()
