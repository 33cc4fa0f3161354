"""The errors that a user's input can cause. Each names the cause in a line or two.

Whatever a player can be refused, at a table or through a route, is raised with a `Message`. Errors
that only the command line shows, such as those of training, carry a plain English sentence.
"""

import re

from doudizhu.errors.messages import InLetters, Letters, Message, term, translate

__all__ = [
    "CardsNotHeldError",
    "DoudizhuError",
    "IllegalMoveError",
    "InLetters",
    "InvalidCardsError",
    "InvalidMoveError",
    "Letters",
    "Message",
    "excerpt",
    "message_of",
    "printable",
    "term",
    "translate",
]

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class DoudizhuError(ValueError):
    """Something was wrong with the input. The command line prints these without a traceback."""


class InvalidCardsError(DoudizhuError):
    """The text names no cards, or cards that one deck cannot hold."""


class InvalidMoveError(DoudizhuError):
    """The cards form no combination."""


class IllegalMoveError(DoudizhuError):
    """The move or bid is not allowed at this point of the game."""


class CardsNotHeldError(IllegalMoveError):
    """The player lacks the move's cards."""


def message_of(error: Exception) -> str:
    """Like `str(error)`, but a Message keeps its code."""
    return next((text for text in error.args if isinstance(text, Message)), str(error))


def excerpt(value: object, limit: int = 40) -> str:
    """A user's value, quoted for a message: short, on one line, control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")


def printable(value: object) -> str:
    """With control characters spelled out. A terminal would obey those in a file's name."""
    return _CONTROL.sub(lambda control: repr(control[0])[1:-1], str(value))
