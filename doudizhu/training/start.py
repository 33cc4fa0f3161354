"""What a run starts from: random networks, those of `init` or its own kept ones, and its games."""

from collections.abc import Collection
from operator import attrgetter

from doudizhu.arena.generate import generate_games
from doudizhu.datasets.samples import Games
from doudizhu.errors import DoudizhuError
from doudizhu.features.ratings import knots_of
from doudizhu.models.config import SelfPlayShape
from doudizhu.models.families.selfplay import Critic, SelfPlayModel
from doudizhu.models.families.user import policy_of
from doudizhu.models.family import CardModel, Model
from doudizhu.models.weights import FAMILIES, load_weights
from doudizhu.models.widening import widened
from doudizhu.records.formats.store import (
    all_valid,
    chosen_seats,
    map_store,
    seat_ratings,
    write_store,
)
from doudizhu.records.writer import import_records
from doudizhu.roster.loading import load_model, load_selfplay
from doudizhu.roster.planes_agent import with_shipped_kicker
from doudizhu.roster.specs import Weights
from doudizhu.support.distributed import barrier, broadcast, is_leader
from doudizhu.support.progress import console
from doudizhu.training.config import TrainConfig
from doudizhu.training.run.folder import Run

_CRITIC_SHAPE = "selfplay.shape"


def shaped_like_init(config: TrainConfig, overridden: Collection[str]) -> TrainConfig:
    has_roles = Weights(str(config.init)).by_role()
    if has_roles and config.method == "supervised" and "role" not in overridden:
        config = config.with_settings({"role": "each"})
    model, _ = load_model(config.init_weights[0], code=config.code)
    _check_method(config, model, overridden)
    if model.setting:
        shaped = config.with_settings({model.setting: model.config})
        given = [name for name in overridden if name.startswith(model.setting)]
        given += [model.setting] * (model.setting == "model" and config.recipe == "paper")
        if isinstance(model, SelfPlayModel):  # which can be widened
            shaped = shaped.with_settings({name: attrgetter(name)(config) for name in given})
        elif any(attrgetter(name)(config) != attrgetter(name)(shaped) for name in given):
            raise DoudizhuError(f"init={config.init} has another shape; leave out {model.setting}")
        config = shaped
    needs_critic = config.method == "selfplay" and not isinstance(model, SelfPlayModel)
    if needs_critic and not any(name.startswith(_CRITIC_SHAPE) for name in overridden):
        config = config.with_settings({_CRITIC_SHAPE: load_selfplay(Weights("selfplay")).config})
    return config


def _check_method(config: TrainConfig, model: Model, overridden: Collection[str]) -> None:
    """Any card model can imitate, but with no games named, `method=` was probably forgotten."""
    can_imitate = config.method == "supervised" and isinstance(model, CardModel)
    names_games = config.has_records or "teacher" in overridden
    if config.method not in model.methods and not (can_imitate and names_games):
        raise DoudizhuError(
            f"init={config.init} is trained with method={' or '.join(model.methods)}"
            + ", or imitates the games of records= or teacher=" * can_imitate
        )


def first_model(run: Run) -> Model:
    """A checkpoint holds only the networks that learn, so the others come from the kept weights."""
    config = run.config
    if run.weights.exists():
        return load_weights(run.weights, config.code)[0]
    if config.init:
        model, _ = load_model(config.init_weights[0], code=config.code)
        if isinstance(model, SelfPlayModel) and model.config != config.selfplay.shape:
            return widened(model, config.selfplay.shape)
        return model
    if config.code:
        return with_shipped_kicker(policy_of(config.code))
    family = next(one for one in FAMILIES if config.method in one.methods and one.setting)
    return family(attrgetter(str(family.setting))(config))


def critic_of(model: Model, shape: SelfPlayShape) -> Critic:
    """A model without one gets the shipped critic if it fits, since a new one misleads at first."""
    if isinstance(model, SelfPlayModel):
        return model.critic
    shipped = load_selfplay(Weights("selfplay"))
    return (shipped if shipped.config == shape else SelfPlayModel(shape)).critic.to(model.device)


def load_games(run: Run) -> Games:
    """The run's games, mapped into memory; read or generated into its folder on the first call."""
    if not broadcast(run.games.exists()):
        if not run.config.has_records:
            _generate(run)
        elif is_leader():
            import_records(run.config.record_paths, run.games, run.config.read_options)
        barrier()
    rows, players = map_store(run.games), run.config.players
    if not all_valid(rows):
        raise DoudizhuError(f"{run.games} is damaged; delete it, and resuming will build it again")
    learns_ratings = run.config.has_records and run.config.uses("ratings") and run.config.ratings
    return Games(
        rows,
        chosen_seats(run.games, players) if players else None,
        seat_ratings(run.games) if learns_ratings else None,
    )


def rating_knots(games: Games) -> tuple[float, ...]:
    """Of the players whose turns are learned."""
    if games.ratings is None:
        return ()
    learned, _ = games.split()
    return knots_of(games.ratings[learned][... if games.seats is None else games.seats[learned]])


def _generate(run: Run) -> None:
    config = run.config
    records = generate_games(
        config.teacher, config.games, config.seed, workers=config.workers, device=config.device
    )
    if is_leader():
        console.print(f"No records given: generating {config.games:,} games of {config.teacher}.")
        write_store(records, run.games)
