"""PettingZoo's check of the order of calls, without its slow look-up of attributes."""

from operator import attrgetter
from typing import Any

from pettingzoo.utils.wrappers import OrderEnforcingWrapper


class OrderEnforced(OrderEnforcingWrapper):  # type: ignore[misc]
    """Before the first reset these attributes are missing, so the base class refuses them."""

    agents = property(attrgetter("env.agents"))
    agent_selection = property(attrgetter("env.agent_selection"))

    def last(self, observe: bool = True) -> Any:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def __str__(self) -> str:
        return str(self.env)
