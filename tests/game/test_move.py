import pytest

from doudizhu import Category, InvalidMoveError, Move
from doudizhu.game.rules import PRESETS


@pytest.mark.parametrize(
    ("move", "other", "expected"),
    [
        ("3", "5", False),
        ("22", "22", False),
        ("22", "8888", False),
        ("SB", "34567", True),
        ("8888", "QQ", True),
        ("2222", "SB", False),
        ("3333", "222245", True),
        ("444456", "3333", False),
        ("456789", "34567", False),
        ("333444555KKK", "666777888345", False),
        ("444555666789", "333444555KKK", True),
    ],
)
def test_what_beats_what(move, other, expected):
    assert Move.parse(move).beats(Move.parse(other)) == expected


@pytest.mark.parametrize(
    ("cards", "category"),
    [
        ("333", Category.TRIO),
        ("33344", Category.TRIO_WITH_PAIR),
        ("TTT3", Category.TRIO_WITH_SOLO),
        ("22233", Category.TRIO_WITH_PAIR),
        ("33344456", Category.PLANE_WITH_SOLOS),
        ("333444555666", Category.TRIO_CHAIN),
        ("333344", Category.FOUR_WITH_SOLOS),
    ],
)
def test_legal_leads(endgame, cards, category):
    assert Move.parse(cards).category == category
    assert Move.parse(cards) in endgame([cards + "B", "", ""], 0).legal_moves()


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        ("23456", "chains stop at the ace"),
        ("A2345", "chains stop at the ace"),
        ("AA2233", "chains stop at the ace"),
        ("AAA222", "chains stop at the ace"),
        ("34445555", "four of a kind carries"),
        ("33334444", "four of a kind carries"),
        ("33345", "a trio carries one solo or one pair"),
        ("333SB", "a trio carries one solo or one pair"),
        ("3456", "at least 5"),
        ("34568", "must be consecutive"),
        ("JB", "cannot be played together; a solo chain is at least 5"),
        ("39", "cannot be played together"),
        ("5599", "cannot be played together; a pair chain is at least 3"),
        ("3334445", "a plane is"),
    ],
)
@pytest.mark.parametrize("preset", PRESETS)
def test_non_combinations_are_refused_with_a_reason(cards, reason, preset):
    with pytest.raises(InvalidMoveError, match=reason):
        Move.parse(cards, PRESETS[preset])


@pytest.mark.parametrize(
    ("cards", "allowed_by"),
    [
        ("666777SB", {"douzero", "botzone"}),
        ("3333SB", {"douzero", "botzone"}),
        ("33344455", {"standard", "douzero"}),
        ("333444555777", {"standard", "douzero"}),
        ("333344", {"standard", "douzero"}),
        ("3334445556667777", {"douzero"}),
    ],
)
@pytest.mark.parametrize("preset", PRESETS)
def test_presets_differ_on_kickers(endgame, cards, allowed_by, preset):
    legal = map(str, endgame([cards, "", ""], 0, rules=PRESETS[preset]).legal_moves())
    assert (cards in legal) == (preset in allowed_by)
    if preset not in allowed_by:
        with pytest.raises(InvalidMoveError, match="under these rules"):
            Move.parse(cards, PRESETS[preset])
