import pytest

from doudizhu import DoudizhuError, read_records
from doudizhu.datasets.samples import Games, Selection
from doudizhu.records.formats.store import map_store
from doudizhu.records.formats.text.games import format_text
from doudizhu.records.options import ReadOptions
from doudizhu.records.writer import import_records


def test_valid_games_are_stored_and_the_others_are_counted(
    tmp_path, capsys, example_record, example_deal
):
    (tmp_path / "a.txt").write_text(format_text(example_record) * 2 + example_deal)
    import_records([str(tmp_path / "a.txt")], tmp_path / "store", ReadOptions())
    assert list(read_records(tmp_path / "store")) == [example_record] * 2
    assert capsys.readouterr().err.startswith("Read 2 games. Skipped 1 record:\n")


def test_a_valid_store_is_copied(tmp_path, store, capsys):
    import_records([str(store)], tmp_path / "store", ReadOptions())
    assert ((tmp_path / "store").read_bytes(), capsys.readouterr().err) == (store.read_bytes(), "")


def test_an_earlier_store_is_copied_in_the_newest_version(tmp_path, fixture_dir, detailed_records):
    import_records([str(fixture_dir / "v2.ddz")], tmp_path / "store", ReadOptions())
    assert (tmp_path / "store").read_bytes()[16] == 3
    assert list(read_records(tmp_path / "store")) == detailed_records


def test_a_store_that_is_cut_short_gives_its_whole_games(tmp_path, store, generated):
    (tmp_path / "cut").write_bytes(store.read_bytes()[: 32 + 120 * len(generated) - 1])
    import_records([str(tmp_path / "cut")], tmp_path / "store", ReadOptions())
    assert len(map_store(tmp_path / "store")) == len(generated) - 1


def test_without_a_valid_game_no_store_is_written(tmp_path, example_deal):
    (tmp_path / "a.txt").write_text(example_deal)
    with pytest.raises(DoudizhuError, match="no usable games"):
        import_records([str(tmp_path / "a.txt")], tmp_path / "store", ReadOptions())
    assert not (tmp_path / "store").exists()


@pytest.mark.parametrize("name", ["v1_all_passed.ddz", "v1_all_passed.jsonl"])
def test_games_after_three_passes_train_as_stored_and_are_reported_once(
    tmp_path, capsys, fixture_dir, name
):
    import_records([str(fixture_dir / name)], tmp_path / "store", ReadOptions())
    (line,) = [line for line in capsys.readouterr().err.splitlines() if "passed" in line]
    assert line.startswith(f"Warning for 2 games, the first at {fixture_dir / name}:2: ")
    imported, stored = (
        Games(map_store(path)).decisions(Selection())
        for path in (tmp_path / "store", fixture_dir / "v1_all_passed.ddz")
    )
    assert imported.actions.tolist() == stored.actions.tolist()
    assert [view.bids for view in imported.views] == [view.bids for view in stored.views]
    assert {view.bids for view in imported.views} == {(0, 1, 2), ()}
