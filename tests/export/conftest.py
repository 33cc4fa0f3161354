"""One export of `deeprocket` for all tests here."""

import numpy as np
import pytest

from doudizhu import Hand
from doudizhu.game.hand import rank_counts
from doudizhu.interop.onnx.agent import PlayerFile
from doudizhu.roster.specs import AgentSpec, AutoBidder


@pytest.fixture(scope="session")
def exported(tmp_path_factory):
    from doudizhu.export.writer import export

    path = tmp_path_factory.mktemp("export") / "player.onnx"
    export(AgentSpec.parse("deeprocket"), AutoBidder(), "standard", path)
    return path


@pytest.fixture(scope="session")
def player(exported):
    return PlayerFile.open(exported)


@pytest.fixture(scope="session")
def counts():
    return lambda letters: rank_counts(np.array(Hand.from_letters(letters).packed))
