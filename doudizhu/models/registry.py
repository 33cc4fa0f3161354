"""The model families. To add one, write a module in `families/` and list its class here."""

from doudizhu.models.families.bidding import BidNetwork
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.models.families.selfplay.v1 import SelfPlayV1
from doudizhu.models.families.selfplay.v2 import SelfPlayV2
from doudizhu.models.families.user import UserModel
from doudizhu.models.family import Model

FAMILIES: list[type[Model]] = [
    SelfPlayV2,
    SelfPlayV1,
    DeepRocket,
    BidNetwork,
    UserModel,
]
"""From random weights, a method trains the first family that it can."""
