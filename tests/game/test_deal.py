import numpy as np
import pytest

from doudizhu import Deal, DoudizhuError, Game, InvalidCardsError
from doudizhu.game.deal import Stream, shuffled_deals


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
