"""A table: people and agents in a run of deals, or one person in a duplicate challenge."""

import random
import secrets
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, PlainSerializer, PlainValidator

from doudizhu.cards.shuffle import MAX_SEED
from doudizhu.errors import DoudizhuError, IllegalMoveError, Message, excerpt, message_of
from doudizhu.game.deal import Deal
from doudizhu.game.episode import PLAYERS, Episode, Event
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.records.record import Record
from doudizhu.table.game_log import Aid, friend, your_record
from doudizhu.table.history import OWNER, History
from doudizhu.table.levels import Levels
from doudizhu.table.seating import Person, Seating
from doudizhu.table.setup import Setup
from doudizhu.table.suits import SuitedGame
from doudizhu.table.words import legal_words


def _suited(value: SuitedGame | dict[str, Any]) -> SuitedGame:
    return value if isinstance(value, SuitedGame) else SuitedGame.from_json(value)


class ChallengeDeal(BaseModel):
    role: str
    you: int
    rival: int | None = None
    """None until the expert has played the same cards."""


class Table(BaseModel):
    """All that must outlast a restart. It asks no agent: its caller brings their events.

    Each `rng` deals the cards, so outside tests it must be one that no player can predict.
    """

    format_version: Literal[1] = 1
    id: str
    version: int = 0
    """Counts the changes."""
    setup: Setup
    rules: Rules
    level: str
    agent_name: str
    seating: Seating
    suited: Annotated[SuitedGame, PlainValidator(_suited), PlainSerializer(SuitedGame.to_json)]
    host_player: int
    """The player in chair 0, in this deal."""
    is_taken_over: bool
    totals: list[int] = [0] * NUM_SEATS
    """By chair."""
    challenge: list[ChallengeDeal] = []

    @classmethod
    def open(cls, levels: Levels, setup: Setup, history: str, rng: random.Random) -> Self:
        setup.check()
        if setup.record is not None:
            game, player = setup.taken_over_game(), setup.turn % NUM_SEATS
        elif setup.deal is not None:
            game = setup.game(Deal.parse(setup.deal), levels.rules)
            player = setup.host_player(setup.player)
        else:
            game = setup.game(Deal.shuffled(rng.randrange(MAX_SEED)), levels.rules)
            player = setup.host_player(0 if setup.challenge else rng.randrange(NUM_SEATS))
        aids = {Aid.OPEN_HANDS: setup.open_hands, Aid.KNOWN_DEAL: setup.deal is not None}
        host = Person(name=setup.name, history=history, aids={aid for aid in aids if aids[aid]})
        chairs = setup.friends_chairs()
        return cls(
            id=secrets.token_hex(8),
            setup=setup,
            rules=levels.rules,
            level=setup.level or levels.default,
            agent_name=levels.player(setup.level).name,
            seating=Seating(people={0: host}, open_chairs=chairs, has_started=not chairs),
            suited=SuitedGame.of(game, rng.randrange(MAX_SEED)),
            host_player=player,
            is_taken_over=setup.record is not None,
        )

    @property
    def game(self) -> Episode:
        return self.suited.game

    def player_in(self, chair: int) -> int:
        return (self.host_player + chair) % NUM_SEATS

    def chair_of(self, player: int) -> int:
        return (player - self.host_player) % NUM_SEATS

    @property
    def chair_to_act(self) -> int | None:
        turn = self.game.turn if self.seating.has_started else None
        return None if turn is None else self.chair_of(turn)

    @property
    def awaits_agent(self) -> bool:
        return self.chair_to_act not in (None, *self.seating.playing)

    @property
    def awaits_rival(self) -> bool:
        return bool(self.challenge) and self.challenge[-1].rival is None

    @property
    def awaits_deal(self) -> bool:
        return self.game.is_passed_out or (self.has_next_deal and self.seating.agrees_to_deal)

    @property
    def has_step(self) -> bool:
        """Whether the table moves on without any person."""
        return self.awaits_agent or self.awaits_rival or self.awaits_deal

    @property
    def has_next_deal(self) -> bool:
        is_last = 0 < self.setup.challenge == len(self.challenge)
        return self.game.is_played_out and not self.awaits_rival and not is_last

    def say(self, chair: int, word: str) -> None:
        """A bid or a double."""
        self._check_turn(chair)
        if word not in (events := legal_words(self.game)):
            raise IllegalMoveError(Message("cannot_say", word=excerpt(word)))
        self._advance(self.suited.after(events[word]))

    def play(self, chair: int, cards: list[str]) -> None:
        self._check_turn(chair)
        self._advance(self.suited.after_playing(cards))

    def take_hint(self, chair: int) -> None:
        self._check_aids()
        self._check_turn(chair)
        self.seating.people[chair].aids.add(Aid.HINTS)

    def undo(self, chair: int) -> None:
        self._check_aids()
        if (count := self.events_before_last_choice(chair)) is None:
            raise IllegalMoveError(Message("nothing_to_undo"))
        self.suited = self.suited.rewound(count)
        self.seating.people[chair].aids.add(Aid.UNDO)

    def ask_for_deal(self, chair: int) -> None:
        if not self.has_next_deal:
            raise IllegalMoveError(Message("no_next_deal"))
        self.seating.people[chair].wants_next_deal = True

    def deal(self, rng: random.Random) -> None:
        game = self.setup.game(Deal.shuffled(rng.randrange(MAX_SEED)), self.rules)
        self.suited = SuitedGame.of(game, rng.randrange(MAX_SEED))
        self.host_player, self.is_taken_over = self.setup.host_player(self.host_player + 1), False
        self.seating.begin_deal({Aid.OPEN_HANDS} if self.setup.open_hands else set())

    def apply_agents(self, event: Event) -> None:
        if (chair := self.chair_to_act) in self.seating.people:
            self.seating.people[chair].aids.add(Aid.STAND_IN)
        self._advance(self.suited.after(event))

    def apply_rivals(self, points: int) -> None:
        self.challenge[-1].rival, host = points, self.seating.people[0]
        if host.saved_as:
            try:
                history = History(host.history)
                history.keep_duplicate(host.saved_as, self.id, self.setup.challenge, points)
            except DoudizhuError as error:
                host.save_failure = message_of(error)

    def record_for(self, chair: int, agent_name: str) -> Record:
        people = (self.seating.people.get(self.chair_of(player)) for player in PLAYERS)
        names = [friend(one.name) if one and one.has_held_cards else agent_name for one in people]
        return your_record(self.game, self.player_in(chair), names, self.seating.people[chair].aids)

    def events_before_last_choice(self, chair: int) -> int | None:
        """Where undo goes: to your latest move that had an alternative, while the game is on."""
        game = self.game
        if game.turn is None or not self.setup.allows_aids:
            return None
        moves = (
            count
            for count, actor in reversed(list(enumerate(game.actors())))
            if actor == self.player_in(chair) and isinstance(game.events[count], Move)
        )
        return next((count for count in moves if len(game.rewound(count).legal_events()) > 1), None)

    def _check_turn(self, chair: int) -> None:
        if self.chair_to_act != chair or self.awaits_agent:
            raise IllegalMoveError(Message("not_your_turn"))

    def _check_aids(self) -> None:
        if not self.setup.allows_aids:
            raise DoudizhuError(Message("table_unaided"))

    def _advance(self, suited: SuitedGame) -> None:
        self.suited, game = suited, suited.game
        if not game.is_played_out:
            return
        for player, points in enumerate(game.payoffs()):
            self.totals[self.chair_of(player)] += points
        if self.setup.challenge:
            role, points = game.seat_of(self.host_player).role, game.payoffs()[self.host_player]
            self.challenge.append(ChallengeDeal(role=role, you=points))
        if not self.is_taken_over:  # or most of its moves were made by others
            self._save_game()

    def _save_game(self) -> None:
        """Once in each history, though two people at one machine share theirs."""
        chairs = {one.history: chair for chair, one in reversed(self.seating.playing.items())}
        for history, chair in chairs.items():
            name = self.agent_name if history == OWNER else self.level  # it may be a file's path
            person = self.seating.people[chair]
            try:
                person.saved_as = History(history).add(self.record_for(chair, name))
            except OSError as error:
                person.save_failure = error.strerror or type(error).__name__
