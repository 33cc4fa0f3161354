"""Preparing a command line for Hydra, and short messages for what Hydra refuses."""

import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf.errors import ConfigAttributeError, ConfigKeyError, OmegaConfBaseException

from doudizhu.errors import DoudizhuError, excerpt

_HYDRA_FLAG = re.compile(
    r"--(help|hydra-|version|cfg|resolve|package|run|multirun|shell-|config-|info)"
)
_SWEEP = re.compile(r"(choice|range|sort|shuffle)\(")
_PATH_SETTINGS = {
    *("records", "out", "resume", "init", "deal_file", "bidding.critic"),
    *("agent", "agents", "opponent", "teacher", "bidder", "opponent_bidder"),
    *("baseline", "baseline_bidder"),
}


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


def refuse_unknown_options(arguments: Sequence[str]) -> None:
    """Hydra would answer with its whole usage text."""
    for argument in arguments:
        if argument.startswith("--") and not _HYDRA_FLAG.match(argument):
            raise DoudizhuError(f"unknown option {excerpt(argument)}; write settings as name=value")


@contextmanager
def config_errors_explained() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        raise DoudizhuError(_explain(error)) from None
    except (ValueError, TypeError) as error:
        # Hydra refuses some arguments, like model=null, with built-in errors that name no setting.
        *_, (raiser, _) = traceback.walk_tb(error.__traceback__)
        if not raiser.f_globals.get("__name__", "").startswith(("hydra.", "omegaconf.")):
            raise
        raise DoudizhuError(f"cannot use {' '.join(sys.argv[1:])}\n{error}") from None


def _explain(error: BaseException) -> str:
    """One or two lines."""
    if isinstance(error.__cause__, OmegaConfBaseException):
        error = error.__cause__  # it knows the setting and the reason
    headline, *advice = str(error).strip().split("\n")
    match error:
        case OverrideParseException():
            return f"cannot read {excerpt(error.override)}; write settings as name=value"
        case MissingConfigException(options=options):
            return f"{headline}; choose from {', '.join(options)}" if options else headline
        case ConfigAttributeError() | ConfigKeyError():
            return f"unknown setting {excerpt(error.full_key)}; --help lists them"
        case OmegaConfBaseException(full_key=setting):
            return f"{setting}: {headline}" if setting else headline
    return f"{headline}\n{'; '.join(filter(None, advice))}".strip().replace("\\'", "'")
