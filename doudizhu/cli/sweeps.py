"""A `--multirun`: a folder for each job, and a table of them all at the end."""

import itertools
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.experimental.callback import Callback
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf, open_dict

from doudizhu.support.distributed import is_leader
from doudizhu.support.files import user_path
from doudizhu.support.shell import command_line


def job_folder(out: str | None) -> str | None:
    """`out` itself, or its subfolder with this job's number if other jobs have the same `out`."""
    hydra, sweep = HydraConfig.get(), Sweep.running
    if out and sweep and hydra.mode == RunMode.MULTIRUN and sweep.jobs_by_folder[_place(out)] > 1:
        return str(Path(out, str(hydra.job.num)))
    return out


def job_alone(out: str) -> list[str]:
    """The settings that repeat this job outside its sweep; none if it is in no sweep."""
    hydra = HydraConfig.get()
    if hydra.mode != RunMode.MULTIRUN:
        return []
    return [*(one for one in hydra.overrides.task if not one.startswith("out=")), f"out={out}"]


def note_finished(folder: Path) -> None:
    if Sweep.running and HydraConfig.get().mode == RunMode.MULTIRUN and is_leader():
        Sweep.running.finished.append(folder)


def print_finished_jobs() -> None:
    """Not in a callback of Hydra's, which would turn its errors into warnings."""
    sweep, Sweep.running = Sweep.running, None
    if sweep and sweep.finished:
        from doudizhu.terminal.comparison import print_groups
        from doudizhu.training.experiments import compare

        print_groups(compare(sweep.finished))
        command = command_line("doudizhu", "compare", *map(str, sweep.finished), "--out", "FOLDER")
        print("For CSV, JSON and any learning curves:", command)


class Sweep(Callback):
    """Hydra tells a job nothing about the others, so `configs/app.yaml` has this keep the sweep."""

    running: ClassVar["Sweep | None"] = None

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        Sweep.running, self._config = self, config
        self.finished: list[Path] = []

    @cached_property
    def jobs_by_folder(self) -> Counter[Path]:
        this_job = HydraConfig.instance().cfg
        try:
            return Counter(map(_place, filter(None, self._outs())))
        finally:
            HydraConfig.instance().cfg = this_job

    def _outs(self) -> Iterator[str | None]:
        """Each job's, resolved as it will be in that job."""
        loader = GlobalHydra.instance().config_loader()
        for number, overrides in enumerate(self._jobs()):
            job = loader.load_sweep_config(self._config, list(overrides))
            with open_dict(job):
                job.hydra.job.id = job.hydra.job.num = number
            HydraConfig.instance().set_config(job)
            written = OmegaConf.to_container(OmegaConf.masked_copy(job, "out"))
            if "${now:" not in str(written):  # that will be the time when the job starts
                yield job.get("out")

    def _jobs(self) -> Iterator[tuple[str, ...]]:
        hydra: Any = OmegaConf.to_container(self._config.hydra)  # with ${...} left for each job
        in_file = [
            f"{name}={value}" for name, value in (hydra["sweeper"].get("params") or {}).items()
        ]
        parser = OverridesParser.create(GlobalHydra.instance().config_loader())
        choices = {}
        for override in parser.parse_overrides([*in_file, *hydra["overrides"]["task"]]):
            name = override.get_key_element()
            choices[name] = (
                [f"{name}={value}" for value in override.sweep_string_iterator()]
                if override.is_sweep_override()
                else [str(override.input_line)]
            )
        return itertools.product(*choices.values())


def _place(out: str) -> Path:
    return user_path(out).absolute()
