"""What `train.py`, `evaluate.py` and their `doudizhu` commands share."""

import os
import sys
from argparse import ArgumentParser
from collections.abc import Callable, Sequence
from typing import TypeVar, cast
from unittest import mock

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from omegaconf import DictConfig, OmegaConf

from doudizhu.arena.config import EvaluateConfig
from doudizhu.cli.failures import plain_failures
from doudizhu.cli.overrides import as_typed, config_errors_explained, refuse_unknown_options
from doudizhu.cli.sweeps import job_alone, job_folder, note_finished, print_finished_jobs
from doudizhu.errors import DoudizhuError
from doudizhu.support.distributed import process_group
from doudizhu.support.progress import console
from doudizhu.support.provenance import CONFIGS
from doudizhu.support.shell import command_line
from doudizhu.training.config import TrainConfig
from doudizhu.training.defaults import register_resolvers

Config = TypeVar("Config")

ConfigStore.instance().store("train_schema", TrainConfig)
ConfigStore.instance().store("evaluate_schema", EvaluateConfig)
register_resolvers()


@plain_failures()
def run_training(config: DictConfig) -> None:
    settings = _checked(config, TrainConfig)

    from doudizhu.training.train import train  # loads torch, so only once the settings are good

    with process_group():
        note_finished(train(settings, _overridden()))


@plain_failures()
def run_evaluation(config: DictConfig) -> None:
    settings = _checked(config, EvaluateConfig)
    if settings.agents and _overridden() & {"agent", "opponent"}:
        raise DoudizhuError("agents= takes the place of agent= and opponent=; list them all in it")

    from doudizhu.arena.evaluate import evaluate

    with process_group():
        try:
            folder = evaluate(settings)
        except KeyboardInterrupt:
            if settings.out and (job := job_alone(settings.out)):
                console.print(f"For this job alone: {command_line('doudizhu', 'evaluate', *job)}")
            raise
        if not settings.agents:  # a round robin has its own table
            note_finished(folder)


def run_command(name: str, task: Callable[[DictConfig], None], arguments: Sequence[str]) -> None:
    """The same app as the root script of that name, for an installed package."""
    sys.argv = [f"doudizhu {name}", *arguments]
    launch(hydra.main(str(CONFIGS), name, version_base="1.3")(task))


def launch(app: Callable[[], None]) -> None:
    """Run a Hydra app, with paths taken as typed and a short message for each mistake."""
    os.environ["HYDRA_FULL_ERROR"] = "1"  # Hydra then raises its errors and does not print them
    with plain_failures(), config_errors_explained():
        refuse_unknown_options(sys.argv[1:])
        sys.argv[1:] = as_typed(sys.argv[1:])
        # Python 3.14 began to check each help text, and one of Hydra's is not a string.
        with mock.patch.object(ArgumentParser, "_check_help", create=True):
            try:
                app()
            finally:  # the jobs before a failed one still count
                print_finished_jobs()


def _overridden() -> set[str]:
    """The settings that the command line names."""
    overrides = HydraConfig.get().overrides.task
    return {override.lstrip("+~").partition("=")[0] for override in overrides}


@config_errors_explained()  # here too, or Hydra would add a line of its own
def _checked(config: DictConfig, kind: type[Config]) -> Config:
    # Merged afresh, since `+name=value` gets past the schema.
    values = OmegaConf.to_container(config, resolve=True)
    merged = OmegaConf.merge(kind, values)
    if (folder := job_folder(merged.out)) != merged.out:
        merged.out = folder
    return cast(Config, OmegaConf.to_object(merged))
