"""The body of a request about a position."""

from pydantic import BaseModel, Field

from doudizhu.game.rules import PRESETS, Rules
from doudizhu.game.view import View


class Position(BaseModel):
    """What the seat to move knows."""

    seat: str = Field(description="Who moves: `landlord`, `down` or `up`.")
    hand: str = Field(description="What that seat holds now. Ranks are `3456789TJQKA2SB`.")
    moves: str = Field(
        "",
        description="The play so far, like `0,33;1,55;2,pass`. Seat 0 is the landlord."
        " A seat that is left out has passed.",
    )
    public: str = Field("", description="The landlord's three public cards, if known.")
    rules: str | None = Field(None, description=f"A preset: {', '.join(PRESETS)}.")

    def view(self, usual_rules: Rules) -> View:
        """Raises DoudizhuError, with the reason, if no game fits."""
        rules = usual_rules if self.rules is None else Rules.preset(self.rules)
        return View.of(self.seat, self.hand, self.moves, public=self.public, rules=rules)
