"""Forms that other programs' logs use. Most files hold the same game."""

import csv
import json

import pytest

from doudizhu import DoudizhuError, Fault, Record, Rules, read_records
from doudizhu.records.formats.jsonl import format_json

HANDS = ["34666777888TJQKKKAA2", "33445556TTJJQQAA2", "345789999TJQK22SB"]
TURNS = ["34666777888A", "", "", "TJQKA", "", "SB", "", "", "3", "2", "", "", "KK"]
ROW = dict(zip(["hand0", "hand1", "hand2"], HANDS, strict=True)) | {"public": "678", "moves": TURNS}
SEATED = ";".join(f"{turn % 3},{cards}" for turn, cards in enumerate(TURNS) if cards)


@pytest.fixture(scope="module")
def logs(fixture_dir):
    return fixture_dir / "logs"


@pytest.fixture
def read(tmp_path):
    def read_content(content, **options):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "a").write_text(text, "utf-8")
        return list(read_records(tmp_path / "a", **options))

    return read_content


def assert_is_the_game(game):
    assert isinstance(game, Record), game
    assert list(map(str, game.state(0).hands)) == HANDS
    assert ([str(move.cards) for move in game.moves], game.score) == (TURNS, 4)


@pytest.mark.parametrize(
    ("name", "numbers"),
    [
        ("joker_emoji.jsonl", None),
        ("jokers_sj_bj.jsonl", None),
        ("jokers_ratel.jsonl", None),
        ("rlcard_trace.jsonl", None),
        ("openspiel_plane.csv", None),
        ("ids_0_53.jsonl", "ids"),
        ("ranks_3_17.jsonl", "ranks"),
    ],
)
def test_other_notations(logs, name, numbers):
    (game,) = read_records(logs / name, numbers=numbers)
    assert_is_the_game(game)


@pytest.mark.parametrize(
    ("name", "kind"), [("ids_0_53.jsonl", "ids"), ("ranks_3_17.jsonl", "ranks")]
)
def test_numbers_that_are_not_douzeros_are_never_guessed(logs, name, kind):
    (fault,) = read_records(logs / name)
    assert f"345789999TJQK22 and both jokers (--numbers {kind})" in fault.message


def test_the_options_leave_our_own_files_alone(read, example_record):
    assert read(format_json(example_record), jokers="B,S", numbers="ids") == [example_record]


def test_jokers_in_any_spelling(read):
    text = json.dumps(ROW).replace("SB", "wW")
    assert "'w' in" in read(text)[0].message
    assert_is_the_game(*read(text, jokers=("w", "W")))


def test_calls_as_booleans(logs):
    (game,) = read_records(logs / "bids_true_false.jsonl")
    assert (game.bids, game.rules.auction) == ((0, 1, 0), "rob")


def test_an_auction_that_is_not_ours_costs_only_the_bids(cli, logs, capsys):
    paths = logs / "bids_one_round.jsonl", logs / "openspiel_bids.csv"
    for game in (games := [game for path in paths for game in read_records(path)]):
        assert_is_the_game(game)
    assert [game.bids for game in games] == [()] * 3
    assert capsys.readouterr().err.count("Warning for") == 2
    outcome = cli("records", "check", *paths)
    assert (outcome.code, outcome.out.splitlines()[-1]) == (0, "3 valid (3 with a warning), 0 not")


@pytest.mark.parametrize(
    "change",
    [
        {"bids": [[0, 3]]},
        {"bids": "明牌"},
        {"bids": [1, 1, 0, 0], "rules": "points"},
        {"doubles": "超级加倍,0,0"},
    ],
)
def test_other_foreign_auctions(read, capsys, change):
    (game,) = read(ROW | change)
    assert (game.bids, game.doubles, game.rules.auction) == ((), (), "points")
    assert "Warning for 1 game" in capsys.readouterr().err


def test_moves_may_name_players_by_number(logs):
    games = list(read_records(logs / "numeric_names.csv"))
    assert [game.players for game in games] == [
        ("100777", "101184", "100259"),
        ("100777", "100999", "100296"),
    ]


@pytest.mark.parametrize("landlord", [2, None])
@pytest.mark.parametrize("spell", [lambda *move: "{}:{}".format(*move), lambda *move: move])
def test_players_whose_names_are_other_players_numbers(read, landlord, spell):
    """Player 1 is named 2, and is the landlord."""
    row = {f"hand{(seat + 1) % 3}": hand for seat, hand in enumerate(HANDS)}
    row |= {f"player{player}": player + 1 for player in range(3)} | {"landlord": landlord}
    moves = [spell((turn + 1) % 3 + 1, cards) for turn, cards in enumerate(TURNS) if turn != 2]
    (game,) = read(row | {"moves": moves})
    assert_is_the_game(game)
    assert game.players == ("2", "3", "1")


def test_names_follow_the_landlord_when_a_deal_starts_with_its_hand(read):
    row = {"deal": ";".join(HANDS), "moves": SEATED, "landlord": "b"}
    (game,) = read(row | {"player0": "a", "player1": "b", "player2": "c"})
    assert game.players == ("b", "c", "a")


@pytest.mark.parametrize(
    "content",
    [
        ROW | {"moves": [" ".join(cards) for cards in TURNS]},
        ROW | {"moves": SEATED + "#nice"},
        ROW | {"hand2": None},
        ROW | {"hand0": "{" + ",".join(HANDS[0]) + "}"},
        ROW | {"hand0": ""},
        {key: value for key, value in ROW.items() if key != "hand2"},
        {"deal": f"{HANDS[0]};{HANDS[1]};678", "moves": SEATED},
        f"{HANDS[0]};{HANDS[1]};;678;{SEATED}#nice",
        f"地主：{HANDS[0]}\n下家：{HANDS[1]}\n上家：{HANDS[2]}\n底牌：678\n出牌：{SEATED}",
        f"底牌 6 7 8\n上家 {' '.join(HANDS[2])}\n地主 {' '.join(HANDS[0])}\n出牌\n{SEATED}",
        f"up: {HANDS[2]}; landlord: {HANDS[0]}; down: {HANDS[1]}; public: 678\n{SEATED}",
        "\n".join([*HANDS, "678", SEATED]),
    ],
)
def test_other_layouts(read, content):
    (game,) = read(content)
    assert_is_the_game(game)
    assert str(game.deal.public) == "678"


def test_the_deck_gives_one_part_only(read):
    (fault,) = read(ROW | {"hand0": "34667788TJQKKKAA2", "hand2": "", "public": "", "landlord": 0})
    assert "the deck gives only one of them" in fault.message


def test_a_json_array_on_one_long_line(read):
    games = read([ROW | {"note": "x" * 5000}] * 500)
    assert [game.score for game in games] == [4] * 500


def test_a_row_for_each_move_or_a_nested_log_gets_one_message(read, logs, root):
    with (logs / "row_per_move.csv").open() as file:
        as_json = "\n".join(map(json.dumps, csv.DictReader(file)))
    examples = root / "examples" / "logs"
    nested = (examples / "site" / "game_1.json").read_text("utf-8")
    for (fault,), layout in (
        (read_records(logs / "row_per_move.csv"), "a row for each move"),
        (read_records(examples / "moves.csv"), "a row for each move"),
        (read(as_json), "a row for each move"),
        (read_records(examples / "games.csv"), "no column for moves"),
        (read(nested * 9), "nested log"),
        (read([ROW | {"moves": [{"cards": "33"}]}] * 9), "nested log"),
    ):
        assert layout in fault.message
        assert "--sql" in fault.message


def test_a_game_is_held_to_the_rules_that_it_declares(read, deal_with):
    deal = deal_with("666777SB3456789TJ", public="QKA")
    row = {"deal": str(deal), "moves": ["666777SB", "pass", "pass", "3456789TJQKA"]}
    (game,) = read(row)
    assert game.rules == Rules.preset("douzero")
    ours = json.loads(format_json(game))
    for declared in (row, ours, ours | {"version": 1}):
        (fault,) = read(declared | {"rules": "standard"})
        assert isinstance(fault, Fault)
        assert "move 1, '666777SB'" in fault.message
    with pytest.raises(DoudizhuError, match="cannot both be kickers"):
        Record.parse(*row.values())
