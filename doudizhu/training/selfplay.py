"""Self-play by PPO (Schulman et al., 2017), with one policy in all three seats.

The critic sees all hands and values the game for the landlord, so the turns of all seats form one
trajectory; a peasant's advantage is the landlord's, negated.

Most decisions are obvious or come when the game is already decided, and their gradient is next to
nothing. So each network learns from a fraction of a round, drawn by the size of its gradient.
"""

import math
from collections.abc import Generator

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.cards.shuffle import draw
from doudizhu.distributed import my_part, rank, ranks
from doudizhu.features.guesses import blind_guesses, guesses_input
from doudizhu.features.open_hands import open_hands_input, plain_scores
from doudizhu.game.batch import views_of
from doudizhu.game.engine import LANDLORD
from doudizhu.jit import Rows
from doudizhu.models import ragged
from doudizhu.models.deeprocket import DeepRocket
from doudizhu.models.selfplay import Critic, SelfPlayModel
from doudizhu.sampling import Floats
from doudizhu.training.actors import ActionActor, MoveActor, Options
from doudizhu.training.config import TrainConfig
from doudizhu.training.guessing import guessing_loss
from doudizhu.training.learner import Learner
from doudizhu.training.method import Lesson, Method
from doudizhu.training.rollout import DECISION, draw_batches, lambda_returns
from doudizhu.training.tables import Tables

_CLIP = 0.2
_NEGATIVE_CLIP = 3.0  # bounds the push against a move that has become much likelier
_GUESSER_SHARE = 0.25  # of the batch size


class SelfPlay(Method):
    def __init__(
        self, model: SelfPlayModel | DeepRocket, critic: Critic, config: TrainConfig
    ) -> None:
        self.model = model
        self.networks = {"policy": model.policy, "critic": critic}
        self.source = "its own games"
        self._actor = MoveActor(model) if isinstance(model, SelfPlayModel) else ActionActor(model)
        self._critic, self._config = critic, config
        # Compiling the kernels must not count against `minutes`.
        tables = Tables(1, config.seed, 0, auction_share=1.0)
        views = views_of(tables.states)
        open_hands_input(tables.states)
        if isinstance(model, SelfPlayModel):
            self.networks["guesser"] = model.guesser
            guesses_input(views, blind_guesses(views, 1, np.random.default_rng(0)))
        options = self._actor.options(views)
        tables.play(options.moves(ragged.argmax(np.zeros(len(options.owners)), options.owners)))

    def lessons(self, learner: Learner) -> Generator[Lesson, None, None]:
        config, settings = self._config, self._config.selfplay
        seed, count = draw(config.seed, rank()), max(len(my_part(settings.tables)), 1)
        decisions = np.zeros((settings.horizon, count), DECISION)
        # A round ends fewer games than it has decisions, so a resumed run goes on to new deals.
        first_deal = learner.steps * settings.horizon * settings.tables
        tables = Tables(count, seed, first_deal, settings.auction_share)
        rng = np.random.default_rng([seed, learner.steps])
        while True:
            with torch.no_grad():
                for turn in decisions:
                    self._play_turn(learner, tables, turn, rng)
                last_value = self._value(learner, tables.states)
            returns = lambda_returns(decisions, last_value, settings.trace)
            yield from self._learn_round(learner, decisions.ravel(), returns.reshape(-1, 2), rng)

    def _play_turn(
        self, learner: Learner, tables: Tables, turn: Rows, rng: np.random.Generator
    ) -> None:
        """One decision at every table, written into `turn`."""
        options = self._actor.options(views_of(tables.states))
        log_probabilities = self._log_probabilities(learner, options).nan_to_num().cpu().numpy()
        noise = rng.gumbel(size=len(log_probabilities))  # makes the argmax a sample
        chosen = ragged.argmax(log_probabilities + noise, options.owners)
        surprises = -np.exp(log_probabilities) * log_probabilities
        turn["state"] = tables.states
        turn["choice"] = chosen - ragged.starts(options.owners)
        turn["log_probability"] = log_probabilities[chosen]
        turn["entropy"] = np.bincount(options.owners, surprises)
        turn["value"] = self._value(learner, tables.states)
        turn["final_score"] = tables.play(options.moves(chosen))

    def _learn_round(
        self, learner: Learner, decisions: Rows, returns: Floats, rng: np.random.Generator
    ) -> Generator[Lesson, None, None]:
        settings, done = self._config.selfplay, learner.share_done
        bonus = settings.first_entropy * (1 - done) + settings.last_entropy * done
        views = decisions["state"]["visible"]
        win_gain, score_gain = (returns - decisions["value"]).T
        gain = (1 - settings.score_weight) * 2 * win_gain + settings.score_weight * score_gain / 2
        advantages = np.where(views["seat"] == LANDLORD, gain, -gain) / (gain.std() + 1e-8)

        doubt = 1 - np.exp(decisions["log_probability"])
        policy_pull = np.abs(advantages) * doubt + bonus * decisions["entropy"]
        critic_pull = np.hypot(win_gain, score_gain / plain_scores(views) / 2)
        size = settings.steps_per_round, max(len(my_part(self._config.batch_size)), 1)
        draws = draw_batches(policy_pull, *size, rng), draw_batches(critic_pull, *size, rng)
        for (acted, acted_weights), (valued, valued_weights) in zip(*draws, strict=True):
            policy = self._policy_terms(learner, decisions.take(acted), advantages[acted])
            critic = self._critic_terms(learner, decisions.take(valued), returns[valued])
            means = {
                name: (term * learner.tensor(weights)).mean()
                for terms, weights in ((policy, acted_weights), (critic, valued_weights))
                for name, term in terms.items()
            }
            loss = means["loss/policy"] - bonus * means["policy/entropy"]
            loss = loss + means["loss/win"] + means["loss/score"] / 4
            if isinstance(self.model, SelfPlayModel):
                drawn = rng.integers(len(decisions), size=math.ceil(_GUESSER_SHARE * len(acted)))
                states = decisions.take(drawn)["state"]
                means["loss/guess"] = guessing_loss(learner, self.model.guesser, states, rng)
                loss = loss + means["loss/guess"]
            yield Lesson(loss / ranks(), {name: mean.detach() for name, mean in means.items()})

    def _policy_terms(
        self, learner: Learner, decisions: Rows, advantages: Floats
    ) -> dict[str, Tensor]:
        options = self._actor.options(views_of(decisions["state"]))
        log_probabilities = self._log_probabilities(learner, options)
        chosen = learner.tensor(ragged.starts(options.owners) + decisions["choice"])
        log_ratio = log_probabilities[chosen] - learner.tensor(decisions["log_probability"])
        ratio, advantage = log_ratio.exp(), learner.tensor(advantages)
        gain = torch.min(
            ratio.clamp(max=_NEGATIVE_CLIP) * advantage,
            ratio.clamp(1 - _CLIP, 1 + _CLIP) * advantage,
        )
        surprises = -log_probabilities.exp() * log_probabilities
        return {
            "policy/entropy": torch.zeros_like(gain).index_add(
                0, learner.tensor(options.owners), surprises
            ),
            "policy/kl": ratio - 1 - log_ratio,
            "loss/policy": -gain,
        }

    def _critic_terms(
        self, learner: Learner, decisions: Rows, returns: Floats
    ) -> dict[str, Tensor]:
        win_logit, score, at_stake = self._criticise(learner, decisions["state"])
        true_win, true_score = learner.tensor(returns).unbind(dim=1)
        return {
            "loss/win": nn.functional.binary_cross_entropy_with_logits(
                win_logit, true_win, reduction="none"
            ),
            "loss/score": ((score - true_score) / at_stake).square(),
        }

    def _log_probabilities(self, learner: Learner, options: Options) -> Tensor:
        logits = learner.forward(self._actor.logits, *map(learner.tensor, options.inputs))
        return ragged.log_softmax(logits, learner.tensor(options.owners), options.owners[-1] + 1)

    def _value(self, learner: Learner, states: Rows) -> Floats:
        win_logit, score, _ = self._criticise(learner, states)
        return torch.stack([win_logit.sigmoid(), score], dim=1).cpu().numpy()

    def _criticise(self, learner: Learner, states: Rows) -> tuple[Tensor, Tensor, Tensor]:
        """The win logit, the score, and what is at stake."""
        inputs = open_hands_input(states)
        at_stake = learner.tensor(inputs.at_stake)
        win_logit, score = learner.forward(self._critic, learner.tensor(inputs.cells), at_stake)
        return win_logit, score, at_stake
