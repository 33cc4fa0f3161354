"""Small networks and short training runs.

Slow imports are inside the fixtures, because every run of pytest loads this module.
"""

import pytest

from doudizhu.models.config import ModelConfig, SelfPlayShape


@pytest.fixture
def tiny_config():
    return ModelConfig("compact", width=4, depth=1, kicker_width=4, kicker_depth=1, context=True)


@pytest.fixture(scope="session")
def untrained_selfplay():
    """Its policy likes all moves alike, and so plays the first."""
    import torch

    from doudizhu.models.families.selfplay import SelfPlayModel

    def build(seed=0):
        with torch.random.fork_rng():
            torch.manual_seed(seed)
            return SelfPlayModel(SelfPlayShape(8, 1, 8, 8, 8, 1, 1, 8, 1, None))

    return build


@pytest.fixture(scope="session")
def quick_run():
    """Settings for a supervised run of a few steps."""
    return (
        *("steps=12", "checks=2", "check_deals=4", "final_deals=4", "test_games=20", "device=cpu"),
        *("batch_size=16", "model.width=8", "model.depth=1", "model.kicker_width=8"),
    )


@pytest.fixture(scope="session")
def quick_selfplay():
    """Settings for a self-play run of a few steps."""
    return (
        *("method=selfplay", "steps=4", "selfplay.tables=32", "batch_size=32"),
        *("checks=1", "check_deals=4", "final_deals=4", "device=cpu"),
    )


@pytest.fixture(scope="session")
def curves():
    """The scalars that a run logged for TensorBoard, by tag."""
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    def read(run):
        events = EventAccumulator(str(run / "tensorboard")).Reload()
        return {tag: events.Scalars(tag) for tag in events.Tags()["scalars"]}

    return read
