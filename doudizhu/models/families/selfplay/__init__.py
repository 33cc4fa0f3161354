"""The self-play networks: a policy, a critic that sees all hands, and a belief network.

The attributes of these modules name the stored tensors, so they cannot be renamed.
"""

from doudizhu.models.families.selfplay.critic import Critic
from doudizhu.models.families.selfplay.model import SelfPlayModel

__all__ = ["Critic", "SelfPlayModel"]
