"""Who sits where. Chairs stay put from deal to deal, unlike players and seats."""

import secrets
from typing import Literal

from pydantic import BaseModel, Field

from doudizhu.errors import DoudizhuError, Message
from doudizhu.table.game_log import Aid


def _new_secret() -> str:
    return secrets.token_hex(16)


def _is_same(secret: str, given: str) -> bool:
    return secrets.compare_digest(secret.encode(), given.encode(errors="replace"))


class Person(BaseModel):
    name: str
    history: str
    """Whose `History` gets the games."""
    id: str = Field(default_factory=_new_secret)
    """On the score sheet. Unlike `secret`, it stays the same for one who leaves and returns."""
    secret: str = Field(default_factory=_new_secret)
    status: Literal["playing", "replaced", "waiting"] = "playing"
    """An agent plays for one who is replaced (托管), or who waits for the next deal."""
    # The rest is about the present deal.
    has_held_cards: bool = True
    aids: set[Aid] = set()
    saved_as: str | None = None
    save_failure: str | None = None
    wants_next_deal: bool = False


class Seating(BaseModel):
    people: dict[int, Person]
    """By chair, in the order of their arrival."""
    open_chairs: list[int]
    """Kept for whoever brings the invitation."""
    has_started: bool = False
    invitation: str = Field(default_factory=_new_secret)
    departed: dict[int, Person] = {}
    """By chair, those who held cards in the present deal and have lost their seat."""

    @property
    def host(self) -> int:
        """The chair of whoever has been here longest."""
        return next(iter(self.people))

    @property
    def everyone(self) -> list[Person]:
        """The seated and the departed, who may share a chair."""
        return [*self.people.values(), *self.departed.values()]

    @property
    def holders(self) -> dict[int, Person]:
        """By chair, whose histories get the present deal."""
        seated = {chair: one for chair, one in self.people.items() if one.has_held_cards}
        return seated | self.departed

    @property
    def playing(self) -> dict[int, Person]:
        return {chair: one for chair, one in self.people.items() if one.status == "playing"}

    @property
    def is_anyone_ready(self) -> bool:
        """Whether somebody waits for the next deal."""
        return any(one.wants_next_deal or one.status == "waiting" for one in self.people.values())

    @property
    def agrees_to_deal(self) -> bool:
        is_anyone_here = any(person.status != "replaced" for person in self.people.values())
        return is_anyone_here and all(one.wants_next_deal for one in self.playing.values())

    def chair_of(self, secret: str) -> int | None:
        chairs = (chair for chair, one in self.people.items() if _is_same(one.secret, secret))
        return next(chairs, None)

    def chair_with(self, history: str) -> int | None:
        return next((chair for chair, one in self.people.items() if one.history == history), None)

    def check_invitation(self, invitation: str) -> None:
        if not _is_same(self.invitation, invitation):
            raise DoudizhuError(Message("bad_invitation"))

    def sit(self, chair: int, person: Person) -> None:
        self.open_chairs.remove(chair)
        self.people[chair] = person

    def leave(self, chair: int) -> None:
        del self.people[chair]
        self.open_chairs.append(chair)

    def replace(self, chair: int) -> None:
        self.people[chair].status = "replaced"

    def begin_deal(self, aids: set[Aid]) -> None:
        self.departed = {}
        for person in self.people.values():
            person.has_held_cards = person.status != "replaced"
            person.status = "playing" if person.has_held_cards else "replaced"
            person.aids, person.wants_next_deal = set(aids), False
            person.saved_as = person.save_failure = None
