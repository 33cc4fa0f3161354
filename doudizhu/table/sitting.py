"""One deal at the table, from the auction to the last card."""

from collections.abc import Sequence
from typing import Any

from doudizhu.cards.order import DOUDIZHU_ORDER
from doudizhu.errors import IllegalMoveError, Message
from doudizhu.game.auction import Auction
from doudizhu.game.deal import Deal
from doudizhu.game.hand import Hand
from doudizhu.game.move import Move
from doudizhu.game.packed.engine import FULL_DECK, NUM_SEATS
from doudizhu.game.rules import Rules
from doudizhu.game.seat import Seat
from doudizhu.game.state import State
from doudizhu.records.record import Record
from doudizhu.table.suits import high_first, pick, ranks_of, suited_deal


class Sitting:
    """Players are numbered in the order of bidding. Without an auction, player 0 is landlord."""

    def __init__(self, deal: Deal, you: int, rules: Rules, *, has_auction: bool) -> None:
        self.deal, self.you, self._rules = deal, you, rules
        self.auction = Auction() if has_auction else None
        self.state = None if has_auction else State(deal, rules=rules)
        *self._dealt, self._public = suited_deal(deal)
        self._turns: list[list[str]] = []

    @property
    def is_over(self) -> bool:
        return self.state is not None and self.state.is_over

    @property
    def is_passed_out(self) -> bool:
        return self.auction is not None and self.auction.is_over and self.state is None

    @property
    def mover(self) -> int | None:
        if self.is_over or self.is_passed_out:
            return None
        if self.state is None:
            return self.open_auction().bidder
        return (self._landlord + self.state.seat) % NUM_SEATS

    def seat_of(self, player: int) -> Seat:
        return Seat((player - self._landlord) % NUM_SEATS)

    def open_auction(self) -> Auction:
        if self.auction is None or self.auction.is_over:
            raise IllegalMoveError(Message("auction_over"))
        return self.auction

    def game(self) -> State:
        if self.state is None:
            raise IllegalMoveError(Message("auction_not_over"))
        return self.state

    def bid(self, amount: int) -> None:
        self.auction = self.open_auction().bid(amount)
        if self.auction.is_over and self.auction.landlord is not None:
            self.state = State(self.deal.rotated(self._landlord), rules=self._rules)

    def suited(self, move: Move) -> list[str]:
        """The cards with which the seat to move would make this move: for you, neighbours."""
        player = (self._landlord + self.game().seat) % NUM_SEATS
        held = self._held(player)
        return pick(move.cards, high_first(held) if player == self.you else held)

    def play(self, cards: Sequence[str]) -> None:
        held = self._held(self._landlord + self.game().seat)
        if len(set(cards)) < len(cards) or not set(cards) <= set(held):
            raise IllegalMoveError(Message("not_your_cards"))
        self.state = self.game().play(Move(ranks_of(cards)))
        self._turns.append(list(cards))

    def last_choice(self) -> int | None:
        """The latest turn at which you had a choice, while the game is on."""
        if self.state is None or self.is_over:
            return None
        turns = reversed(range(self.seat_of(self.you), len(self._turns), NUM_SEATS))
        return next((turn for turn in turns if len(self._at(turn).view().legal_moves()) > 1), None)

    def undo(self) -> None:
        if (turn := self.last_choice()) is None:
            raise IllegalMoveError(Message("nothing_to_undo"))
        self.state = self._at(turn)
        del self._turns[turn:]

    def points(self, player: int) -> int:
        return self.game().scores(self._stake)[self.seat_of(player)]

    def record(self, others: str) -> Record:
        names = tuple("you" if seat == self.seat_of(self.you) else others for seat in Seat)
        state, bids = self.game(), self.auction.bids if self.auction else ()
        return Record(state.deal, state.moves, self._rules, bids, names)

    def snapshot(self, *, open_hands: bool) -> dict[str, Any]:
        """What you may see. Seats are listed from yours on, in the order of play."""
        players = [(self.you + place) % NUM_SEATS for place in range(NUM_SEATS)]
        is_yours, state = self.mover == self.you, self.state
        legal = state.view().legal_moves() if state and is_yours else []
        unseen = Hand(FULL_DECK) - ranks_of(sum(self._turns, self._held(self.you)))
        is_spring = bool(state and state.is_spring and self._rules.springs)
        doublings = is_spring + (state.view().bombs if state else 0)
        return {
            "phase": "over" if self.is_over else "playing" if state else "bidding",
            "turn": None if self.mover is None else players.index(self.mover),
            "seats": [self._seat(player, open_hands or self.is_over) for player in players],
            "public": high_first(self._public) if state else None,
            "stake": self._stake,
            "multiplier": 2**doublings,
            "spring": is_spring,
            "counter": {letter: str(unseen).count(letter) for letter in DOUDIZHU_ORDER.letters},
            "bids": self.open_auction().legal_bids() if is_yours and not state else [],
            "can_pass": any(move.is_pass for move in legal),
            "can_play": any(not move.is_pass for move in legal),
        }

    @property
    def _landlord(self) -> int:
        return (self.auction and self.auction.landlord) or 0

    @property
    def _stake(self) -> int:
        return self.auction.stake if self.auction else 1

    def _at(self, turn: int) -> State:
        return State(self.game().deal, self.game().moves[:turn], self._rules)

    def _held(self, player: int) -> list[str]:
        """Public cards come first, so that an agent's suits never show whether it has others."""
        is_landlord = self.state is not None and self.seat_of(player) == Seat.LANDLORD
        cards = self._public * is_landlord + self._dealt[player % NUM_SEATS]
        return [card for card in cards if not any(card in turn for turn in self._turns)]

    def _seat(self, player: int, is_open: bool) -> dict[str, Any]:
        held, bids = self._held(player), self.auction.bids if self.auction else ()
        turns = self._turns[self.seat_of(player) :: NUM_SEATS]
        return {
            "role": self.seat_of(player).role if self.state else None,
            "cards_left": len(held),
            "hand": high_first(held) if is_open or player == self.you else None,
            "bid": bids[player] if player < len(bids) and not self._turns else None,
            "played": _main_group_first(turns[-1]) if turns and player != self.mover else None,
        }


def _main_group_first(cards: list[str]) -> list[str]:
    main_group = str(Move(ranks_of(cards)).main_group)
    return sorted(high_first(cards), key=lambda card: card[0] not in main_group)
