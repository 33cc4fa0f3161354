"""The action space."""

from typing import Any

import numpy as np
from gymnasium.spaces import Discrete


class MoveSpace(Discrete):  # type: ignore[misc]
    """Draws as `Discrete` does, which takes longer over a mask this long than a turn takes."""

    def sample(self, mask: Any = None, *others: Any, **options: Any) -> Any:
        is_plain = isinstance(mask, np.ndarray) and not (others or options)
        if is_plain and (mask.dtype, mask.shape) == (np.int8, (self.n,)):
            (legal,) = (mask != 0).nonzero()
            if set(mask[legal].tolist()) == {1}:
                return legal[self.np_random.integers(len(legal))]
        return super().sample(mask, *others, **options)
