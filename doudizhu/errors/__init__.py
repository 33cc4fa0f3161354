"""The errors that a user's input can cause. Each message names the cause in a line or two."""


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


def excerpt(value: object, limit: int = 40) -> str:
    """A user's value, quoted for a message: short, on one line, control characters escaped."""
    text = str(value)
    return repr(text if len(text) <= limit else text[:limit] + "...")
