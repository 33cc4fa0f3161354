import random

import pytest

from doudizhu import Deal, DoudizhuError, Hand, Move, Record, Seat, State
from doudizhu.game.move import moves_by_turn
from doudizhu.notation.cards import UNTOLD
from doudizhu.notation.moves import read_game, turns_of
from doudizhu.notation.readings import read_together

LISTS = {
    "paper": lambda turns: ";".join(f"{n % 3},{cards}" for n, cards in turns if cards),
    "named": lambda turns: "，".join(
        f"{('地主', '下家', '上家')[n % 3]}：{cards or '要不起'}" for n, cards in turns
    ),
    "lines": lambda turns: "\n".join(
        f"landlord{('', '_down', '_up')[n % 3]}: {cards or 'Pass'}" for n, cards in turns
    ),
    "no_seats": lambda turns: ",".join(cards or "过" for _, cards in turns),
    "pairs": lambda turns: [(n % 3, cards or "pass") for n, cards in turns],
    "list": lambda turns: [cards for _, cards in turns],
}


def read_moves(text, landlord=0, players=()):
    """Any combinations, legal or not."""

    def build(written, ranks):
        return moves_by_turn(written, ranks[1:], turns_of(written, landlord, players))

    return " ".join(map(str, read_game([""], text, UNTOLD, build, players)))


def take(cards, letters):
    """Removes cards of these ranks, and returns them."""
    return [cards.pop([card[0] for card in cards].index(letter)) for letter in letters]


@pytest.mark.parametrize("layout", LISTS)
def test_random_games_read_back_from_any_notation_and_layout(notation, layout, full_deck):
    for seed in range(3):
        rng, deal = random.Random(seed), Deal.shuffled(seed)
        deck = rng.sample(full_deck, len(full_deck))
        parts = [take(deck, str(part)) for part in (*deal.hands, deal.public)]
        held, state, moves, turns = (
            [parts[0] + parts[3], parts[1][:], parts[2][:]],
            State(deal),
            [],
            [],
        )
        while not state.is_over:
            moves.append(rng.choice(state.view().legal_moves()))
            cards = take(held[state.seat], str(moves[-1].cards))
            turns.append((len(turns), notation(cards) if cards else ""))
            state = state.play(moves[-1])
        hands = list(map(notation, parts))
        assert Record.parse(hands, LISTS[layout](turns)) == Record(deal, tuple(moves))
        assert Deal.parse(";".join(hands)) == deal


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["R3344", "B55"], ["3344B", "55S"]),
        (["S3344", "B55"], ["3344S", "55B"]),
        (["5D", "KK"], ["5B", "KK"]),
        (["5D", "KH"], ["5", "K"]),
        (["4S", "KH"], ["4", "K"]),
        (["BJ", "H2"], ["S", "2"]),
        (["BJ", "3344S"], ["JB", "3344S"]),
        (["20", "17"], ["S", "2"]),
        (["20", "KK"], ["T2", "KK"]),
    ],
)
def test_the_whole_input_decides_what_a_spelling_means(texts, expected):
    assert [str(Hand.from_letters(x)) for x in read_together(texts, UNTOLD, list)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", ""),
        ("33,55,pass", "33 55 pass"),
        ("[(0, '33'), (2, '55')]", "33 pass 55"),
        ('["0,33", "2,55"]', "33 pass 55"),
        ("(0, '33')\n(2, '55')", "33 pass 55"),
        ([(0, "T"), "pass", "pass", (0, "J")], "T pass pass J"),
        ("['33' 'pass'\n '55']", "33 pass 55"),
        ("{{3,3},{},{17,17}}", "33 pass 22"),
        ("[33, pass, 55]", "33 pass 55"),
        ("33 55 不要", "33 55 pass"),
        ("33、55、过。", "33 55 pass"),
        ("3、3，5、5", "33 55"),
        ("33;;55", "33 pass 55"),
        ("3,3;5,5", "33 55"),
        ("2,pass,pass,3", "2 pass pass 3"),
        ("0,33 1,55", "33 55"),
        ("0,33:1,55:过", "33 55 pass"),
        ("0:2,2;1:过", "22 pass"),
        ("0、33；2、55。", "33 pass 55"),
        ("0,33;pass;2,55", "33 pass 55"),
        ("0,0;1,2;2,S", "T 2 S"),
        ("0,3;1,B;2,R", "3 S B"),
        ("地主出对3，下家不要，地主上家66", "33 pass 66"),
        ("[[3,3],[],[17,17]]", "33 pass 22"),
        ('["33", "pass"]', "33 pass"),
    ],
)
def test_lists_of_moves(text, expected):
    assert read_moves(text) == expected


def test_numbers_and_names_are_players_but_roles_are_seats():
    assert read_moves("2:3;Ann:4;上家:5;0:6", 2, ["Ann", "Bo", "Cy"]) == "3 4 5 pass 6"
    assert read_moves("Ann:33, Cy:55", 0, ["Ann", "Bo", "Cy"]) == "33 pass 55"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("33 44 55", "may be '33 44 55', or '33; 44; 55'"),
        ("0 33", "may be '0: 33', or '0; 33'"),
        ("0,33;55", "move 2, '55': a move is a seat"),
        ("33;1,55", "move 1, '33': a move is a seat"),
        ("地主：♠3 ♥4", "move 1, '地主：♠3 ♥4': '34' is not a combination"),
        ("农民：33", "'农民' may be the down peasant or the up peasant"),
        ("3," * 400, "no game has 400 moves"),
        ("3" * 20_000, "the limit is 10,000"),
    ],
)
def test_bad_lists_are_refused_with_the_place_as_typed(text, message):
    with pytest.raises(DoudizhuError) as refusal:
        read_moves(text)
    assert message in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "expected"),
    [("4S", "4"), ("5D", "5"), ("30", "B"), ("333S", "333S"), ("BJJJ", "JJJB")],
)
def test_a_lone_move_is_read_in_the_way_that_makes_a_combination(text, expected):
    assert str(Move.parse(text)) == expected


@pytest.mark.parametrize("text", ["", "pass", "P", "不要", "要不起。", "过", "不出", "[]", []])
def test_passes(text):
    assert Move.parse(text).is_pass


def test_seats():
    names = ["0 landlord 地主", "1 Down landlord_down 下家 地主下家", "2 UP landlord-up 上家"]
    assert [set(map(Seat.parse, row.split())) for row in names] == [{seat} for seat in Seat]
