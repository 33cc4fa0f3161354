"""Learning to guess the hidden cards, by telling the true deal from fair ones.

That is the InfoNCE loss (van den Oord et al., 2018). At its minimum the logits are the log-ratios
that search needs as importance weights.
"""

import numpy as np
from torch import Tensor

from doudizhu.features.hidden_hands import GuessesInput, blind_guesses, guesses_input
from doudizhu.game.packed.batch import views_of
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.support.jit import Rows

_LINE_UP = 16


def line_ups(states: Rows, rng: np.random.Generator) -> GuessesInput:
    """For each game, the true deal and then fair ones."""
    views = views_of(states)
    guesses = blind_guesses(views, _LINE_UP, rng)
    guesses[:, 0] = states["hands"][np.arange(len(states)), (views.rows["seat"] + 1) % NUM_SEATS]
    return guesses_input(views, guesses)


def guessing_loss(logits: Tensor) -> Tensor:
    """From the guesser's answer to `line_ups`."""
    return -logits.log_softmax(dim=1)[:, 0].mean()
