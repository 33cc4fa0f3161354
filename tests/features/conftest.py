import numpy as np
import pytest


@pytest.fixture(scope="session")
def unpacked():
    """A byte for each cell of self-play's inputs, whose padding must be empty."""

    def cells(rows, size):
        bits = np.unpackbits(rows, axis=1, bitorder="little")
        assert not bits[:, size:].any()
        return bits[:, :size]

    return cells
