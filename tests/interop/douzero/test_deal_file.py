import os
import pickle

import pytest

from doudizhu import Deal, DoudizhuError, read_records
from doudizhu.interop.douzero.deal_file import read_deal_file

pytestmark = pytest.mark.usefixtures("undrawn_plots")


@pytest.mark.parametrize("protocol", [0, 3, 5])
def test_douzeros_deal_file_gives_the_deals(cli, tmp_path, douzero_deal, protocol):
    deals = [Deal.shuffled(9, index) for index in range(7)]
    (tmp_path / "eval_data.pkl").write_bytes(pickle.dumps(list(map(douzero_deal, deals)), protocol))
    assert cli("evaluate", "agent=greedy", "deal_file=eval_data.pkl", "out=m").code == 0
    assert [game.deal for game in read_records(tmp_path / "m" / "games.jsonl")][::2] == deals
    assert "holds only 7 deals" in cli("evaluate", "deal_file=eval_data.pkl", "deals=8").err


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("made",)


@pytest.fixture
def other_pickles(douzero_deal):
    return {
        "a call": pickle.dumps([MakesFolder()]),
        "a huge memo index": b"\x80\x04]r\xff\xff\xff\x7f.",
        "cut short": pickle.dumps([douzero_deal(Deal.shuffled(0))])[:-9],
        "empty": b"",
        "one hand": pickle.dumps([{"landlord": [3]}]),
        "no card": pickle.dumps([{"landlord": [99]}]),
    }


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("a call", "more than plain lists"),
        ("a huge memo index", "more than plain lists"),
        ("cut short", "is cut off"),
        ("empty", "not a DouZero deal file"),
        ("one hand", "deal 1: 'landlord_down' is missing"),
        ("no card", "deal 1: 99 is not one of DouZero's"),
    ],
)
def test_other_pickles_are_refused_and_never_run(
    tmp_path, monkeypatch, other_pickles, name, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "deals.pkl").write_bytes(other_pickles[name])
    with pytest.raises(DoudizhuError, match=message):
        read_deal_file(tmp_path / "deals.pkl")
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("protocol", [0, 3, 5])
def test_a_file_that_is_cut_anywhere_is_called_cut_off(tmp_path, douzero_deal, protocol):
    whole = pickle.dumps([douzero_deal(Deal.shuffled(0))], protocol)
    for length in range(3, len(whole)):
        (tmp_path / "deals.pkl").write_bytes(whole[:length])
        with pytest.raises(DoudizhuError, match="is cut off"):
            read_deal_file(tmp_path / "deals.pkl")
