"""Train the networks. `python train.py --help` lists the settings."""

import hydra
from omegaconf import DictConfig

from doudizhu.cli.hydra_apps import launch, run_training


@hydra.main(config_path="configs", config_name="train", version_base="1.3")
def main(config: DictConfig) -> None:
    run_training(config)


if __name__ == "__main__":
    launch(main)
