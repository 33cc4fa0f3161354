"""Learning to guess the hidden cards, by telling the true deal from fair ones.

That is the InfoNCE loss (van den Oord et al., 2018). At its minimum the logits are the log-ratios
that search needs as importance weights.
"""

import numpy as np
from torch import Tensor

from doudizhu.features.guesses import blind_guesses, guesses_input
from doudizhu.game.batch import views_of
from doudizhu.game.engine import NUM_SEATS
from doudizhu.jit import Rows
from doudizhu.models.selfplay import Guesser
from doudizhu.training.learner import Learner

_LINE_UP = 16


def guessing_loss(
    learner: Learner, guesser: Guesser, states: Rows, rng: np.random.Generator
) -> Tensor:
    views = views_of(states)
    guesses = blind_guesses(views, _LINE_UP, rng)
    guesses[:, 0] = states["hands"][np.arange(len(states)), (views.rows["seat"] + 1) % NUM_SEATS]
    inputs = map(learner.tensor, guesses_input(views, guesses))
    logits: Tensor = learner.forward(guesser, *inputs)
    return -logits.log_softmax(dim=1)[:, 0].mean()
