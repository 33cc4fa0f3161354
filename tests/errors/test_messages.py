import ast
import copy
import functools
import pickle
import re
import string
from pathlib import Path

import pytest

import doudizhu
from doudizhu import Category, Deal, DoudizhuError, Hand, InvalidMoveError, Move, Seat, View
from doudizhu.errors import Message, message_of, translate
from doudizhu.errors.messages import catalogue
from doudizhu.records.faults import Cause
from doudizhu.records.reader import parse_records

SOURCE = Path(doudizhu.__file__).parent
LANGUAGES = ["en", "zh"]
SEEN_BY_PLAYERS = ("cards", "notation", "game", "tactics", "records", "analysis", "table")


def fields_of(template):
    return {name for _, name, _, _ in string.Formatter().parse(template) if name}


@functools.cache
def calls_in(path):
    nodes = ast.walk(ast.parse(path.read_text(encoding="utf-8")))
    return [
        node for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    ]


def calls(*packages):
    for path in sorted(path for package in packages for path in (SOURCE / package).rglob("*.py")):
        for node in calls_in(path):
            yield f"{path.relative_to(SOURCE)}:{node.lineno}", node


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_catalogue_has_just_the_codes_and_fields_that_the_source_uses(language):
    terms = [
        f"{kind.__name__}_{one.name}".lower() for kind in (Seat, Category, Cause) for one in kind
    ]
    terms += ["rank_small_joker", "rank_big_joker"]
    used = {(code, frozenset()) for code in terms} | {
        (call.args[0].value, frozenset(keyword.arg for keyword in call.keywords))
        for _, call in calls(".")
        if call.func.id == "Message" and isinstance(call.args[0], ast.Constant)
    }
    listed = {(code, frozenset(fields_of(text))) for code, text in catalogue(language).items()}
    assert listed == used


def test_what_a_player_can_be_refused_is_never_a_bare_sentence():
    errors = [(place, call) for place, call in calls(*SEEN_BY_PLAYERS) if "Error" in call.func.id]
    bare = [
        place
        for place, call in errors
        if any(isinstance(argument, ast.Constant | ast.JoinedStr) for argument in call.args)
    ]
    assert (len(errors) > 40, bare) == (True, [])


def test_the_chinese_catalogue_is_in_chinese():
    assert [code for code, text in catalogue("zh").items() if not re.search("[一-鿿]", text)] == []


def test_a_refusal_reads_as_english_and_translates_with_the_messages_inside_it():
    with pytest.raises(InvalidMoveError) as refusal:
        Move.parse("3344")
    english = "'3344' is not a combination: a pair chain needs at least 3 ranks"
    for error in (
        refusal.value,
        copy.deepcopy(refusal.value),
        pickle.loads(pickle.dumps(refusal.value)),
    ):
        message = message_of(error)
        assert (str(error), error.args, message.code) == (english, (english,), "not_a_combination")
        assert translate(message, "zh") == "3344 不成牌型：连对至少要连 3 个点数"


def test_users_text_is_never_taken_for_a_template_or_a_term():
    assert (
        translate(Message("not_a_bid", text="{text} landlord"), "zh") == "{text} landlord 不是叫分"
    )
    assert (
        translate(message_of(DoudizhuError("it is not your turn")), "zh") == "it is not your turn"
    )


@pytest.mark.parametrize("to_beat", [None, "2", "TJQKA", "2222", "SB"])
def test_every_refusal_of_a_move_has_a_translation(endgame, is_chinese, to_beat):
    refusals = []
    for cards in ["pass", "3", "34", "35", "KA2", "334", "33345", "33334", "3334445", "333444SB"]:
        try:
            move = Move.parse(cards)
            endgame(["345", "7", "8"], 0, to_beat, played_by=2).check(move)
        except DoudizhuError as error:
            refusals.append(translate(message_of(error), "zh"))
    assert len(refusals) == 9
    assert all(map(is_chinese, refusals)), refusals


def refusal_of(action):
    with pytest.raises(DoudizhuError) as refusal:
        action()
    return message_of(refusal.value)


def test_players_see_names_for_tens_and_jokers(endgame):
    message = refusal_of(lambda: endgame(["3TS", "7", "8"], 0).check(Move.parse("SB")))
    assert message == "the landlord holds 3TS, and no SB"
    assert translate(message, "zh") == "地主的手牌是 3 10 小王，没有 小王 大王"
    assert translate(message, "en") == (
        "the landlord holds 3 10 + small joker, and no small joker + big joker"
    )


@pytest.mark.parametrize(
    "action",
    [
        lambda: Move.parse("333SB"),
        lambda: Move.parse("4444SB"),
        lambda: Move(Hand.parse("TSB")),
        lambda: Hand.parse("TTTTT"),
        lambda: Hand.parse("3Z"),
        lambda: Hand.parse("王"),
        lambda: Hand.parse("[3, 52]"),
        lambda: Hand.parse("王炸") + Hand.parse("小王"),
        lambda: Hand.parse("10") - Hand.parse("王炸"),
        lambda: Deal.parse(str(Deal.shuffled(0)).replace("T", "J", 1).replace("B", "S")),
        lambda: View.of("down", "3", "0,王炸;1,10;2,3"),
    ],
)
@pytest.mark.parametrize("language", LANGUAGES)
def test_no_refusal_for_players_spells_cards_as_t_s_or_b(action, language):
    assert not re.search("[TSB]", translate(refusal_of(action), language))


def test_public_labels_and_messages_are_plain_strings():
    texts = Seat.UP.label, Category.PAIR_CHAIN.label, next(parse_records("0,33;1,44")).message
    assert texts == ("up peasant", "pair chain", "no deal: these moves follow no deal")
    assert set(map(type, texts)) == {str}
