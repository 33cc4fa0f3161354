import json

import pytest

from doudizhu import read_records
from doudizhu.records.faults import Cause


def read_one(tmp_path, match):
    (tmp_path / "match").write_text(json.dumps(match))
    (game,) = read_records(tmp_path / "match")
    return game


def test_the_landlord_is_rotated_into_seat_0(tmp_path, example_record, botzone_ids, match_log):
    record = example_record
    landlord, down, up = map(botzone_ids, record.deal.hands)
    moves = [botzone_ids(move.cards) for move in record.moves]
    match = match_log(
        [up, landlord, down], botzone_ids(record.deal.public), moves, bid=[1, 3], landlord=1
    )
    game = read_one(tmp_path, match)
    assert (game.deal, game.moves, game.bids) == (record.deal, record.moves, (1, 3))


def test_three_passes_are_legal_and_read_as_a_game_without_bids(
    tmp_path, capsys, example_record, botzone_ids, match_log
):
    record = example_record
    hands = list(map(botzone_ids, record.deal.hands))
    moves = [botzone_ids(move.cards) for move in record.moves]
    match = match_log(hands, botzone_ids(record.deal.public), moves, bid=[0, 0, 0], landlord=0)
    game = read_one(tmp_path, match)
    assert (game.deal, game.bids, game.rules.springs) == (record.deal, (), True)
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({}, Cause.UNSUPPORTED),
        ({"errored": [None, "INVALID_PASS", None]}, Cause.FORFEITED),
        ({"errorInfo": "MISSING_CARD"}, Cause.FORFEITED),
    ],
)
def test_shuttles_and_forfeits_are_reported(
    tmp_path, deal_with, match_log, botzone_ids, extra, cause
):
    deal = deal_with("33334444")
    hands, public = list(map(botzone_ids, deal.hands)), botzone_ids(deal.public)
    match = match_log(hands, public, [botzone_ids("33334444")], **extra)
    assert read_one(tmp_path, match).cause == cause


@pytest.mark.parametrize("name", ["botzone1_logs.jsonl", "botzone2_logs.jsonl"])
def test_judges_logs_replay_to_the_judges_scores(corpus, name):
    path = corpus / "botzone" / name
    matches = list(map(json.loads, path.read_text().splitlines()))
    for record, match in zip(read_records(path), matches, strict=True):
        if record.bids:
            stake = max(record.bids)
            landlord = record.bids.index(stake)
            assert record.state().scores(stake or 1)[0] == match["scores"][landlord]
        else:
            assert (record.score > 0) == (match["scores"][0] > match["scores"][1])


def test_all_bot_games_replay(tmp_path, write_bot_games):
    write_bot_games(tmp_path / "games")
    games = list(read_records(tmp_path / "games"))
    assert len(games) == 2273
    assert all(game.state().is_over and game.rules.joker_kickers for game in games)
