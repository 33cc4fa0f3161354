import pytest
from hydra import compose, initialize_config_dir
from omegaconf import OmegaConf

from doudizhu.cli.hydra_apps import CONFIGS


@pytest.fixture(scope="session")
def settings():
    """The config that `train` gets from some overrides."""

    def build(*overrides):
        with initialize_config_dir(str(CONFIGS), version_base="1.3"):
            return OmegaConf.to_object(compose("train", list(overrides)))

    return build
