"""A game at the terminal: one person against an agent in the other two seats."""

import itertools
import secrets
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

import numpy as np
from rich.text import Text

from doudizhu.agents.bots.baselines import GreedyAgent, RandomAgent
from doudizhu.agents.bots.rule_bot import RuleBot
from doudizhu.analysis.questions import typed_move
from doudizhu.cards.shuffle import check_seed
from doudizhu.cards.spelling import fold
from doudizhu.errors import DoudizhuError, Message, excerpt
from doudizhu.game.auction import RobAuction
from doudizhu.game.deal import Deal
from doudizhu.game.episode import Bid, Double, Episode, Event
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.game.seat import Seat
from doudizhu.game.view import View
from doudizhu.notation.bids import read_answer, read_bids
from doudizhu.notation.cards import UNTOLD, Notation
from doudizhu.roster.specs import AgentSpec, BidderSpec
from doudizhu.support.progress import PlainConsole
from doudizhu.table.game_log import Aid, your_record
from doudizhu.table.history import History
from doudizhu.table.players import Player, played_out

Answer = TypeVar("Answer")

_HELP = """\
Type cards to play them, like 33 or 789TJ. T is ten, S the small joker and B the big one.
Or type: pass (p), hint (h), moves (m), unseen (u), help (?), quit."""
_SHORTHANDS = {"h": "hint", "m": "moves", "u": "unseen", "?": "help", "exit": "quit"}
_COMMANDS = _SHORTHANDS | {command: command for command in _SHORTHANDS.values()}
_NAMES = ("You", "Right", "Left")  # in the order of play


class _QuitError(Exception):
    pass


def play_in_terminal(
    agent: AgentSpec,
    bidder: BidderSpec,
    role: str | None,
    rules: Rules,
    seed: int | None,
    notation: Notation,
) -> None:
    seat = None if role is None else Seat.parse(role)
    known_deals = seed is not None
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    check_seed(seed)
    others, rules = Player.load(agent, bidder), replace(rules, springs=True)
    games = TerminalGames(others, rules, seed, notation, known_deals=known_deals)
    games.say(f"Dou Dizhu against {agent}. Play goes from you to Right, then to Left.\n{_HELP}")
    with suppress(_QuitError):
        games.play(seat)
    games.say(f"\nYour total: {games.total:+}. To replay these deals, add --seed {seed}")


class TerminalGames:
    """Players are numbered in the order of bidding, and `_you` is the person's number."""

    def __init__(
        self,
        others: Player,
        rules: Rules,
        seed: int,
        notation: Notation = UNTOLD,
        *,
        known_deals: bool = False,
    ) -> None:
        self.total, self._notation = 0, notation
        self._usual_aids = {Aid.KNOWN_DEAL} if known_deals else set()
        self._aids = set(self._usual_aids)
        self._others, self._rules = others, rules
        is_weak = isinstance(others.agent, RandomAgent | GreedyAgent)
        self._adviser = others._replace(agent=RuleBot()) if is_weak else others
        self._deals: Iterator[Deal] = (Deal.shuffled(seed, index) for index in itertools.count())
        self._rng = np.random.default_rng(seed)
        self._you = int(self._rng.integers(NUM_SEATS))
        self._console = PlainConsole(soft_wrap=True)

    def say(self, *parts: str | Text, style: str | None = None) -> None:
        self._console.print(*parts, style=style)

    def play(self, seat: Seat | None) -> None:
        """With a `seat` there is no auction."""
        for number in itertools.count(1):
            self.say(f"\nGame {number}", style="bold underline")
            if seat is None:
                game = self._hold_auction()
            else:
                self._you, game = (
                    int(seat),
                    Episode(next(self._deals), self._rules, has_auction=False),
                )
            self._settle(self._play_cards(game))
            if not self._ask("Another game? [Y/n]", _parse_yes):
                return

    def _hold_auction(self) -> Episode:
        """Deal until somebody bids."""
        while True:
            self._you = (self._you + 1) % NUM_SEATS  # so the first bid goes round the table
            game = Episode.with_auction(next(self._deals), self._rules)
            self.say("Your hand:", _cards(game.view_of(self._you).hand))
            while game.is_bidding and (player := game.turn) is not None:
                bid = self._choose(game)
                self.say(f"  {self._name(player):<6}", _said(bid, game))
                game = game.after(bid)
            if not game.is_passed_out:
                return game
            self.say("Nobody bids, so the cards are dealt again.\n")

    def _hold_doubling(self, game: Episode) -> Episode:
        """No choice is shown before all three are made."""
        self.say("Your hand:", _cards(game.hand_of(self._you)))
        while game.is_doubling:
            game = game.after(self._choose(game))
        doubles = game.view_of(self._you).doubles
        for player in map(game.player_at, Seat):
            self.say(f"  {self._name(player):<6}", str(Double(doubles[player])))
        return game

    def _choose(self, game: Episode) -> Event:
        if game.turn != self._you:
            return self._others.choose(game)
        is_yes_or_no = game.is_doubling or isinstance(game.auction, RobAuction)
        return self._ask_yes_or_no(game) if is_yes_or_no else self._ask_bid(game)

    def _play_cards(self, game: Episode) -> Episode:
        landlord, yours = self._name(game.player_at(Seat.LANDLORD)), game.seat_of(self._you)
        self.say(f"Landlord: {landlord}, at stake {game.stake}. You are the {yours.label}.")
        self.say("Public cards:", _cards(game.deal.public))
        try:
            if game.is_doubling:
                game = self._hold_doubling(game)
            while not game.is_played_out:
                game = self._play_turn(game)
        except (_QuitError, KeyboardInterrupt, OSError):  # the last, if the terminal has closed
            if self._you in game.actors():
                self._aids.add(Aid.LEFT)
                self._save(*played_out(game))
                self.say("\nYou left the game, so your history counts it as lost.")
            raise
        return game

    def _play_turn(self, game: Episode) -> Episode:
        assert game.state
        player, view = game.player_at(game.state.seat), game.state.view()
        if player == self._you:
            move = self._ask_move(game, view)
        else:
            move = self._others.agent.act(view, self._rng)
        game = game.after(move)
        shown = Text("pass", "dim") if move.is_pass else _cards(move.cards)
        self.say(f"  {self._title(game, player):<17}{len(game.hand_of(player)):>2} left  ", shown)
        return game

    def _settle(self, game: Episode) -> None:
        points = game.payoffs()[self._you]
        self.total += points
        self.say(f"\nYou {'win' if points > 0 else 'lose'} {abs(points)}", style="bold")
        end = game.state
        assert end
        spring = ", doubled for a spring" if end.is_spring else ""
        doublers = [
            self._name(game.player_at(seat)) for seat in itertools.compress(Seat, end.doubles)
        ]
        doubles = f", doubled by {' and '.join(doublers)}" if doublers else ""
        self.say(
            f"Stake {game.stake}, bombs {end.view().bombs}{spring}{doubles}."
            f" Your total: {self.total:+}"
        )
        for player in map(game.player_at, Seat):
            if hand := game.hand_of(player):
                self.say(f"  {self._title(game, player)} still held", _cards(hand))
        self._save(game)

    def _save(self, game: Episode, auto_turns: range = range(0)) -> None:
        names, aids = [self._others.name] * NUM_SEATS, self._aids
        self._aids = set(self._usual_aids)
        try:
            History().add(your_record(game, self._you, names, aids, auto_turns))
        except (OSError, DoudizhuError) as error:
            self.say(f"The game could not be saved: {error}", style="yellow")

    def _ask_bid(self, game: Episode) -> Event:
        def parse(answer: str) -> Bid | None:
            if answer == "hint":
                self._aids.add(Aid.HINTS)
                self.say(f"Hint: {self._adviser.choose(game)}")
                return None
            if len(amounts := read_bids(answer).amounts) != 1:
                raise DoudizhuError(Message("not_a_bid", text=excerpt(answer)))
            bid = Bid(*amounts)
            game.after(bid)  # raises if it is too low
            return bid

        return self._ask(f"Your bid ({', '.join(map(str, game.legal_events()))}):", parse)

    def _ask_yes_or_no(self, game: Episode) -> Event:
        """Whether to call, to rob or to double."""
        no, yes = game.legal_events()
        verb = _said(yes, game)

        def parse(answer: str) -> Event | None:
            if answer == "hint":
                self._aids.add(Aid.HINTS)
                self.say(f"Hint: {_said(self._adviser.choose(game), game)}")
                return None
            if not answer:  # which would be a pass
                raise DoudizhuError(Message("not_yes_or_no", text=excerpt(answer)))
            return yes if read_answer(answer) else no

        return self._ask(f"{verb.capitalize()}? [y/n]", parse)

    def _ask_move(self, game: Episode, view: View) -> Move:
        legal = view.legal_moves()
        if legal[0].is_pass:
            self.say(f"You cannot beat {view.to_beat}.", style="dim")
            return legal[0]

        def parse(answer: str) -> Move | None:
            if answer == "hint":
                self._aids.add(Aid.HINTS)
                self.say(f"Hint: {self._adviser.choose(game, self._rng)}")
            elif answer == "moves":
                self.say("Legal:", " ".join(map(str, legal)))
            elif answer == "unseen":
                self.say("In the other two hands:", _cards(view.unseen))
            elif answer:
                return typed_move(view, answer, self._notation)
            return None

        self.say("\nYour hand:", _cards(view.hand))
        return self._ask(f"Beat {view.to_beat} or pass:" if view.to_beat else "Your lead:", parse)

    def _ask(self, prompt: str, parse: Callable[[str], Answer | None]) -> Answer:
        """Ask until `parse` gives an answer, showing the reason for each refusal."""
        while True:
            try:
                typed = input(f"{prompt} ").strip()
            except EOFError:
                raise _QuitError from None
            except UnicodeDecodeError:
                continue
            typed = _COMMANDS.get(fold(typed).lower(), typed)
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

    def _title(self, game: Episode, player: int) -> str:
        if player == game.landlord:
            return f"{self._name(player)} (landlord)"
        is_partner = self._you not in (player, game.landlord)
        return self._name(player) + " (partner)" * is_partner


def _said(event: Event, before: Episode) -> str:
    if not isinstance(event, Bid) or not event.amount:
        return str(event)
    if isinstance(before.auction, RobAuction):
        return "rob" if before.stake else "call"
    return f"bid {event}"


def _parse_yes(answer: str) -> bool | None:
    return {"": True, "y": True, "yes": True, "n": False, "no": False}.get(answer.lower())


def _cards(hand: Hand) -> Text:
    """Spaced by rank, with the control cards standing out."""
    text = Text(" ".join("".join(group) for _, group in itertools.groupby(str(hand))), "bold")
    text.highlight_regex("[2SB]", "red")
    return text
