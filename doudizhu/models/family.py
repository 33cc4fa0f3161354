"""What a model family says about itself. A family is one subclass of `CardModel` or `BidModel`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

import torch
from torch import Tensor, nn

from doudizhu.game.auction import Auction, Doubling
from doudizhu.game.hand import Hand
from doudizhu.game.view import ViewBatch
from doudizhu.models import ragged
from doudizhu.models.evaluator import Array, Evaluator
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Floats


class ParameterGroup(NamedTuple):
    """A network that learns as one: its gradients are clipped together."""

    network: nn.Module
    hidden_layers: Sequence[nn.Module] = ()
    """With `optimizer=muon`, Muon takes their matrices, and AdamW all other weights."""
    channels_last: bool = True
    """Whether training may change its memory format, which a user's code may not expect."""


class Model(nn.Module, ABC):
    """All the networks of one weights file, built from the config alone."""

    kind: ClassVar[str]
    """The family's name in weights files."""
    features_version: ClassVar[int]
    """Of its inputs. Weights carry it."""
    config_type: ClassVar[type]
    """A dataclass of plain values, which checks them."""
    methods: ClassVar[tuple[str, ...]]
    """The values of `method=` that can train it."""
    setting: ClassVar[str | None] = None
    """Where its config stands in `configs/train.yaml`. Without one it is trained from `init=`."""
    ratings: tuple[float, ...] = ()
    """The knots of the players' ratings that it has learned; see `features/ratings.py`."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.config = config

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def set_ratings(self, knots: tuple[float, ...]) -> None:
        """Make room for a style at each. A family that cannot read a rating keeps none."""

    @abstractmethod
    def parameter_groups(self) -> dict[str, ParameterGroup]:
        """By the names that checkpoints use."""


class Options(NamedTuple):
    """What some views have to choose from, end to end: whole moves, or the paper's actions."""

    inputs: Sequence[Array]
    """The arguments of `option_logits`. The last has a row for each option."""
    owners: Ints
    """The view of each option, ascending. Every view has one at least."""
    moves: Callable[[Ints], Ints]
    """From the indices of some options to their moves, as packed cards."""


class DrawnOptions(NamedTuple):
    """A few of each view's options, end to end."""

    places: Ints
    """Of each among its view's options."""
    owners: Ints
    cards: Ints
    logits: Floats

    @classmethod
    def among(cls, all_owners: Ints, drawn: Ints, cards: Ints, logits: Floats) -> Self:
        owners = all_owners[drawn]
        return cls(drawn - ragged.starts(all_owners)[owners], owners, cards, logits)


Draw: TypeAlias = Callable[[Floats, Ints], Ints]
"""From the logits and owners of options to the ascending indices of some."""


Noise: TypeAlias = Callable[[tuple[int, ...]], Floats]
"""Random numbers of a given shape."""


class CardModel(Model):
    """Plays the option with the highest logit. Self-play trains its parameter group `policy`."""

    plays_from_shortlist = False
    """Whether `best_moves` saves time by dropping options, and so may miss the highest logit."""
    belief_groups: tuple[str, ...] = ()
    """The parameter groups that guess the hidden cards, which self-play teaches too."""

    @abstractmethod
    def options(self, views: ViewBatch) -> Options:
        """Any thread may call this, so it must not run a network."""

    @abstractmethod
    def option_logits(self, *inputs: Tensor) -> Tensor:
        """[options], float32."""

    def policies(self) -> dict[str, Callable[..., Tensor]]:
        """Like `option_logits`, all that take part in choosing a move, by parameter group.

        In self-play the first learns from the games, and the others imitate it.
        """
        return {"policy": self.option_logits}

    def best_moves(self, views: ViewBatch, evaluator: Evaluator) -> Ints:
        """As packed cards."""
        inputs, owners, moves = self.options(views)
        return moves(ragged.argmax(evaluator.infer(self.option_logits, inputs), owners))

    def drawn_moves(self, views: ViewBatch, evaluator: Evaluator, noise: Noise) -> Ints:
        """The best once `noise` is added to the logits."""
        inputs, owners, moves = self.options(views)
        logits = evaluator.infer(self.option_logits, inputs)
        return moves(ragged.argmax(logits + noise(logits.shape), owners))

    def draw_options(self, views: ViewBatch, draw: Draw, evaluator: Evaluator) -> DrawnOptions:
        inputs, owners, moves = self.options(views)
        logits = evaluator.infer(self.option_logits, inputs)
        drawn = draw(logits, owners)
        return DrawnOptions.among(owners, drawn, moves(drawn), logits[drawn])

    def options_holding(self, views: ViewBatch, places: Ints, owners: Ints) -> tuple[Options, Ints]:
        """Options among which the drawn ones are, and their indices there."""
        options = self.options(views)
        return options, ragged.starts(options.owners)[owners] + places

    def belief_input(self, states: Rows) -> Sequence[Array]:
        """From games in progress, the arguments of `belief_losses`."""
        return ()

    def belief_losses(self, *inputs: Tensor) -> dict[str, Tensor]:
        return {}


class BidModel(Model):
    robs = False
    """Whether it also bids in a `RobAuction`, and has `choose_doubles`."""

    @abstractmethod
    def choose_bids(
        self, hands: Sequence[Hand], auctions: Sequence[Auction], evaluator: Evaluator
    ) -> list[int]:
        """One legal bid for each hand."""

    def choose_doubles(self, doublings: Sequence[Doubling], evaluator: Evaluator) -> list[bool]:
        raise NotImplementedError
