"""A fault in a user's own code is reported with their traceback, and without ours."""

import inspect
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from doudizhu.errors import DoudizhuError, IllegalMoveError

_OUR_CALLERS = ("doudizhu", "contextlib", "importlib", "torch")


class UserCodeError(DoudizhuError):
    """Its text may show source code and a player's hand, so it is not for a server's visitors."""


class WrongAnswerError(UserCodeError, IllegalMoveError):
    """The code returned something of the wrong type, or against the rules."""


@contextmanager
def reported(failure: str) -> Iterator[None]:
    """Whatever the block raises becomes a UserCodeError that starts with `failure`."""
    try:
        yield
    except UserCodeError:
        raise
    except (Exception, SystemExit) as error:
        frames = error.__traceback__
        while frames and _package_of(frames.tb_frame.f_globals) in _OUR_CALLERS:
            frames = frames.tb_next
        lines = traceback.format_exception(type(error), error, frames)
        raise UserCodeError(f"{failure}:\n{''.join(lines).rstrip()}") from error


def with_rng(method: Callable[..., Any], rng: np.random.Generator) -> Callable[[Any], Any]:
    """`method` as a function of its first argument.

    It gets `rng` only if it has a parameter of that name, or a second one without a default.
    """
    signature = inspect.signature(method)
    if "rng" in signature.parameters:
        return lambda first: method(first, rng=rng)
    try:
        signature.bind(None)
    except TypeError:
        return lambda first: method(first, rng)
    return method


def described(answer: object) -> str:
    text = " ".join(repr(answer).split())
    shown = text if len(text) <= 60 else f"{text[:60]}..."
    return shown if answer is None else f"{shown} (of type {type(answer).__name__})"


def _package_of(names: dict[str, Any]) -> str:
    return str(names.get("__name__", "")).partition(".")[0]
