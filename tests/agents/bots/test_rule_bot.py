import pytest

from doudizhu import load_agent


@pytest.mark.parametrize(
    ("why", "hands", "seat", "to_beat", "played_by", "expected"),
    [
        ("goes out", ["3334", "5566", "778"], 0, None, None, "3334"),
        ("plays its sure winner first", ["3B", "52", "6S"], 0, None, None, "B"),
        ("keeps a chain whole", ["345679K", "4488TTJJQA2", "3355TTJJQA2"], 0, "4", 2, "9"),
        ("keeps a bomb", ["3467TTTT", "55889JJQKA2", "55669JJQKA2"], 0, "QQ", 2, "pass"),
        ("keeps its control card", ["3468TQ2", "55889JJQKAS", "55669JJQKAB"], 0, "3", 2, "4"),
        ("lets its partner win", ["345678", "4689KA2", "34TQ"], 1, "5", 2, "pass"),
        ("leaves a strong play alone", ["34567J", "4689", "34TQB"], 2, "2", 1, "pass"),
        ("overtakes to go out", ["345678", "K", "34TQ"], 1, "5", 2, "K"),
        ("feeds a partner's last card", ["44AAB", "33TTJJ", "5"], 1, None, None, "3"),
        ("leads no solo to a last card", ["K", "3578", "4699J"], 2, None, None, "99"),
        ("blocks a last card high", ["K", "3578", "469TJ"], 2, "5", 1, "J"),
    ],
)
def test_the_rule_bot(endgame, why, hands, seat, to_beat, played_by, expected):
    assert str(load_agent("rules").act(endgame(hands, seat, to_beat, played_by))) == expected, why


def test_the_rule_bot_finds_the_papers_cooperation(example_record):
    assert str(load_agent("rules").act(example_record.state(34).view())) == "3"
