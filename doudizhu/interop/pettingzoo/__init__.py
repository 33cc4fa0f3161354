"""The PettingZoo environment."""

from typing import Any

from doudizhu.game.rules import STANDARD, Rules
from doudizhu.interop.extras import import_extra


def pettingzoo_env(*, rules: Rules = STANDARD, render_mode: str | None = None) -> Any:
    """A PettingZoo AEC environment. It needs the extra `pettingzoo`."""
    import_extra("pettingzoo", "pettingzoo")

    from doudizhu.interop.pettingzoo.environment import DoudizhuEnv, OrderEnforced

    return OrderEnforced(DoudizhuEnv(rules, render_mode))
