"""The belief network learns to tell the true hidden hands from uniform samples.

That is the InfoNCE loss (van den Oord et al., 2018). At its minimum the logits are the log-ratios
that search needs as importance weights.
"""

import numpy as np
from torch import Tensor

from doudizhu.features.hidden_hands import HiddenHandsInput, hidden_hands_input, uniform_hands
from doudizhu.game.packed.batch import views_of
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.support.jit import Rows

_CANDIDATES = 16  # the true deal, and 15 negatives


def contrastive_batch(states: Rows, rng: np.random.Generator) -> HiddenHandsInput:
    """For each game, the true deal and then uniform samples."""
    views = views_of(states)
    hands = uniform_hands(views, _CANDIDATES, rng)
    hands[:, 0] = states["hands"][np.arange(len(states)), (views.rows["seat"] + 1) % NUM_SEATS]
    return hidden_hands_input(views, hands)


def belief_loss(logits: Tensor) -> Tensor:
    """From the belief network's output for `contrastive_batch`."""
    return -logits.log_softmax(dim=1)[:, 0].mean()
