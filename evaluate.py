"""Play a duplicate match. `python evaluate.py --help` lists the settings."""

import hydra
from omegaconf import DictConfig

from doudizhu.cli.hydra_apps import launch, run_evaluation


@hydra.main(config_path="configs", config_name="evaluate", version_base="1.3")
def main(config: DictConfig) -> None:
    run_evaluation(config)


if __name__ == "__main__":
    launch(main)
