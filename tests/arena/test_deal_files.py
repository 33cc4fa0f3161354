"""Replaying the deals of record files."""

import hashlib
import json
import pickle

import pytest

from doudizhu import Deal, DoudizhuError, read_records, write_records
from doudizhu.arena.deals import read_deals
from doudizhu.arena.journal import Journal
from doudizhu.records.options import ReadOptions

pytestmark = pytest.mark.usefixtures("undrawn_plots")

TABLE_8 = """NUMBER\tCARDS
1\t334566789JJQQKASB;34456789TTKAAA222;345577889TTJQQKK2;69J
2\t34445689TJQKKA22B;4555677889TJJQKA2;3336677899TTJQQK2;AAS
"""


def deals_in(*files, limit=None, for_auction=False):
    return list(
        map(Deal.from_row, read_deals(list(files), ReadOptions(), limit, for_auction=for_auction))
    )


def test_a_folder_gives_each_deal_once_and_reports_bad_games(cli, tmp_path, generated):
    for name, games in (("a.txt", [0, 1, 1]), ("b.ddz", [2, 0]), ("c.jsonl.gz", [3, 2])):
        write_records([generated[game] for game in games], tmp_path / "in" / name)
    (tmp_path / "in" / "d.txt").write_text(f"Cards: {generated[4].deal}\nGame process: 0,34\n")
    outcome = cli("evaluate", "agent=greedy", "deal_file=in", "out=m")
    played = [game.deal for game in read_records(tmp_path / "m" / "games.jsonl")]
    assert played[::2] == [game.deal for game in generated[:4]]
    assert "Read 4 different deals. Skipped 1 record:" in outcome.err
    assert json.loads((tmp_path / "m" / "result.json").read_text())["checksums"]["data"] == {
        str(path.relative_to(tmp_path)): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in (tmp_path / "in").iterdir()
    }
    assert deals_in(tmp_path / "m" / "games.jsonl", limit=3) == played[:6:2]


def test_deals_need_no_moves(tmp_path):
    (tmp_path / "table.txt").write_text(TABLE_8)
    expected = [Deal.parse(line.split()[1]) for line in TABLE_8.splitlines()[1:]]
    assert deals_in(tmp_path / "table.txt") == expected


def test_a_match_with_the_auction_is_repeated_from_its_records(cli, tmp_path):
    command = ["evaluate", "agent=greedy", "auction=true"]
    cli(*command, "deals=20", "out=first")
    cli(*command, "deal_file=first/games.jsonl", "out=again")
    first, again = (tmp_path / name / "games.jsonl" for name in ("first", "again"))
    assert first.read_bytes() == again.read_bytes()


def test_a_deal_with_another_landlord_is_the_same_deal(tmp_path):
    deal = Deal.shuffled(0)
    (tmp_path / "deals.txt").write_text(f"{deal}\n{deal.rotated(1)}\n{deal.rotated(2)}\n")
    assert deals_in(tmp_path / "deals.txt") == [deal]


@pytest.mark.parametrize("protocol", range(6))
def test_a_pickle_under_any_name_is_still_checked(tmp_path, protocol):
    (tmp_path / "deals").write_bytes(pickle.dumps([print], protocol))
    with pytest.raises(DoudizhuError, match="more than plain lists"):
        deals_in(tmp_path / "deals")


def test_a_match_is_not_carried_on_with_other_deals(cli, tmp_path, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command = ["evaluate", "agent=greedy", "deal_file=deals.txt", "out=m"]
    (tmp_path / "deals.txt").write_text(TABLE_8)
    monkeypatch.setattr(Journal, "records", interrupt)
    cli(*command)
    (tmp_path / "deals.txt").write_text(f"{Deal.shuffled(0)}\n{Deal.shuffled(1)}\n")
    assert "with other deals" in cli(*command).err
