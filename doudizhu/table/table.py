"""A table: one person with agents, a room of friends, or a duplicate challenge."""

import hashlib
import random
import secrets
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, PlainSerializer, PlainValidator

from doudizhu.cards.shuffle import MAX_SEED
from doudizhu.errors import DoudizhuError, IllegalMoveError, Message, excerpt, message_of
from doudizhu.game.deal import Deal
from doudizhu.game.episode import PLAYERS, Bid, Double, Episode, Event
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import NUM_SEATS
from doudizhu.game.rules import ROB, Rules
from doudizhu.records.record import Record
from doudizhu.table.game_log import Aid, friend, your_record
from doudizhu.table.history import OWNER, History
from doudizhu.table.levels import Levels
from doudizhu.table.players import played_out
from doudizhu.table.score_sheet import Line, ScoreSheet, agent_in
from doudizhu.table.seating import Person, Seating
from doudizhu.table.setup import Setup
from doudizhu.table.suits import SuitedGame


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

    format_version: Literal[2] = 2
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
    sheet: ScoreSheet
    challenge: list[ChallengeDeal] = []
    auto_turns: set[int] = set()
    """Those of the present deal that an agent played in a person's place."""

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
        table = cls(
            id=secrets.token_hex(8),
            setup=setup,
            rules=levels.rules,
            level=setup.level or levels.default,
            agent_name=levels.player(setup.level).name,
            seating=Seating(people={0: host}, open_chairs=setup.friends_chairs()),
            suited=SuitedGame.of(game, rng.randrange(MAX_SEED)),
            host_player=player,
            is_taken_over=setup.record is not None,
            sheet=ScoreSheet(),
        )
        if not setup.friends:
            table.start()
        return table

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
        may_go_on = self.has_next_deal or (self.is_room_over and bool(self.seating.playing))
        return self.game.is_passed_out or (may_go_on and self.seating.agrees_to_deal)

    @property
    def has_step(self) -> bool:
        """Whether the table moves on without any person."""
        return self.awaits_agent or self.awaits_rival or self.awaits_deal

    @property
    def has_next_deal(self) -> bool:
        is_last = self.is_room_over or 0 < self.setup.challenge == len(self.challenge)
        return self.game.is_played_out and not self.awaits_rival and not is_last

    @property
    def is_room_over(self) -> bool:
        return 0 < self.setup.deals == self.sheet.played

    @property
    def members(self) -> list[Person | Line]:
        """All that names a history: those who are here, and those who have played here."""
        return [*self.seating.everyone, *self.sheet.lines.values()]

    def has_acted(self, chair: int) -> bool:
        return self.player_in(chair) in self.game.actors()

    def is_unfinished(self, chair: int) -> bool:
        """Whether there is a game, a challenge or a room to come back to."""
        if self.setup.friends:
            return not self.is_room_over
        has_begun = bool(self.challenge) or self.has_acted(chair)
        is_between_deals = bool(self.challenge) and (self.has_next_deal or self.awaits_rival)
        return is_between_deals or (has_begun and not self.game.is_played_out)

    def is_at_stake(self, chair: int) -> bool:
        """Whether leaving now is a loss: there is a landlord, and the person has begun to play."""
        is_on = self.game.state and not self.game.is_played_out and not self.is_taken_over
        has_begun = self.challenge or self.has_acted(chair)
        return bool(is_on and has_begun and self.seating.people[chair].has_held_cards)

    def counts_as_lost(self, chair: int) -> bool:
        """In the statistics, until it is finished. Games with aids never count there."""
        return self.is_at_stake(chair) and not self.seating.people[chair].aids

    def start(self) -> None:
        """Agents take the chairs that are still open."""
        if not self.seating.has_started:
            self.seating.has_started = True
            self.sheet.begin_deal(self.seating.people)

    def hand_over(self, chair: int) -> None:
        """To an agent, until `take_back`."""
        if not self.setup.friends:
            raise DoudizhuError(Message("handed_over_alone"))
        if chair in self.seating.playing:
            self.seating.replace(chair)

    def take_back(self, chair: int) -> None:
        """A deal that is over by then was the agent's, unless the person had begun it."""
        if (person := self.seating.people[chair]).status == "replaced":
            person.status = "playing"
            person.has_held_cards |= not self.game.is_played_out

    def leave(self, chair: int) -> None:
        """The leaver gets the game only when it is over, since its record shows all hands."""
        self._save()  # a full disk may have room by now
        person = self.seating.people[chair]
        if is_loss := self.is_at_stake(chair):
            person.aids.add(Aid.LEFT)
        if is_loss or (self.game.is_played_out and person.has_held_cards):
            self.seating.departed[chair] = person
        self.seating.leave(chair)
        is_deserted = self.seating.departed and not self.seating.people
        if is_deserted and self.game.state and not self.game.is_played_out:
            game, turns = played_out(self.game)
            self.auto_turns.update(turns)
            self._advance(self.suited.with_events(game.events))

    def free_seat(self, chair: int) -> None:
        """Of one who does not come back. Their points stay theirs, and they have lost nothing."""
        if holder := self.seating.holders.get(chair):
            self.seating.departed[chair] = holder
        self.seating.leave(chair)

    def catch_up(self) -> None:
        """After loading. A game goes to the histories first, so they may be ahead of the table."""
        for person in self.seating.holders.values():
            with suppress(DoudizhuError):
                if not person.saved_as and (saved := History(person.history).find(self._game_id)):
                    person.saved_as, person.save_failure, record = saved.id, None, saved.record
                    person.aids = {aid for aid in Aid if aid in saved.aids}
                    self.auto_turns = {turn for turn, is_auto in enumerate(record.auto) if is_auto}
                    if not self.game.is_played_out:
                        self.suited = self.suited.with_events(record.episode().events)
                        self._settle()
        self._save()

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

    def ask_for_rematch(self, chair: int) -> None:
        """As many deals again, on a new score sheet."""
        if not self.is_room_over:
            raise IllegalMoveError(Message("room_not_over"))
        self.take_back(chair)
        self.seating.people[chair].wants_next_deal = True

    def deal(self, rng: random.Random) -> None:
        self._save()  # a full disk may have room by now
        if self.is_room_over:
            self.sheet = ScoreSheet()
        self.auto_turns = set()
        game = self.setup.game(Deal.shuffled(rng.randrange(MAX_SEED)), self.rules)
        self.suited = SuitedGame.of(game, rng.randrange(MAX_SEED))
        self.host_player, self.is_taken_over = self.setup.host_player(self.host_player + 1), False
        self.seating.begin_deal({Aid.OPEN_HANDS} if self.setup.open_hands else set())
        self.sheet.begin_deal(self.seating.people)

    def apply_agents(self, event: Event) -> None:
        people, chair = self.seating.people | self.seating.departed, self.chair_to_act
        assert chair is not None
        if chair in people and people[chair].status != "waiting":
            people[chair].aids.add(Aid.STAND_IN)
        is_standing_in = self.sheet.scorers[chair] != agent_in(chair)
        if is_standing_in and self.game.state and isinstance(event, Move):
            self.auto_turns.add(len(self.game.state.moves))
        self._advance(self.suited.after(event))

    def apply_rivals(self, points: int) -> None:
        self.challenge[-1].rival, host = points, self.seating.holders[0]
        if host.saved_as:
            try:
                history = History(host.history)
                history.keep_duplicate(host.saved_as, self.id, self.setup.challenge, points)
            except DoudizhuError as error:
                host.save_failure = message_of(error)

    def record_for(self, chair: int, agent_name: str) -> Record:
        holders = self.seating.holders
        people = (holders.get(self.chair_of(player)) for player in PLAYERS)
        names = [friend(one.name) if one else agent_name for one in people]
        aids = holders[chair].aids if chair in holders else [Aid.STAND_IN]
        record = your_record(self.game, self.player_in(chair), names, aids, self.auto_turns)
        return replace(record, id=self._game_id)

    def room_for(self, scorer: str) -> dict[str, Any]:
        """The score sheet, as that person's page shows it and their history keeps it."""
        counts = {"deals": self.setup.deals, "played": self.sheet.played}
        return {**counts, "level": self.level, "lines": self.sheet.shown_to(scorer)}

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

    @property
    def _game_id(self) -> str:
        return hashlib.sha256(f"{self.id} {self.game.deal}".encode()).hexdigest()[:16]

    def _advance(self, suited: SuitedGame) -> None:
        self.suited = suited
        if self.game.is_played_out:
            self._settle()
            self._save()

    def _settle(self) -> None:
        game = self.game
        if not self.is_taken_over:
            self.sheet.add_deal([game.payoffs()[self.player_in(chair)] for chair in PLAYERS])
        if self.setup.challenge:
            role, points = game.seat_of(self.host_player).role, game.payoffs()[self.host_player]
            self.challenge.append(ChallengeDeal(role=role, you=points))

    def _save(self) -> None:
        self._save_game()
        if self.setup.friends and self.sheet.kept < self.sheet.played:
            self._save_sheet()

    def _save_sheet(self) -> None:
        """After every deal, so that a room that is broken off is kept too."""
        is_kept = True
        for scorer, line in self.sheet.lines.items():
            if line.history is not None and line.points:
                try:
                    History(line.history).keep_room(self.sheet.id, self.room_for(scorer))
                except DoudizhuError:
                    is_kept = False
        if is_kept:
            self.sheet.kept = self.sheet.played

    def _save_game(self) -> None:
        """Once in each history, which two people share if one has opened the owner's link."""
        if not self.game.is_played_out or self.is_taken_over:  # then others made most of its moves
            return
        holders = self.seating.holders
        served = {person.history for person in holders.values() if person.saved_as}
        for chair, person in holders.items():
            if person.history not in served:
                served.add(person.history)
                # Only the owner gets the agent's name, which may be a path.
                name = self.agent_name if person.history == OWNER else self.level
                try:
                    saved_as = History(person.history).add(self.record_for(chair, name))
                    person.saved_as, person.save_failure = saved_as, None
                except (OSError, DoudizhuError) as error:
                    person.save_failure = getattr(error, "strerror", None) or str(error)


def word_for(event: Bid | Double, before: Episode) -> str:
    """The name under which a page words it."""
    if isinstance(event, Double):
        return "double" if event.doubled else "noDouble"
    if before.rules.auction != ROB:
        return f"bid{event.amount}"
    return (("noRob", "rob") if before.stake else ("noCall", "call"))[event.amount]


def legal_words(game: Episode) -> dict[str, Event]:
    events = game.legal_events() if game.is_bidding or game.is_doubling else ()
    return {word_for(event, game): event for event in events if isinstance(event, Bid | Double)}
