"""DeepRocket's two networks: the policy picks an action, the kicker network its kickers."""

import numpy as np
import torch
from torch import Tensor, nn

from doudizhu.cards.counts import count_of
from doudizhu.features.kicker import KICKER_CARDS, KICKER_SHAPE, kicker_input
from doudizhu.features.policy import CONTEXT, PLANES_VERSION, POLICY_SHAPE, policy_input
from doudizhu.features.ratings import rating_cells, rating_input
from doudizhu.game.packed.actions import ACTIONS, NUM_RANKS
from doudizhu.game.view import ViewBatch
from doudizhu.models.config import MAX_ROUNDS, ModelConfig
from doudizhu.models.device import as_floats
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.family import CardModel, Noise, Options, ParameterGroup
from doudizhu.models.layers.ablations import FewerPlanes, KickerRule
from doudizhu.models.layers.convolutions import CompactNetwork, PaperNetwork, PlanesNetwork
from doudizhu.support.jit import Ints
from doudizhu.support.sampling import Floats


class DeepRocket(CardModel):
    """Its options are the legal ones of the 309 actions. Kickers follow, the lowest first."""

    kind = "deeprocket"
    features_version = PLANES_VERSION
    config_type = ModelConfig
    methods = ("supervised", "selfplay", "distill")
    setting = "model"

    def __init__(self, config: ModelConfig) -> None:
        super().__init__(config)
        self.policy, self.kicker = policy_of_shape(config), kicker_of_shape(config)

    def set_ratings(self, knots: tuple[float, ...]) -> None:
        """Each starts with the style that the model had at that rating, if it had any."""
        for network in (one for one in self.children() if isinstance(one, PlanesNetwork)):
            styles = torch.zeros(len(knots), network.width + 1, device=self.device)
            if knots and network.styles is not None:
                cells = rating_cells(np.array(knots), self.ratings)
                styles = styles.new_tensor(cells) @ network.styles.detach()
            network.styles = nn.Parameter(styles) if knots else None
        self.ratings = knots

    def parameter_groups(self) -> dict[str, ParameterGroup]:
        groups = {"policy": ParameterGroup(self.policy, self.policy.hidden_layers())}
        return (
            groups
            if self.config.kickers == "rule"
            else groups | {"kicker": ParameterGroup(self.kicker)}
        )

    def options(self, views: ViewBatch) -> Options:
        inputs = policy_input(views)
        owners, actions = map(np.ascontiguousarray, np.nonzero(inputs.legal_mask))

        def moves(chosen: Ints) -> Ints:
            return self._with_kickers(views, owners[chosen], actions[chosen])

        rating = rating_input(views.ratings, self.ratings)
        return Options((*inputs, *rating, owners, actions), owners, moves)

    def option_logits(self, *inputs: Tensor) -> Tensor:
        *of_views, owners, actions = inputs
        return self.action_logits(*of_views)[owners, actions]

    def drawn_moves(self, views: ViewBatch, evaluator: Evaluator, noise: Noise) -> Ints:
        inputs = *policy_input(views), *rating_input(views.ratings, self.ratings)
        actions = _choices(evaluator.infer(self.action_logits, inputs), noise)
        return self._with_kickers(views, np.arange(len(views)), actions, noise)

    def action_logits(
        self, planes: Tensor, context: Tensor, legal_mask: Tensor, *rating: Tensor
    ) -> Tensor:
        """[B, 309], minus infinity where illegal. `rating` is what `rating_input` gives."""
        return _masked(self.policy(as_floats(planes), as_floats(context), *rating), legal_mask)

    def kicker_logits(self, planes: Tensor, legal_mask: Tensor, *rating: Tensor) -> Tensor:
        """[B, 28], minus infinity where illegal."""
        return _masked(self.kicker(as_floats(planes), None, *rating), legal_mask)

    def _with_kickers(
        self, views: ViewBatch, owners: Ints, actions: Ints, noise: Noise | None = None
    ) -> Ints:
        """The packed cards of each action with its likeliest kickers, or with drawn ones."""
        evaluator, kickers = Evaluator(self.device), np.zeros(len(actions), np.int64)
        wanted = ACTIONS.kicker_count[actions]
        for step in range(wanted.max(initial=0)):
            (open_,) = np.nonzero(wanted > step)
            asked = views.take(owners[open_])
            inputs = kicker_input(asked, actions[open_], kickers[open_])
            rating = rating_input(asked.ratings, self.ratings)
            logits = evaluator.infer(self.kicker_logits, (*inputs, *rating))
            kickers[open_] += KICKER_CARDS[_choices(logits, noise)]
        moves: Ints = ACTIONS.main_group[actions] + kickers
        return moves


def _choices(logits: Floats, noise: Noise | None) -> Ints:
    choices: Ints = (logits + noise(logits.shape) if noise else logits).argmax(axis=1)
    return choices


def policy_of_shape(config: ModelConfig) -> PaperNetwork | CompactNetwork:
    members, context_size = _members(ACTIONS.ranks, ACTIONS.category), CONTEXT.size * config.context
    policy = _network(
        config.architecture, POLICY_SHAPE, context_size, members, config.width, config.depth
    )
    if config.history_rounds < MAX_ROUNDS or not config.category_rows:
        policy.ablation = FewerPlanes(config.history_rounds, config.category_rows)
    return policy


def kicker_of_shape(config: ModelConfig) -> PlanesNetwork | KickerRule:
    if config.kickers == "rule":
        return KickerRule()
    members = _members(KICKER_CARDS, np.arange(len(KICKER_CARDS)) // NUM_RANKS)
    return _network(
        config.architecture, KICKER_SHAPE, 0, members, config.kicker_width, config.kicker_depth
    )


def _network(
    architecture: str,
    shape: tuple[int, int, int],
    context_size: int,
    members: Tensor,
    width: int,
    depth: int,
) -> PaperNetwork | CompactNetwork:
    if architecture == "paper":
        return PaperNetwork(shape, context_size, members.shape[-1], width, depth)
    return CompactNetwork(shape, context_size, members, width, depth)


def _members(cards: Ints, kinds: Ints) -> Tensor:
    """[rank, kind, output]: 1 where an output is of that kind and its cards have that rank."""
    members = np.zeros((NUM_RANKS, kinds.max() + 1, len(cards)), np.float32)
    for output, (packed, kind) in enumerate(zip(cards.tolist(), kinds, strict=True)):
        members[:, kind, output] = [count_of(packed, rank) > 0 for rank in range(NUM_RANKS)]
    return torch.tensor(members)


def _masked(logits: Tensor, legal_mask: Tensor) -> Tensor:
    return logits.float().masked_fill(legal_mask == 0, -torch.inf)
