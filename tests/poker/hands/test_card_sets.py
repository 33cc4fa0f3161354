import pytest


def test_card_ids(poker_json):
    [facts] = poker_json("cards", "1,13,14,28,52")["sets"]
    assert facts["cards"] == "AhKhAd2cKs"
    assert poker_json("cards", "AhKhAd2cKs")["sets"][0]["ids"] == [1, 13, 14, 28, 52]


@pytest.mark.parametrize(
    ("cards", "properties", "high_card"),
    [
        ("", "", None),
        ("2c2dKs", "pair king", "Ks"),
        ("7c7d7hAd", "pair trips ace", "Ad"),
        ("7c7d7h7s", "pair trips quads", "7s"),
        ("Ah2h3h4h5h", "flush straight ace", "Ah"),
        ("KhAd2c3c4c", "ace king", "Ad"),
        ("5c6d6h7s", "pair", "7s"),
    ],
)
def test_properties_of_a_set(poker_json, cards, properties, high_card):
    [facts] = poker_json("cards", cards)["sets"]
    assert {name for name, fact in facts.items() if fact is True} == set(properties.split())
    assert facts["high_card"] == high_card


@pytest.mark.parametrize(
    ("sets", "winners"),
    [("Ac2d KcKd", [1]), ("AcKd3h AcKh4s", [2]), ("9c9d2h 9h8s7c", [1]), ("Tc4d Th4s", [1, 2])],
)
def test_sets_compare_from_the_top_card_down(poker_json, sets, winners):
    assert poker_json("cards", *sets.split())["winners"] == winners
