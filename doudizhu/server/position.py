"""The body of a request about a position, and of any other that has cards."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StrictInt

from doudizhu.analysis.questions import typed_move
from doudizhu.game.packed.engine import MAX_BIDS
from doudizhu.game.rules import POINTS, PRESETS, Rules
from doudizhu.game.view import View
from doudizhu.notation.cards import NUMBERS, Notation

# These load torch, without which an exported player is served.
if TYPE_CHECKING:
    from doudizhu.agents.search.agent import SearchAgent


class WithCards(BaseModel):
    model_config = ConfigDict(extra="forbid")  # or a typo would get the answer for another game

    jokers: str | None = Field(
        None, description="How the jokers are spelled, as `SMALL,BIG`, if that is in doubt."
    )
    numbers: str | None = Field(None, description=f"What card numbers are: {', '.join(NUMBERS)}.")

    @property
    def notation(self) -> Notation:
        return Notation.of(self.jokers, self.numbers)


class Position(WithCards):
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
    bids: list[StrictInt] = Field(
        [], max_length=MAX_BIDS, description="The whole auction, in the order spoken. 0 is a pass."
    )
    auction: str = Field(POINTS, description="Of those bids: `points` (叫分) or `rob` (抢地主).")
    doubles: list[StrictBool] = Field(
        [], description="Whether the landlord, down and up doubled, in a game with doubling."
    )

    def view(self, usual_rules: Rules) -> View:
        """Raises DoudizhuError, with the reason, if no game fits."""
        rules = usual_rules if self.rules is None else Rules.preset(self.rules)
        return View.of(
            self.seat,
            self.hand,
            self.moves,
            public=self.public,
            rules=replace(rules, auction=self.auction),
            bids=self.bids,
            doubles=self.doubles,
            jokers=self.jokers,
            numbers=self.numbers,
        )


class Question(Position):
    """A position, to be advised on."""

    move: str | None = Field(None, description="A legal move or `pass`, to weigh with the rest.")

    def advice(self, usual_rules: Rules, analyst: "SearchAgent") -> dict[str, Any]:
        from doudizhu.analysis.advice import advise

        view = self.view(usual_rules)
        move = None if self.move is None else typed_move(view, self.move, self.notation)
        return advise(view, analyst, move)
