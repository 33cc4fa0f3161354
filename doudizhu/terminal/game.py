"""A game at the terminal: one person against an agent in the other two seats."""

import itertools
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np
from rich.console import Console
from rich.text import Text

from doudizhu.agents.bots.baselines import GreedyAgent, RandomAgent
from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError, excerpt
from doudizhu.game.auction import Auction
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.game.seat import Seat
from doudizhu.game.state import State
from doudizhu.game.view import View
from doudizhu.records.record import Record
from doudizhu.roster.loading import bidder_for, load_agent
from doudizhu.table.history import add_to_history

Answer = TypeVar("Answer")

_HELP = """\
Type cards to play them, like 33 or 789TJ. T is ten, S the small joker and B the big one.
Or type: pass (p), hint (h), moves (m), unseen (u), help (?), quit."""
_SHORTHANDS = {"p": "pass", "h": "hint", "m": "moves", "u": "unseen", "?": "help", "exit": "quit"}
_NAMES = ("You", "Right", "Left")  # in the order of play


class _QuitError(Exception):
    pass


def play_in_terminal(
    agent: str, bidder: str, role: str | None, rules: Rules, seed: int | None
) -> None:
    seat = None if role is None else Seat.parse(role)
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    check_seed(seed)
    table = Table(agent, bidder, replace(rules, springs=True), seed)
    table.say(f"Dou Dizhu against {agent}. Play goes from you to Right, then to Left.\n{_HELP}")
    with suppress(_QuitError):
        table.play_games(seat)
    table.say(f"\nYour total: {table.total:+}. To replay these deals, add --seed {seed}")


class Table:
    """Players are numbered in the order of bidding, and `_you` is the person's number."""

    def __init__(self, spec: str, bidder: str, rules: Rules, seed: int) -> None:
        self.total = 0
        self._spec, self._rules = spec, rules
        self._agent = agent = load_agent(spec)
        self._bidder = bidder_for(agent, bidder)
        self._adviser = RuleBot() if isinstance(agent, RandomAgent | GreedyAgent) else agent
        self._deals: Iterator[Deal] = (Deal.shuffled(seed, index) for index in itertools.count())
        self._rng = np.random.default_rng(seed)
        self._you = int(self._rng.integers(NUM_SEATS))
        self._console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)

    def say(self, *parts: str | Text, style: str | None = None) -> None:
        self._console.print(*parts, style=style)

    def play_games(self, seat: Seat | None) -> None:
        for number in itertools.count(1):
            self.say(f"\nGame {number}", style="bold underline")
            if seat is None:
                self._play_game(*self._hold_auction())
            else:
                self._you = int(seat)
                self._play_game(next(self._deals), Auction())
            if not self._ask("Another game? [Y/n]", _parse_yes):
                return

    def _hold_auction(self) -> tuple[Deal, Auction]:
        """Deal until somebody bids."""
        while True:
            self._you = (self._you + 1) % NUM_SEATS  # so the first bid goes round the table
            deal, auction = next(self._deals), Auction()
            self.say("Your hand:", _cards(deal.hands[self._you]))
            while not auction.is_over:
                bidder, hand = auction.bidder, deal.hands[auction.bidder]
                bid = (
                    self._ask_bid(hand, auction)
                    if bidder == self._you
                    else self._bidder.bid(hand, auction)
                )
                auction = auction.bid(bid)
                self.say(f"  {self._name(bidder):<6}", f"bid {bid}" if bid else "pass")
            if auction.landlord is not None:
                return deal, auction
            self.say("Nobody bids, so the cards are dealt again.\n")

    def _play_game(self, deal: Deal, auction: Auction) -> None:
        landlord, stake = auction.landlord or 0, auction.stake or 1
        state = State(deal.rotated(landlord), rules=self._rules)
        yours = Seat((self._you - landlord) % NUM_SEATS)
        names = [self._name(landlord + seat) for seat in Seat]
        self.say(f"Landlord: {names[0]}, at stake {stake}. You are the {yours.label}.")
        self.say("Public cards:", _cards(deal.public))
        names[0] += " (landlord)"
        if yours != Seat.LANDLORD:
            names[NUM_SEATS - yours] += " (partner)"

        while not state.is_over:
            seat, view = state.seat, state.view()
            move = self._ask_move(view) if seat == yours else self._agent.act(view, self._rng)
            state = state.play(move)
            shown = Text("pass", "dim") if move.is_pass else _cards(move.cards)
            self.say(f"  {names[seat]:<17}{len(state.hands[seat]):>2} left  ", shown)

        points = state.scores(stake)[yours]
        self.total += points
        self.say(f"\nYou {'win' if points > 0 else 'lose'} {abs(points)}", style="bold")
        spring = ", doubled for a spring" if state.is_spring else ""
        self.say(f"Stake {stake}, bombs {state.view().bombs}{spring}. Your total: {self.total:+}")
        for name, hand in zip(names, state.hands, strict=True):
            if hand:
                self.say(f"  {name} still held", _cards(hand))
        agents = tuple("you" if seat == yours else self._spec for seat in Seat)
        try:
            add_to_history(Record(state.deal, state.moves, self._rules, auction.bids, agents))
        except OSError as error:
            self.say(f"The game could not be saved: {error}", style="yellow")

    def _ask_bid(self, hand: Hand, auction: Auction) -> int:
        def parse(answer: str) -> int | None:
            if answer == "hint":
                self.say(f"Hint: {self._bidder.bid(hand, auction) or 'pass'}")
                return None
            if answer not in ("pass", *"0123456789"):
                raise DoudizhuError(f"{excerpt(answer)} is not a bid")
            return auction.bid(0 if answer == "pass" else int(answer)).bids[-1]

        choices = ", ".join(str(bid or "pass") for bid in auction.legal_bids())
        return self._ask(f"Your bid ({choices}):", parse)

    def _ask_move(self, view: View) -> Move:
        legal = view.legal_moves()
        if legal[0].is_pass:
            self.say(f"You cannot beat {view.to_beat}.", style="dim")
            return legal[0]

        def parse(answer: str) -> Move | None:
            if answer == "hint":
                self.say(f"Hint: {self._adviser.act(view, self._rng)}")
            elif answer == "moves":
                self.say("Legal:", " ".join(map(str, legal)))
            elif answer == "unseen":
                self.say("In the other two hands:", _cards(view.unseen))
            elif answer:
                move = Move.parse(answer, self._rules)
                view.check(move)
                return move
            return None

        self.say("\nYour hand:", _cards(view.hand))
        return self._ask(f"Beat {view.to_beat} or pass:" if view.to_beat else "Your lead:", parse)

    def _ask(self, prompt: str, parse: Callable[[str], Answer | None]) -> Answer:
        """Ask until `parse` gives an answer, showing the reason for each refusal."""
        while True:
            try:
                typed = input(f"{prompt} ").strip().lower()
            except EOFError:
                raise _QuitError from None
            except UnicodeDecodeError:
                continue
            typed = _SHORTHANDS.get(typed, typed)
            if typed == "quit":
                raise _QuitError
            try:
                if typed == "help":
                    self.say(_HELP)
                elif (answer := parse(typed)) is not None:
                    return answer
            except DoudizhuError as error:
                self.say(f"Refused: {error}", style="yellow")

    def _name(self, player: int) -> str:
        return _NAMES[(player - self._you) % NUM_SEATS]


def _parse_yes(answer: str) -> bool | None:
    return {"": True, "y": True, "yes": True, "n": False, "no": False}.get(answer)


def _cards(hand: Hand) -> Text:
    """Spaced by rank, with the control cards standing out."""
    text = Text(" ".join("".join(group) for _, group in itertools.groupby(str(hand))), "bold")
    text.highlight_regex("[2SB]", "red")
    return text
