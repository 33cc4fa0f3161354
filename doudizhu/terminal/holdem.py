"""Hold'em at the terminal: one person against the bot in every other seat."""

import json
import sys
from contextlib import suppress

from doudizhu.cards.shuffle import check_seed
from doudizhu.errors import DoudizhuError
from doudizhu.poker.holdem.action import Action
from doudizhu.poker.holdem.bot import choose_action, estimated_equity
from doudizhu.poker.holdem.deal import Deal
from doudizhu.poker.holdem.round import Round, View
from doudizhu.poker.holdem.stakes import Stakes
from doudizhu.poker.holdem.transcript import choices, transcript
from doudizhu.poker.notation import counted, spell

_HELP = """\
Type fold (f), check (k), call (c), bet N (b), raise N (r) or all-in (a). N is your total on this
street, by default the least. Or type: hint (h), help (?), quit."""
_YOU = 0


class _QuitError(Exception):
    pass


def play_in_terminal(stakes: Stakes, stacks: tuple[int, ...], seed: int, as_json: bool) -> None:
    """With `as_json` the game goes to standard error, and only the result to standard output."""
    check_seed(seed)
    table = Table(stakes, stacks, seed, quiet_stdout=as_json)
    with suppress(_QuitError):
        table.play_rounds()
    profit = table.stacks[_YOU] - stacks[_YOU]
    table.say(f"\nYour total after {counted(table.rounds, 'round')}: {profit:+}")
    table.say(f"To replay these deals, add --seed {seed}")
    if as_json:
        print(json.dumps({"rounds": table.rounds, "stacks": table.stacks, "seed": seed}))


class Table:
    """People keep their numbers, yours being 0, while the button moves and their seats change."""

    def __init__(
        self, stakes: Stakes, stacks: tuple[int, ...], seed: int, *, quiet_stdout: bool
    ) -> None:
        self.stacks, self.rounds = list(stacks), 0
        self._stakes, self._seed = stakes, seed
        self._screen = sys.stderr if quiet_stdout else sys.stdout

    def say(self, text: str, end: str = "\n") -> None:
        print(text, end=end, file=self._screen, flush=True)

    def play_rounds(self) -> None:
        people = list(range(len(self.stacks)))
        while True:
            self._play_round(people)
            people = [person for person in people[1:] + people[:1] if self.stacks[person]]
            if _YOU not in people or len(people) == 1:
                self.say("You have all the chips." if _YOU in people else "You are out of chips.")
                return
            while (answer := self._ask("Another round? [Y/n]")) not in ("", "y", "yes"):
                if answer in ("n", "no"):
                    return

    def _play_round(self, people: list[int]) -> None:
        deal = Deal.shuffled(len(people), self._seed, self.rounds)
        state = Round.start(deal, self._stakes, [self.stacks[person] for person in people])
        names = [f"Player {person + 1}{' (you)' * (person == _YOU)}" for person in people]
        yours, told = people.index(_YOU), 0
        if not self.rounds:
            self.say(f"{self._stakes}\n{_HELP}")
        self.say(f"\nRound {self.rounds + 1}")
        while True:
            lines = list(transcript(state, names, shown=[yours]))
            self.say("\n".join(lines[told:]))
            told = len(lines)
            if state.is_over:
                break
            view = state.view()
            is_yours = state.betting.seat == yours
            state = state.act(self._ask_action(view) if is_yours else choose_action(view))
        for person, stack in zip(people, state.settle().stacks, strict=True):
            self.stacks[person] = stack
        self.rounds += 1

    def _ask_action(self, view: View) -> Action:
        betting = view.betting
        stack = betting.players[betting.seat].stack
        prompt = f"{spell(view.hole, ' ')}, pot {betting.pot}, stack {stack} ({choices(betting)}):"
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
