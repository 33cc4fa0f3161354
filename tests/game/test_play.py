import itertools

import numpy as np
import pytest

from doudizhu import (
    Auction,
    Deal,
    DoudizhuError,
    Game,
    Hand,
    IllegalMoveError,
    InvalidCardsError,
    Move,
    Rules,
    Seat,
    State,
)
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.batch import GameBatch


def test_the_papers_cooperation_position(example_record):
    state = example_record.state(34)
    view = state.view()
    assert list(map(str, state.hands)) == ["448QB", "339TJ2", "5"]
    assert (view.seat, view.to_beat, view.cards_left) == (Seat.DOWN, None, (5, 6, 1))
    assert (str(view.unseen), str(view.public_held)) == ("4458QB", "Q")


def test_one_peasant_going_out_wins_for_both(example_record):
    state = example_record.state()
    assert state.winner == Seat.UP
    assert state.scores(stake=3) == (-6, 3, 3)
    assert state.view().legal_moves() == []


def test_a_played_public_card_leaves_its_twin_known(example_deal, moves_of):
    state = State(Deal.parse(example_deal), moves_of("3"))
    assert state.view().public_held == Hand.parse("3Q")
    assert state.play(Move.parse("5")).view().public_held == Hand.parse("3Q")


@pytest.mark.parametrize(
    ("before", "move", "reason"),
    [
        ("", "pass", "the landlord has the lead and cannot pass"),
        ("", "TT", "holds 334456777889JQKKAA2B, and no TT"),
        ("5", "3", "3 does not beat 5: that takes a higher solo, a bomb or the rocket"),
        ("456789", "789TJ", "a higher solo chain of 6 cards"),
        ("33 pass pass", "pass", "cannot pass"),
    ],
)
def test_refused_moves_say_why(example_deal, moves_of, before, move, reason):
    state = State(Deal.parse(example_deal), moves_of(before))
    with pytest.raises(IllegalMoveError, match=reason):
        state.play(Move.parse(move))


def test_nothing_is_played_after_the_end(example_record):
    with pytest.raises(IllegalMoveError, match="over"):
        example_record.state().play(Move.parse("pass"))


@pytest.mark.parametrize(
    ("turns", "plain", "with_springs"),
    [
        ("3333 pass pass SB pass pass 456789TJQKA pass pass 222", 8, 16),
        ("456789TJQKA pass pass 222 pass pass S pass pass B pass pass 3333", 4, 8),
        ("222 pass pass 3 4 pass S pass pass 333B pass pass 456789TJQKA", 2, 2),
        ("3 2 pass pass 444555666789 pass pass TTTJ", -2, -4),
        ("3 pass pass 3 2 pass pass 444555666789 pass pass TTTJ", -2, -2),
    ],
)
def test_bombs_and_springs_each_double_the_score(deal_with, moves_of, turns, plain, with_springs):
    deal = deal_with("3333456789TJQKASB", "444555666789TTTJ2", public="222")
    for springs, score in ((False, plain), (True, with_springs)):
        state = State(deal, moves_of(turns), Rules(springs=springs))
        assert state.scores(stake=2) == (2 * score, -score, -score)


def test_auctions():
    outcomes = {}
    for bids in itertools.chain.from_iterable(
        itertools.product(range(5), repeat=n) for n in range(5)
    ):
        try:
            auction = Auction(bids)
        except IllegalMoveError:
            continue
        if auction.is_over:
            outcomes["".join(map(str, bids))] = auction.landlord
    by_landlord = {
        None: "000",
        0: "3 200 100",
        1: "03 13 23 010 020 120",
        2: "001 002 003 012 013 023 102 103 123 203",
    }
    assert outcomes == {bids: seat for seat, text in by_landlord.items() for bids in text.split()}
    assert Auction((0, 0, 0)).legal_bids() == ()
    assert Auction((1, 2)).legal_bids() == (0, 3)


def test_a_deal_depends_only_on_stream_seed_and_index():
    deals = shuffled_deals(Stream.EVALUATION, 5, range(100))
    assert (deals[40:60] == shuffled_deals(Stream.EVALUATION, 5, range(40, 60))).all()
    everything = [
        shuffled_deals(stream, seed, range(100)) for stream in Stream for seed in range(5)
    ]
    assert len({str(Deal.from_row(row)) for row in np.concatenate(everything)}) == 500 * len(Stream)


def test_seeds_keep_their_deals():
    assert str(Game().deal(seed=7).hands[0]) == "34667888TTJQQKKAA22S"
    with pytest.raises(DoudizhuError, match="seed must be"):
        Game().deal(seed=-1)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda deal: deal[1:], "the first hand has 16 cards, not 17"),
        (lambda deal: deal[:-1] + "K", "it adds K and lacks Q"),
        (lambda _: "33;44", "three hands"),
    ],
)
def test_bad_deals_are_refused(example_deal, spoil, message):
    with pytest.raises(InvalidCardsError, match=message):
        Deal.parse(spoil(example_deal))


def test_a_batch_plays_like_single_states():
    deals = shuffled_deals(Stream.PLAY, 3, range(20))
    batch, rng = GameBatch(deals, Rules()), np.random.default_rng(0)
    states = [State(Deal.from_row(row)) for row in deals]
    while not batch.is_over:
        running = [game for game, state in enumerate(states) if not state.is_over]
        moves = []
        for game, view in zip(running, batch.views(), strict=True):
            assert view.row == states[game].view().row
            moves.append(rng.choice(view.legal_moves()))
            states[game] = states[game].play(moves[-1])
        batch.play([move.cards.packed for move in moves])
    assert batch.landlord_scores().tolist() == [state.scores()[0] for state in states]


def test_a_batch_refuses_all_moves_if_one_is_illegal():
    batch = GameBatch(shuffled_deals(Stream.PLAY, 3, range(2)), Rules())
    legal = next(iter(batch.views())).legal_moves()[0].cards.packed
    for moves in ([legal, 0], [legal, -1], [legal, 15], [legal]):
        with pytest.raises(DoudizhuError):
            batch.play(moves)
    assert batch.views().rows["turn"].tolist() == [0, 0]
