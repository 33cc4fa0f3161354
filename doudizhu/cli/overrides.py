"""Preparing a command line for Hydra, and short messages for what Hydra refuses."""

import os
import re
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from hydra.core.override_parser.types import Quote, QuotedString
from hydra.errors import HydraException, MissingConfigException, OverrideParseException
from omegaconf.errors import ConfigAttributeError, ConfigKeyError, OmegaConfBaseException

from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.records.options import parse_columns
from doudizhu.support.files import user_path

_HYDRA_FLAG = re.compile(
    r"--(help|hydra-|version|cfg|resolve|package|run|multirun|shell-|config-|info)"
)
_SWEEP = re.compile(r"(choice|range|sort|shuffle)\(")
_MULTIRUN = {"-m", "--multirun", "hydra.mode=MULTIRUN"}
_MOST_COMMAS = 8  # in one path of a list
_TEXT_SETTINGS = {
    *("records", "out", "resume", "init", "deal_file", "bidding.critic"),
    *("agent", "agents", "opponent", "teacher", "bidder", "opponent_bidder"),
    *("baseline", "baseline_bidder", "player", "network", "sql", "jokers"),
}


def as_typed(arguments: Sequence[str]) -> list[str]:
    """Hydra's grammar has no place for Chinese, brackets, commas or `=` in a bare value."""
    is_sweep = not _MULTIRUN.isdisjoint(arguments)
    # Its parser also refuses settings on both sides of a flag.
    arguments = sorted(arguments, key=lambda argument: argument not in ("-m", "--multirun"))
    return [override for argument in arguments for override in _overrides(argument, is_sweep)]


def _overrides(argument: str, is_sweep: bool) -> list[str]:
    name, equals, value = argument.partition("=")
    is_quoted = value.startswith(("'", '"', "['", '["'))
    if name.startswith("columns.") and equals:  # ++ adds a field to the empty mapping
        return [f"++{name}={value if is_quoted else _quoted(value)}"]
    if name == "columns" and "=" in value:  # as --columns takes them
        return [
            f"++columns.{field}={_quoted(text)}" for field, text in parse_columns(value).items()
        ]
    if name not in _TEXT_SETTINGS or value in ("", "null", "[]") or is_quoted:
        return [argument]
    is_one_text = name == "jokers" or (name in ("out", "player") and not is_sweep)
    if is_one_text or _exists(value) or value.startswith("botzone:"):
        return [f"{name}={_quoted(value)}"]
    if _SWEEP.match(value):
        return [argument]
    is_list = value.startswith("[") and value.endswith("]")
    items = ",".join(map(_quoted, _items(value[1:-1] if is_list else value)))
    return [f"{name}=[{items}]" if is_list else f"{name}={items}"]


def _items(text: str) -> Iterator[str]:
    """Split at each comma that is not part of an existing path."""
    parts = text.split(",")
    while parts:
        ends = range(min(len(parts), _MOST_COMMAS + 1), 1, -1)
        end = next((end for end in ends if _exists(",".join(parts[:end]).strip())), 1)
        yield ",".join(parts[:end]).strip()
        del parts[:end]


def _exists(text: str) -> bool:
    return os.path.exists(user_path(text))  # noqa: PTH110  # Path.exists raises on a long name


def _quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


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
    message = f"{headline}\n{'; '.join(filter(None, advice))}".strip()
    return re.sub(r"key=\\'(.*?)\\'", "\"key='\\1'\"", message)  # as any shell passes it on
