import pytest


@pytest.fixture(scope="session")
def turns_of():
    """The record, the view and the move at each turn of some games."""

    def turns(records):
        for record in records:
            for turn, move in enumerate(record.moves):
                yield record, record.state(turn).view(), move

    return turns
