"""Runs and matches side by side, in groups that differ only in their seed."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from doudizhu.arena.evaluate import RESULT_FILE, RESULT_VERSION
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.support.files import read_json
from doudizhu.support.sampling import student_95
from doudizhu.training.config import SETTINGS_FILE

FIGURES = ("accuracy", "wp", "adp")
_WITHOUT_EFFECT = ("seed", "workers", "checkpoint_seconds")
_MATCH_SETTINGS = (
    *("agent", "opponent", "auction", "bidder", "opponent_bidder"),
    *("baseline", "baseline_bidder", "sprt", "rules", "deal_file"),
)


class Figure(NamedTuple):
    value: float
    interval: tuple[float, float] | None = None


class Trial(NamedTuple):
    """One run or one match. A run that is unfinished has no figures."""

    folder: Path
    seed: int
    settings: dict[str, Any]
    figures: dict[str, Figure]
    logs: list[Path]
    """For TensorBoard."""


class Group(NamedTuple):
    settings: dict[str, Any]
    """Those in which the groups differ."""
    trials: list[Trial]

    def summary(self) -> dict[str, Any]:
        found: dict[str, Any] = {
            "settings": self.settings,
            "runs": [str(trial.folder) for trial in self.trials],
            "seeds": [trial.seed for trial in self.trials],
            "unfinished": [str(trial.folder) for trial in self.trials if not trial.figures],
        }
        for name in FIGURES:
            mean, interval = self._over_seeds(name) or (None, None)
            found |= {name: mean, f"{name}_ci": interval}
        return found

    def _over_seeds(self, name: str) -> Figure | None:
        """Student's interval, but no narrower than the luck of the deals makes it.

        Trials of one seed are not independent, so together they count as one.
        """
        by_seed = defaultdict[int, list[Figure]](list)
        for trial in self.trials:
            if name in trial.figures:
                by_seed[trial.seed].append(trial.figures[name])
        figures = [figure for same in by_seed.values() for figure in same]
        if len(by_seed) < 2:
            return _mean_of(figures) if figures else None
        means = [_mean_of(same).value for same in by_seed.values()]
        luck = fmean(
            (one.interval[1] - one.interval[0]) / 2 if one.interval else 0 for one in figures
        )
        margin = max(student_95(len(means) - 1) * stdev(means), luck) / math.sqrt(len(means))
        mean, (least, most) = fmean(means), (-math.inf, math.inf) if name == "adp" else (0.0, 1.0)
        return Figure(mean, (max(mean - margin, least), min(mean + margin, most)))


def _mean_of(figures: Sequence[Figure]) -> Figure:
    mean = fmean(figure.value for figure in figures)
    if not (intervals := [figure.interval for figure in figures if figure.interval]):
        return Figure(mean)
    return Figure(mean, (fmean(low for low, _ in intervals), fmean(high for _, high in intervals)))


def compare(folders: Iterable[Path]) -> list[Group]:
    """Each is that of a run, of a match, or of a sweep of either."""
    found = {one.resolve(): one for folder in folders for one in _trials_in(folder)}
    alike = defaultdict[str, list[Trial]](list)
    for trial in map(_read_trial, found.values()):
        alike[json.dumps(trial.settings, sort_keys=True)].append(trial)
    differing = _differing([trials[0].settings for trials in alike.values()])
    return [
        Group({name: trials[0].settings.get(name) for name in differing}, trials)
        for trials in alike.values()
    ]


def _differing(settings: Sequence[dict[str, Any]]) -> list[str]:
    """A setting that some groups lack is told by their method, unless its values differ too."""
    names = dict.fromkeys(name for one in settings for name in one)
    always = ("method", "agent") if len({"method" in one for one in settings}) > 1 else ()
    return [
        name
        for name in names
        if name in always or len({json.dumps(one[name]) for one in settings if name in one}) > 1
    ]


def _trials_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise DoudizhuError(f"{folder} is not a folder")
    if _is_trial(folder):
        return [folder]
    if not (jobs := [one for one in folder.iterdir() if _is_trial(one)]):
        raise DoudizhuError(f"{folder} holds no run and no finished match, nor a sweep of them")
    return sorted(jobs, key=lambda job: (len(job.name) * job.name.isdecimal(), job.name))


def _is_trial(folder: Path) -> bool:
    return (folder / SETTINGS_FILE).is_file() or (folder / RESULT_FILE).is_file()


def _read_trial(folder: Path) -> Trial:
    if (folder / SETTINGS_FILE).is_file():
        return _read_run(folder)
    with _reading(folder / RESULT_FILE):
        match = _read_match(folder / RESULT_FILE)
        settings = {name: match.get(name) for name in (*_MATCH_SETTINGS, "deals")}
        if test := match.get("sprt"):  # which chooses its own length
            settings |= {"sprt": [test["wp0"], test["wp1"]], "deals": test["max_deals"]}
        return Trial(folder, int(match["seed"]), settings, _figures_of(match), [])


def _read_run(folder: Path) -> Trial:
    from doudizhu.training.run.folder import Run, read_settings  # loads torch

    run, figures = Run(folder, read_settings(folder)), {}
    if run.result.is_file():
        with _reading(run.result):
            figures = _figures_of(_read_match(run.result))
        with _reading(run.report):
            if accuracies := [one for part in run.parts if (one := part.accuracy()) is not None]:
                figures["accuracy"] = Figure(fmean(accuracies))
    used = run.config.used_settings()
    settings = {name: used[name] for name in used if name not in _WITHOUT_EFFECT}
    return Trial(folder, run.config.seed, settings, figures, [one.tensorboard for one in run.parts])


def _read_match(path: Path) -> Any:
    match = read_json(path)
    if match["version"] != RESULT_VERSION:
        found = excerpt(match["version"])
        raise DoudizhuError(f"{path} has version {found}; this release reads {RESULT_VERSION}")
    if "agents" in match:
        raise DoudizhuError(f"{path} is of a round robin, which has no one WP to compare")
    return match


def _figures_of(match: dict[str, Any]) -> dict[str, Figure]:
    figures = {}
    for name in ("wp", "adp"):
        if match[name] is not None:  # all three may have passed every deal
            low, high = map(float, match[f"{name}_ci"])
            figures[name] = Figure(float(match[name]), (low, high))
    return figures


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except DoudizhuError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise DoudizhuError(f"{path} is damaged ({excerpt(error, 80)})") from None
