"""Games that other people wrote down."""

from collections import defaultdict

from doudizhu import Fault, Record, Seat, read_records
from doudizhu.records.faults import Cause


def test_the_papers_games_replay_to_its_table_7(printed_games, table_7):
    games = list(read_records(printed_games))
    scores = [3 * game.score if isinstance(game, Record) else None for game in games]
    assert scores[2:12] == table_7["deeprocket"]
    cut_short = {4, 5, 9}
    assert scores[12:] == [
        None if n in cut_short else s for n, s in enumerate(table_7["humans"], 1)
    ]


def test_the_papers_four_faulty_games_are_reported_by_cause(printed_games):
    faults = [game for game in read_records(printed_games) if isinstance(game, Fault)]
    assert [(fault.line, fault.cause) for fault in faults] == [
        (5, Cause.NOT_HELD),
        (47, Cause.UNFINISHED),
        (50, Cause.UNFINISHED),
        (62, Cause.UNFINISHED),
    ]
    assert "the hands are out of order" in faults[0].message


def test_the_shipped_games_are_the_valid_ones_and_game_2_rotated(paper_games, printed_games):
    shipped = list(read_records(paper_games))
    inference = shipped.pop(1)
    assert shipped == [game for game in read_records(printed_games) if isinstance(game, Record)]
    assert inference.state().winner == Seat.LANDLORD
    assert list(map(str, inference.state(-2).hands)) == ["2", "44699JJQA2B", "78JKKAS"]


def test_the_papers_table_1(paper_games):
    record = next(read_records(paper_games))
    pairs = []
    for turn in range(Seat.DOWN, len(record.moves), 3):
        if not record.moves[turn].is_pass:
            seen = record.state(turn).view().moves
            state = "".join(f"{n % 3},{move};" for n, move in enumerate(seen) if not move.is_pass)
            pairs.append((state, str(record.moves[turn])))
    assert pairs[:4] == [
        ("0,33;", "55"),
        ("0,33;1,55;2,66;0,77;", "AA"),
        ("0,33;1,55;2,66;0,77;1,AA;", "6"),
        ("0,33;1,55;2,66;0,77;1,AA;1,6;2,T;0,J;", "K"),
    ]


def test_we_ddz(corpus):
    games = list(read_records(corpus / "we_ddz" / "fight2.txt"))
    lines = defaultdict(list)
    for game in games:
        if isinstance(game, Fault):
            lines[game.cause].append(game.line)
    assert sum(isinstance(game, Record) for game in games) == 144
    assert lines == {
        Cause.NOT_HELD: [4, 19, 128, 160, 211],
        Cause.UNFINISHED: [5, 62, 65],
        Cause.NO_COMBINATION: [26],
        Cause.NO_SEAT: [29, 41, 79],
        Cause.NO_DEAL: [235, 237],
    }
