import csv
import re
import shlex

import pytest

from doudizhu import Fault, Record, read_records
from doudizhu.records.options import parse_columns


def outline(games):
    return [(game.line, game.cause) if isinstance(game, Fault) else "ok" for game in games]


def test_a_platforms_export_holds_the_papers_games(games, paper_games):
    papers = list(read_records(paper_games))[2:8]
    assert [(game.deal, game.moves) for game in games] == [(x.deal, x.moves) for x in papers]
    assert [game.score for game in games] == [4, 4, -4, 4, 2, -2]
    second = games[1]
    assert (second.id, second.time) == ("#1002", "2026-03-02T20:15:00")
    assert (second.players, second.ratings) == (("p03", "p04", "p02"), (1905, 1260, 1480))


def test_every_saved_file_holds_the_papers_games(fixture_dir, paper_games):
    expected = [(game.deal, game.moves) for game in read_records(paper_games)]
    files = sorted((fixture_dir / "typed" / "saved").iterdir())
    *whole, two_encodings = ([*read_records(path)] for path in files)
    assert [[(game.deal, game.moves) for game in games] for games in whole] == [expected] * 9
    assert any("--encoding" in str(game) for game in two_encodings)


def test_unknown_headers_get_the_option_that_reads_them(platform, games):
    (fault,) = read_records(platform)
    option = re.search(r"--columns \S+", fault.message)[0]
    shown = read_records(platform, columns=parse_columns(shlex.split(option)[1].strip('"')))
    assert [(game.deal, game.moves) for game in shown] == [(x.deal, x.moves) for x in games]


def test_a_misspelled_header_in_the_mapping_is_refused(platform, mapping):
    for right, wrong in (("积分2", "积分二"), ("手牌3", "手牌4")):
        (fault,) = read_records(platform, columns=parse_columns(mapping.replace(right, wrong)))
        assert f"no column is headed '{wrong}'" in fault.message


def test_a_mapping_leaves_tables_with_the_fields_own_names_alone(read_table, rows, mapping, games):
    assert read_table(rows, columns=parse_columns(mapping)) == games


@pytest.mark.parametrize("delimiter", ",;\t|")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_delimiters(read_table, rows, games, delimiter, quoting):
    rows = [{"note": ""} | row | {"score": 'a, "b";\n\nc'} for row in rows]
    assert read_table(rows, delimiter=delimiter, quoting=quoting) == games


EDITS = {
    "titles": lambda text: "March games\nExported,2026-03-09 10:00:00\n,,,\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n,,,,\n"),
    "a title and a comment between": lambda text: text.replace("#1003", "Day 2\n# a, b\n#1003"),
    "a repeated header": lambda text: text.replace("#1003", text.split("\n")[0] + "\n#1003"),
    "headers in other spellings": lambda text: text.replace("hand", " Hand_").replace("id,", "ID,"),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "decimal points": lambda text: re.sub(r",(\d{4}|\d)(?=,)", r",\1.0", text),
    "thousands": lambda text: re.sub(r",(\d)(\d{3})(?=,)", r',"\1,\2"', text),
    "other dates": lambda text: re.sub(r"2026/3/(\d) 20:15", r"\1 Mar 2026 8:15 PM", text),
}


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_untidy_tables_give_the_same_games(read_table, rows, games, edit):
    assert read_table(rows, edit) == games


def test_a_long_id_after_a_hash_is_no_comment(read_table, rows):
    ids = [f"#189345671234567891{number}" for number in range(6)]
    games = read_table([row | {"id": id_} for row, id_ in zip(rows, ids, strict=True)])
    assert [game.id for game in games] == ids


def test_the_landlord_may_be_a_name_or_be_left_to_the_moves(read_table, rows, games):
    for landlord in (lambda row: row[f"player{row['landlord']}"], lambda row: ""):
        assert read_table([row | {"landlord": landlord(row)} for row in rows]) == games


def test_moves_may_number_the_seats(read_table, rows, games):
    for row, game in zip(rows, games, strict=True):
        row["moves"] = ";".join(f"{turn % 3},{move}" for turn, move in enumerate(game.moves))
    assert read_table(rows) == games


def test_players_counted_from_one_are_not_shifted(read_table, rows):
    counted_from_one = read_table(rows, lambda text: text.replace("player0", "player3"))
    assert {game.players for game in counted_from_one} == {()}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"moves": ""}, "unfinished: the deal has no moves"),
        ({"moves": "1：♠3 ♣4"}, "no such combination: move 1, '1：♠3 ♣4'"),
        ({"moves": "1：♠3；♣4"}, "a move without a seat: move 2"),
        ({"hand2": "♠3"}, "bad deal: the third hand has 1 cards"),
        ({"hand0": "", "hand1": "", "hand2": ""}, "no deal: the row has no hands"),
        ({"public": "♥A ♥A 小王"}, "bad deal: ♥A"),
        ({"landlord": "3"}, "the landlord must be 0, 1, 2 or one player's name, not '3'"),
        ({"landlord": "2"}, "the landlord has the lead"),
        ({"rating1": "gold"}, "'gold' is not a rating"),
        ({"id": "7" * 200_000}, "a cell is longer than 131,072"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_row_is_reported_and_harms_no_other(read_table, rows, games, change, message):
    rows[1] |= change
    first, fault, *rest = read_table(rows)
    assert (fault.line, [first, *rest]) == (3, [games[0], *games[2:]])
    assert message in fault.message


def test_a_row_cut_off_inside_quotes_takes_no_other_with_it(read_table, rows):
    def cut(text):
        return re.sub(r'(#1002.*?；)[^"]*"\r', r"\1", text)

    games = read_table(rows, cut, quoting=csv.QUOTE_ALL)
    assert outline(games) == ["ok", (3, "unfinished"), *["ok"] * 4]


def test_a_row_that_is_no_game_is_counted(read_table, rows):
    assert outline(read_table(rows, lambda text: text + "#1007,2026/3/7"))[6:] == [(8, "no deal")]


@pytest.mark.parametrize("header", ["", "名字,牌,过程,得分\n", "name,Cards,Game process,score\n"])
def test_a_deal_and_moves_need_no_header(tmp_path, example_text, example_record, header):
    rows = [f'{name},{example_text["deal"]},"{example_text["moves"]}",-6\n' for name in "#a"]
    (tmp_path / "a").write_text((header + "".join(rows)) * 2, "utf-8")
    assert list(read_records(tmp_path / "a")) == [example_record] * 4


def test_a_table_of_hands_without_a_header_is_refused_row_by_row(read_table, rows):
    games = read_table(rows, lambda text: text.partition("\n")[2])
    assert (len(games), any(isinstance(game, Record) for game in games)) == (6, False)


@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_point_may_part_the_thousands(read_table, rows, delimiter):
    row = rows[0] | {"rating0": "2.140"}
    assert "write 2140 or 2.14" in read_table([row], delimiter=delimiter)[0].message


def test_a_missing_column_is_named(read_table, rows):
    (fault,) = read_table([{key: row[key] for key in row if key != "moves"} for row in rows])
    assert "no column for moves among 'id', 'time'" in fault.message


def test_a_game_whose_cells_are_all_errors_is_counted(read_table, example_text):
    game = {"name": "Ann", "Cards": example_text["deal"], "Game process": example_text["moves"]}
    games = read_table([game, game | {"Cards": "#N/A", "Game process": "#N/A"}, game])
    assert outline(games) == ["ok", (3, "no deal"), "ok"]
