from dataclasses import replace

import pytest

from doudizhu import Hand, Rules
from doudizhu.game.deal import recorded_deal


@pytest.fixture(scope="session")
def detailed_records(example_record):
    """The worked example with every field; with unknown public cards; and bare."""
    (landlord, down, up), public = example_record.deal.hands, example_record.deal.public
    full = replace(
        example_record,
        rules=Rules(springs=True, auction="rob"),
        bids=(0, 1, 1, 1),
        doubles=(True, False, True),
        agents=("小明", "=1+1", 'O"Neil, Jr'),
        ratings=(2140, 1480.5, None),
        id="#007",
        time="2026-03-01T20:15:00",
    )
    unknown = replace(
        example_record,
        deal=recorded_deal([landlord + public, down, up], Hand()),
        bids=(1, 2, 0),
        agents=("p01", "小明", ""),
        ratings=(900, 1200, 2000),
    )
    return [full, unknown, example_record]
