"""The networks that a run starts from: random ones, those of `init`, or its own kept ones."""

from collections.abc import Collection
from dataclasses import replace
from operator import attrgetter

from doudizhu.errors import DoudizhuError
from doudizhu.models.config import BidderShape, ModelConfig, SelfPlayShape
from doudizhu.models.families.selfplay import Critic
from doudizhu.models.weights import Model, build_model, load_weights
from doudizhu.roster.loading import load_model, load_selfplay
from doudizhu.training.config import TrainConfig
from doudizhu.training.run import Run


def shaped_like_init(config: TrainConfig, overridden: Collection[str]) -> TrainConfig:
    def is_given(group: str) -> bool:
        return any(name.startswith(group) for name in overridden)

    shape = load_model(str(config.init)).config
    if isinstance(shape, ModelConfig):
        setting, methods = "model", ["supervised", "selfplay"]
        shaped = replace(config, model=shape)
        if config.method == "selfplay" and not is_given("selfplay.shape"):
            critic_shape = load_selfplay("selfplay").config
            shaped.selfplay = replace(config.selfplay, shape=critic_shape)
    elif isinstance(shape, BidderShape):
        setting, methods = "bidding.shape", ["bidding"]
        shaped = replace(config, bidding=replace(config.bidding, shape=shape))
    else:
        setting, methods = "selfplay.shape", ["selfplay"]
        shaped = replace(config, selfplay=replace(config.selfplay, shape=shape))
    if config.method not in methods:
        raise DoudizhuError(f"init={config.init} is trained with method={' or '.join(methods)}")
    if is_given(setting) and attrgetter(setting)(config) != attrgetter(setting)(shaped):
        raise DoudizhuError(f"init={config.init} has another shape; leave out {setting}")
    return shaped


def first_model(run: Run) -> Model:
    """A checkpoint holds only the networks that learn, so the others come from the kept weights."""
    config = run.config
    if run.weights.exists():
        return load_weights(run.weights)[0]
    if config.init:
        return load_model(config.init)
    if config.method == "bidding":
        return build_model(config.bidding.shape)
    return build_model(config.model if config.method == "supervised" else config.selfplay.shape)


def critic_for_cnn(shape: SelfPlayShape) -> Critic:
    """The shipped critic if it has this shape, since a new one misleads the policy at first."""
    shipped = load_selfplay("selfplay")
    return shipped.critic if shipped.config == shape else Critic(shape)
