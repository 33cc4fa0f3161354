"""A game as far as somebody knows it: it may be unfinished, and have only one known hand."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Self

from doudizhu.errors import DoudizhuError, IllegalMoveError, InvalidCardsError, Message
from doudizhu.game.auction import Doubling, auction_of
from doudizhu.game.deal import recorded_deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed import engine
from doudizhu.game.packed.engine import DEALT_CARDS, FULL_DECK, MAX_HAND, PUBLIC_CARDS
from doudizhu.game.rules import Rules
from doudizhu.game.seat import Seat, player_at
from doudizhu.game.state import ReplayError, State
from doudizhu.records.record import Record

_HAND_SIZES = MAX_HAND, DEALT_CARDS, DEALT_CARDS


@dataclass(frozen=True)
class KnownGame:
    end: State
    """After the last known move. The hands of unknown seats are made up, to fit what they played.

    No view of a known seat depends on them.
    """
    seats: tuple[Seat, ...] = tuple(Seat)
    """Those whose hands are known: one, or all."""
    agents: tuple[str, ...] = ()
    auto: tuple[bool, ...] = ()
    time: str = ""

    @classmethod
    def from_hands(
        cls,
        hands: Sequence[Hand],
        public: Hand,
        moves: Sequence[Move],
        rules: Rules,
        bids: Sequence[int] = (),
        doubles: Sequence[bool] = (),
    ) -> Self:
        """`hands` are by seat, as dealt, and empty if unknown. Two give the third.

        Raises DoudizhuError, with the reason, if no game fits.
        """
        if len(public) not in (0, PUBLIC_CARDS):
            raise InvalidCardsError(Message("public_count", count=len(public)))
        known = tuple(seat for seat in Seat if hands[seat])
        if not known:
            raise InvalidCardsError(Message("no_known_hand"))
        if len(known) == 1:
            hands = _fitting_hands(known[0], hands[known[0]], public, moves)
        end = State(recorded_deal(hands, public), moves, rules, bids, doubles)
        return cls(end, known if len(known) == 1 else tuple(Seat))

    @property
    def is_open(self) -> bool:
        """Whether all hands are known."""
        return len(self.seats) == len(Seat)

    @property
    def score(self) -> int | None:
        """The landlord's, as in a record. None while nobody is out."""
        return engine.landlord_score(self.end.row["visible"], False) if self.end.is_over else None

    @property
    def winner(self) -> str | None:
        return None if self.score is None else "landlord" if self.score > 0 else "peasants"

    @property
    def deal(self) -> str:
        """As `Deal` prints, with nothing for a hand that is not known."""
        hands = [hand or "" for hand in self._shown(self.end.deal.hands)]
        return ";".join([*hands, str(self.end.deal.public)])

    def state(self, turn: int) -> State:
        end = self.end
        return State(end.deal, end.moves[:turn], end.rules, end.bids, end.doubles)

    def hands_in(self, state: State) -> list[str | None]:
        """By seat, with None for a hand that is not known."""
        return self._shown(state.hands)

    def doubling(self, seat: Seat) -> Doubling | None:
        """What a known seat knew when it could double. None without the public cards."""
        end, auction = self.end, auction_of(self.end.rules, self.end.bids)
        player, hand = player_at(int(seat), auction.landlord or 0), self.state(0).hands[seat]
        return Doubling(player, hand, end.deal.public, auction) if end.deal.public else None

    def seen_by(self, seat: Seat) -> Self:
        if seat not in self.seats:
            raise DoudizhuError(Message("hand_not_known", seat=seat))
        return replace(self, seats=(seat,))

    def after(self, move: Move) -> Self:
        """A refused move raises an error that says why."""
        end = self.end
        hands = [Hand.from_letters(hand or "") for hand in self._shown(end.deal.hands)]
        moves = [*end.moves, move]
        try:
            return self.from_hands(hands, end.deal.public, moves, end.rules, end.bids, end.doubles)
        except ReplayError as error:
            raise error.reason from None

    def to_json(self) -> dict[str, Any]:
        """The arguments of `from_hands`."""
        end = self.end
        return {
            "hands": self.deal.split(";")[: len(Seat)],
            "public": str(end.deal.public),
            "moves": list(map(str, end.moves)),
            "rules": asdict(end.rules),
            "bids": list(end.bids),
            "doubles": list(end.doubles),
        }

    def _shown(self, hands: Sequence[Hand]) -> list[str | None]:
        return [str(hands[seat]) if seat in self.seats else None for seat in Seat]


def known_game(game: Record | KnownGame) -> KnownGame:
    if isinstance(game, KnownGame):
        return game
    return KnownGame(game.state(), agents=game.agents, auto=game.auto, time=game.time)


def _fitting_hands(known: Seat, hand: Hand, public: Hand, moves: Sequence[Move]) -> list[Hand]:
    """Each other seat gets what it plays, and then the lowest cards that are left."""
    held = [Counter[str]() for _ in Seat]
    held[Seat.LANDLORD] = Counter(str(public))
    held[known] = Counter(str(_whole_hand(known, hand, public)))
    played, deck = [Counter[str]() for _ in Seat], Counter(str(Hand(FULL_DECK)))
    for turn, move in enumerate(moves):
        if (seat := Seat(turn % len(Seat))) == known:
            continue
        if len(move.cards) > (count := _HAND_SIZES[seat] - played[seat].total()):
            reason = Message("earlier_move_too_long", seat=seat, count=count, cards=move)
            raise ReplayError(turn, IllegalMoveError(reason))
        played[seat].update(str(move.cards))
        held[seat] |= played[seat]
        if sum(held, Counter[str]()) - deck:
            reason = Message("earlier_move_not_in_deck", seat=seat, cards=move)
            raise ReplayError(turn, InvalidCardsError(reason))
        if held[seat].total() > _HAND_SIZES[seat]:
            reason = Message("public_missing", cards=_hand_of(held[seat] - played[seat]))
            raise ReplayError(turn, InvalidCardsError(reason))
    rest = list((deck - sum(held, Counter[str]())).elements())
    for cards, size in zip(held, _HAND_SIZES, strict=True):
        cards.update([rest.pop(0) for _ in range(size - cards.total())])
    return list(map(_hand_of, held))


def _whole_hand(seat: Seat, hand: Hand, public: Hand) -> Hand:
    """The landlord's has the public cards."""
    count, is_landlord = len(hand), seat == Seat.LANDLORD
    if is_landlord and count != MAX_HAND and not (public and count == DEALT_CARDS):
        raise InvalidCardsError(Message("landlord_hand_size", count=count))
    if not is_landlord and count != DEALT_CARDS:
        raise InvalidCardsError(Message("peasant_hand_size", count=count))
    if public not in (hand if count == MAX_HAND else Hand(FULL_DECK) - hand):
        raise InvalidCardsError(Message("public_does_not_fit", cards=public))
    return hand + public if is_landlord and count == DEALT_CARDS else hand


def _hand_of(cards: Counter[str]) -> Hand:
    return Hand.from_letters("".join(cards.elements()))
