"""Who gets which seat by a room's invitation. A person is known by their history."""

from typing import Any

from doudizhu.errors import DoudizhuError, Message
from doudizhu.table.game_log import Aid
from doudizhu.table.seating import Person
from doudizhu.table.table import Table


def check_guest(table: Table, invitation: str, history: str) -> None:
    """Raises unless this person has a seat at the table, or can get one."""
    table.seating.check_invitation(invitation)
    if table.seating.chair_with(history) is None:
        if table.is_room_over:
            raise DoudizhuError(Message("room_over"))
        if not table.seating.open_chairs:
            raise DoudizhuError(Message("no_free_seat"))


def greeting(table: Table, history: str) -> dict[str, Any]:
    """What a guest is told before sitting down. One who has played here has a `name`."""
    scorer = table.sheet.scorer_with(history)
    return {
        "people": [person.name for person in table.seating.people.values()],
        "deals": table.setup.deals,
        "played": table.sheet.played,
        "auction": table.game.rules.auction if table.game.has_auction else None,
        "name": scorer and table.sheet.lines[scorer].name,
    }


def seat_guest(table: Table, invitation: str, name: str, history: str) -> int:
    """Returns the chair. Nobody gets a second one, which would show them two hands."""
    check_guest(table, invitation, history)
    seating, sheet = table.seating, table.sheet
    if (own := seating.chair_with(history)) is not None:
        return own
    if name and any(name.casefold() == one.name.casefold() for one in seating.people.values()):
        raise DoudizhuError(Message("name_taken", name=name))
    guest = Person(name=name, history=history)
    guest.id = sheet.scorer_with(history) or guest.id
    if guest.id in sheet.scorers and (left := sheet.scorers.index(guest.id)) in seating.open_chairs:
        _resume_hand(table, guest, left)
        return left
    if seating.has_started:  # or the link would show a hand that is in play
        guest.status, guest.has_held_cards = "waiting", False
    seating.sit(chair := seating.open_chairs[0], guest)
    if not seating.open_chairs:
        table.start()
    return chair


def _resume_hand(table: Table, guest: Person, chair: int) -> None:
    """For one who returns during the deal that they left."""
    is_over = table.game.is_played_out
    if before := table.seating.departed.pop(chair, None):
        guest.aids = before.aids if is_over else before.aids - {Aid.LEFT}
        guest.saved_as, guest.save_failure = before.saved_as, before.save_failure
    else:  # they left before they had begun to play
        guest.aids = {Aid.STAND_IN} if table.has_acted(chair) else set()
        guest.has_held_cards = not is_over
    table.seating.sit(chair, guest)
