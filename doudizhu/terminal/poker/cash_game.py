"""A Hold'em cash game at the terminal: one person against the bot in every other seat."""

import json
import sys
from contextlib import suppress

from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError
from doudizhu.poker.holdem.action import Action, ActionType
from doudizhu.poker.holdem.betting import Betting
from doudizhu.poker.holdem.bot import choose_action, estimated_equity
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.round import Round, View
from doudizhu.poker.holdem.stakes import Stakes
from doudizhu.poker.notation import format_cards, pluralise
from doudizhu.terminal.poker.holdem import transcript

_HELP = """\
Type fold (f), check (k), call (c), bet N (b), raise N (r) or all-in (a). N is your total on this
street, by default the least. Or type: hint (h), help (?), quit."""
_YOU = 0


class _QuitError(Exception):
    pass


def play_cash_game(stakes: Stakes, stacks: tuple[int, ...], seed: int, as_json: bool) -> None:
    """With `as_json` the game goes to standard error, and only the result to standard output."""
    check_seed(seed)
    game = CashGame(stakes, stacks, seed, quiet_stdout=as_json)
    with suppress(_QuitError):
        game.play_rounds()
    profit = game.stacks[_YOU] - stacks[_YOU]
    game.say(f"\nYour total after {pluralise(game.rounds, 'round')}: {profit:+}")
    game.say(f"To replay these deals, add --seed {seed}")
    if as_json:
        print(json.dumps({"rounds": game.rounds, "stacks": game.stacks, "seed": seed}))


class CashGame:
    """Rounds in a row, with stacks carried over.

    Each player keeps a number, 0 for the user, while the seats rotate with the button.
    """

    def __init__(
        self, stakes: Stakes, stacks: tuple[int, ...], seed: int, *, quiet_stdout: bool
    ) -> None:
        self.stacks, self.rounds = list(stacks), 0
        self._stakes, self._seed = stakes, seed
        self._screen = sys.stderr if quiet_stdout else sys.stdout

    def say(self, text: str, end: str = "\n") -> None:
        print(text, end=end, file=self._screen, flush=True)

    def play_rounds(self) -> None:
        players = list(range(len(self.stacks)))
        while True:
            self._play_round(players)
            players = [player for player in players[1:] + players[:1] if self.stacks[player]]
            if _YOU not in players or len(players) == 1:
                self.say("You have all the chips." if _YOU in players else "You are out of chips.")
                return
            while (answer := self._ask("Another round? [Y/n]")) not in ("", "y", "yes"):
                if answer in ("n", "no"):
                    return

    def _play_round(self, players: list[int]) -> None:
        deal = Deal.shuffled(len(players), self._seed, self.rounds)
        state = Round.start(deal, self._stakes, [self.stacks[player] for player in players])
        names = [f"Player {player + 1}{' (you)' * (player == _YOU)}" for player in players]
        your_seat, printed = players.index(_YOU), 0
        if not self.rounds:
            self.say(f"{self._stakes}\n{_HELP}")
        self.say(f"\nRound {self.rounds + 1}")
        while True:
            lines = list(transcript(state, names, shown=[your_seat]))
            self.say("\n".join(lines[printed:]))
            printed = len(lines)
            if state.is_over:
                break
            view = state.view()
            is_your_turn = state.betting.seat == your_seat
            state = state.act(self._ask_action(view) if is_your_turn else choose_action(view))
        for player, stack in zip(players, state.settle().stacks, strict=True):
            self.stacks[player] = stack
        self.rounds += 1

    def _ask_action(self, view: View) -> Action:
        betting = view.betting
        stack = betting.players[betting.seat].stack
        hole = format_cards(view.hole, " ")
        prompt = f"{hole}, pot {betting.pot}, stack {stack} ({_choices(betting)}):"
        while True:
            typed = self._ask(prompt)
            if typed in ("hint", "h"):
                self.say(f"Hint: {choose_action(view)} (equity {estimated_equity(view):.0%})")
            elif typed in ("help", "?"):
                self.say(_HELP)
            elif typed:
                try:
                    return betting.resolve(Action.parse(typed), who="you")
                except DoudizhuError as error:
                    self.say(f"Refused: {error}")

    def _ask(self, prompt: str) -> str:
        self.say(prompt, end=" ")
        try:
            typed = input().strip().lower()
        except EOFError:
            raise _QuitError from None
        except UnicodeDecodeError:
            return "?"
        if typed in ("quit", "exit", "q"):
            raise _QuitError
        return typed


def _choices(betting: Betting) -> str:
    """The legal actions, as a prompt lists them."""
    words = [
        f"call {betting.to_call}" if action.kind is ActionType.CALL else str(action)
        for action in betting.legal_actions()
    ]
    amounts = betting.raise_range()
    return ", ".join(words) + (f"..{amounts[-1]}" if amounts[1:] else "")
