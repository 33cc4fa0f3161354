"""Self-play by PPO (Schulman et al., 2017), with one policy in all three seats.

The critic sees all hands and values the game for the landlord, so the turns of all seats form one
trajectory; a peasant's advantage is the landlord's, negated.
"""

from collections.abc import Generator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.features.open_hands import open_hands_input
from doudizhu.game.engine import LANDLORD
from doudizhu.jit import Rows
from doudizhu.models import ragged
from doudizhu.models.device import device_of
from doudizhu.models.selfplay import Critic, SelfPlayModel
from doudizhu.models.weights import Model
from doudizhu.training.actors import ActionActor, MoveActor
from doudizhu.training.config import TrainConfig
from doudizhu.training.learner import Learner
from doudizhu.training.method import Lesson, Method
from doudizhu.training.tables import Tables

_CLIP = 0.2
_NEGATIVE_CLIP = 3.0  # bounds the push against a move that has become much likelier
_PLAIN_SCORE = 2.0


class Turn(NamedTuple):
    """One decision at every table. Being from different games, they make a batch as they are."""

    policy_inputs: list[Tensor]
    owners: Tensor
    chosen: Tensor
    log_probability: Tensor
    critic_inputs: list[Tensor]
    side: Tensor
    """1 for the landlord, -1 for a peasant."""
    value: Tensor
    """[tables, 2]: the landlord's chance to win, and expected score."""
    final_score: Tensor
    """The landlord's, if the game ended after this decision; else 0."""


def lambda_returns(turns: list[Turn], last_value: Tensor, trace: float) -> list[Tensor]:
    """For each turn, a blend of the values that followed it and of the game's true outcome."""
    returns, following = [], last_value
    for turn in reversed(turns):
        outcome = torch.stack([(turn.final_score > 0).float(), turn.final_score], dim=1)
        returns.append(torch.where(turn.final_score[:, None] != 0, outcome, following))
        following = torch.lerp(turn.value, returns[-1], trace)
    return returns[::-1]


class SelfPlay(Method):
    def __init__(self, model: Model, critic: Critic, config: TrainConfig) -> None:
        self.model = model
        self.networks = {"policy": model.policy, "critic": critic}
        self.source = "its own games"
        self._actor = MoveActor(model) if isinstance(model, SelfPlayModel) else ActionActor(model)
        self._critic, self._config, self._device = critic, config, device_of(model)
        # Compiling the kernels must not count against `minutes`.
        tables = Tables(1, config.seed, 0, auction_share=1.0)
        open_hands_input(tables.states)
        tables.play(self._actor.options(tables.views()).moves(np.zeros(1, np.int64)))

    def lessons(self, learner: Learner) -> Generator[Lesson, None, None]:
        config, settings = self._config, self._config.selfplay
        # A step ends at most one game a table, so a resumed run goes on to new deals.
        tables = Tables(
            config.batch_size,
            config.seed,
            learner.steps * config.batch_size,
            settings.auction_share,
        )
        rng = np.random.default_rng([config.seed, learner.steps])
        while True:
            with torch.no_grad():
                turns = [self._play_turn(learner, tables, rng) for _ in range(settings.horizon)]
                last_value = self._value(learner, self._critic_inputs(tables))
            returns = lambda_returns(turns, last_value, settings.trace)
            for index in rng.permutation(len(turns)):
                yield self._lesson(learner, turns[index], returns[index])

    def measure(self) -> tuple[dict[str, float], list[str]]:
        return {}, []

    def report(self, best: Model) -> dict[str, object]:
        return {}

    def _play_turn(self, learner: Learner, tables: Tables, rng: np.random.Generator) -> Turn:
        views = tables.views()
        options = self._actor.options(views)
        policy_inputs, owners = (
            list(map(self._tensor, options.inputs)),
            self._tensor(options.owners),
        )
        logits = learner.forward(self._actor.logits, *policy_inputs)
        noisy = logits.nan_to_num().cpu().numpy() + rng.gumbel(
            size=len(logits)
        )  # its argmax is a sample
        chosen = ragged.argmax(noisy, options.owners)
        log_probability = ragged.log_softmax(logits, owners, len(views))[self._tensor(chosen)]
        critic_inputs = self._critic_inputs(tables)
        side = np.where(views.rows["seat"] == LANDLORD, 1, -1)
        value = self._value(learner, critic_inputs)
        final_score = tables.play(options.moves(chosen))
        return Turn(
            policy_inputs,
            owners,
            self._tensor(chosen),
            log_probability,
            critic_inputs,
            self._tensor(side),
            value,
            self._tensor(final_score).float(),
        )

    def _lesson(self, learner: Learner, turn: Turn, returns: Tensor) -> Lesson:
        settings = self._config.selfplay
        win_gain, score_gain = (returns - turn.value).unbind(dim=1)
        advantage = turn.side * torch.lerp(
            2 * win_gain, score_gain / _PLAIN_SCORE, settings.score_weight
        )
        advantage = advantage / (advantage.square().mean().sqrt() + 1e-8)

        logits = learner.forward(self._actor.logits, *turn.policy_inputs)
        log_probabilities = ragged.log_softmax(logits, turn.owners, len(advantage))
        log_ratio = log_probabilities[turn.chosen] - turn.log_probability
        ratio = log_ratio.exp()
        gain = torch.min(
            ratio.clamp(max=_NEGATIVE_CLIP) * advantage,
            ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage,
        ).mean()
        entropy = -(log_probabilities.exp() * log_probabilities).sum() / len(advantage)
        done = learner.share_done
        bonus = settings.first_entropy * (1 - done) + settings.last_entropy * done

        win_logit, score = learner.forward(self._critic, *turn.critic_inputs)
        win_loss = nn.functional.binary_cross_entropy_with_logits(win_logit, returns[:, 0])
        _, bombs = turn.critic_inputs
        score_loss = ((score - returns[:, 1]) / torch.exp2(bombs + 1)).square().mean()

        metrics = {
            "policy/entropy": entropy,
            "loss/policy": -gain,
            "loss/win": win_loss,
            "loss/score": score_loss,
            "policy/kl": (ratio - 1 - log_ratio).mean(),
        }
        loss = -gain - bonus * entropy + win_loss + score_loss / 4
        return Lesson(loss, {name: metric.detach() for name, metric in metrics.items()})

    def _critic_inputs(self, tables: Tables) -> list[Tensor]:
        bombs = tables.states["visible"]["bombs"].astype(np.float32)
        return [self._tensor(open_hands_input(tables.states)), self._tensor(bombs)]

    def _value(self, learner: Learner, critic_inputs: list[Tensor]) -> Tensor:
        win_logit, score = learner.forward(self._critic, *critic_inputs)
        return torch.stack([win_logit.sigmoid(), score], dim=1)

    def _tensor(self, array: Rows) -> Tensor:
        return torch.from_numpy(array).to(self._device)
