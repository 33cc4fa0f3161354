"""Counter-based randomness: a draw depends only on its key, never on the draws before it."""

import numpy as np

from doudizhu.errors import DoudizhuError, Message
from doudizhu.support.jit import Ints, kernel

MAX_SEED = 2**63 - 1

# The constants of the SplitMix64 generator (Steele, Lea and Flood, 2014).
_INCREMENT = np.uint64(0x9E37_79B9_7F4A_7C15)
_FIRST_MULTIPLIER = np.uint64(0xBF58_476D_1CE4_E5B9)
_SECOND_MULTIPLIER = np.uint64(0x94D0_49BB_1331_11EB)


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise DoudizhuError(Message("seed_range", seed=seed))


@kernel
def draw(key: int, counter: int) -> int:
    """The `counter`-th random number of `key`: 63 bits, fit to be a key itself."""
    bits = np.uint64(key) + (np.uint64(counter) + np.uint64(1)) * _INCREMENT
    bits = (bits ^ bits >> np.uint64(30)) * _FIRST_MULTIPLIER
    bits = (bits ^ bits >> np.uint64(27)) * _SECOND_MULTIPLIER
    return int(np.int64((bits ^ bits >> np.uint64(31)) >> np.uint64(1)))


@kernel
def draw_below(key: int, counter: int, bound: int) -> int:
    """A number in `range(bound)`, uniform to within `bound / 2**32`. `bound` is below 2**31."""
    return (draw(key, counter) >> 31) * bound >> 32


@kernel
def shuffle(items: Ints, key: int) -> None:
    """Shuffle in place (Fisher-Yates)."""
    for last in range(len(items) - 1, 0, -1):
        chosen = draw_below(key, last, last + 1)
        items[last], items[chosen] = items[chosen], items[last]
