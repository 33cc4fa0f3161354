"""What `train.py`, `evaluate.py` and their `doudizhu` commands share."""

import os
import re
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar, cast

import hydra
from hydra.core.config_store import ConfigStore
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import ConfigKeyError, OmegaConfBaseException

from doudizhu.arena.config import EvaluateConfig
from doudizhu.cli.failures import plain_failures
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.support.distributed import process_group
from doudizhu.training.config import TrainConfig

Config = TypeVar("Config")

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the configs inside the package; a checkout has them beside it.
CONFIGS = _PACKAGE / "configs" if (_PACKAGE / "configs").is_dir() else _PACKAGE.parent / "configs"

_HYDRA_FLAG = re.compile(
    r"--(help|hydra-|version|cfg|resolve|package|run|multirun|shell-|config-|info)"
)
_SWEEP = re.compile(r"(choice|range|sort|shuffle)\(")
_PATH_SETTINGS = {
    *("records", "out", "resume", "init", "deal_file", "bidding.critic"),
    *("agent", "agents", "opponent", "teacher", "bidder", "opponent_bidder"),
}

ConfigStore.instance().store("train_schema", TrainConfig)
ConfigStore.instance().store("evaluate_schema", EvaluateConfig)
OmegaConf.register_new_resolver(
    "if_init", lambda trained, fresh, *, _root_: trained if _root_.init else fresh
)


@plain_failures()
def run_training(config: DictConfig) -> None:
    settings = _checked(config, TrainConfig)

    from doudizhu.training.train import train  # loads torch, so only once the settings are good

    with process_group():
        train(settings, _overridden())


@plain_failures()
def run_evaluation(config: DictConfig) -> None:
    settings = _checked(config, EvaluateConfig)
    if settings.agents and _overridden() & {"agent", "opponent"}:
        raise DoudizhuError("agents= takes the place of agent= and opponent=; list them all in it")

    from doudizhu.arena.evaluate import evaluate

    with process_group():
        evaluate(settings)


def run_command(name: str, task: Callable[[DictConfig], None], arguments: Sequence[str]) -> None:
    """The same app as the root script of that name, for an installed package."""
    sys.argv = [f"doudizhu {name}", *arguments]
    launch(hydra.main(str(CONFIGS), name, version_base="1.3")(task))


def launch(app: Callable[[], None]) -> None:
    """Run a Hydra app, taking paths as they are typed and keeping its complaints short."""
    sys.argv[1:] = map(quote_paths, sys.argv[1:])
    os.environ["HYDRA_FULL_ERROR"] = "1"  # raise them to us, rather than print them
    with plain_failures():
        for argument in sys.argv[1:]:
            if argument.startswith("--") and not _HYDRA_FLAG.match(argument):
                raise DoudizhuError(
                    f"unknown option {excerpt(argument)}; write settings as name=value"
                )
        try:
            app()
        except (HydraException, OmegaConfBaseException) as error:
            raise DoudizhuError(_complaint(error)) from None
        except ValueError as error:
            if "Config group" not in str(error):
                raise
            raise DoudizhuError("model= and method= each take a name") from None


def quote_paths(override: str) -> str:
    """Hydra's grammar has no place for Chinese, brackets or `=` in a bare value."""
    name, _, value = override.partition("=")
    if name not in _PATH_SETTINGS or value in ("", "null") or value.lstrip("[")[:1] in "'\"":
        return override
    if _SWEEP.match(value):
        return override
    is_list = value.startswith("[") and value.endswith("]")
    is_command = value.startswith("botzone:")
    parts = [value] if is_command else (value[1:-1] if is_list else value).split(",")
    quoted = ",".join(QuotedString(part.strip(), Quote.single).with_quotes() for part in parts)
    return f"{name}=[{quoted}]" if is_list else f"{name}={quoted}"


def _overridden() -> set[str]:
    """The settings that the command line names."""
    overrides = HydraConfig.get().overrides.task
    return {override.lstrip("+~").partition("=")[0] for override in overrides}


def _checked(config: DictConfig, kind: type[Config]) -> Config:
    try:
        # Merged afresh, since `+name=value` gets past the schema.
        values = OmegaConf.to_container(config, resolve=True)
        return cast(Config, OmegaConf.to_object(OmegaConf.merge(kind, values)))
    except ConfigKeyError as error:
        raise DoudizhuError(f"unknown setting {excerpt(error.full_key)}") from None
    except OmegaConfBaseException as error:
        raise DoudizhuError(_complaint(error)) from None


def _complaint(error: BaseException) -> str:
    first_line = str(error).strip().partition("\n")[0]
    if isinstance(error, OverrideParseException):
        return f"cannot read {excerpt(error.override)}; write settings as name=value"
    if isinstance(error, MissingConfigException) and error.options:
        return f"{first_line}; choose from {', '.join(error.options)}"
    if match := re.match(r"Could not override '(.*?)'", first_line):
        return f"unknown setting {excerpt(match[1])}; --help lists them"
    if first_line.startswith("Ambiguous value"):
        return f"{first_line}; put a list in [brackets], or add --multirun"
    if error.__cause__ is not None:
        return (
            f"{first_line.removeprefix('Error merging override ')}: {_complaint(error.__cause__)}"
        )
    return first_line
