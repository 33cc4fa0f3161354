import json
import re
import tomllib
from pathlib import Path

import pytest

from doudizhu import DoudizhuError
from doudizhu.analysis.review import pick_game
from doudizhu.errors import message_of, translate
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.reader import parse_records

EXAMPLE = tomllib.loads((Path(__file__).parents[1] / "vectors" / "example_game.toml").read_text())
DEAL, MOVES = EXAMPLE["deal"], EXAMPLE["moves"]
LANDLORD, DOWN, UP, PUBLIC = DEAL.split(";")
GAME = json.loads(format_json(next(parse_records(f"{DEAL};{MOVES}"))))


def refusal(text):
    with pytest.raises(DoudizhuError) as error:
        pick_game(parse_records(text), 1)
    return message_of(error.value)


def test_a_fault_gives_its_place_cause_and_reason_in_both_languages():
    message = refusal(f"{DEAL}\n{MOVES.replace('0,33;', '')}")
    assert message == (
        "text:2: illegal move: move 1, '1,55': out of turn, as the landlord has the lead"
    )
    assert translate(message, "zh") == (
        "所贴文字第 2 行的记录有误（不合规则）：第 1 手 '1,55'：出牌顺序不对，应由地主先出"
    )


FAULTY = {
    "follow no deal": MOVES,
    "has no moves": DEAL,
    "expected three hands": f"{LANDLORD};{PUBLIC}\n{MOVES}",
    "both missing": f"{LANDLORD};{DOWN}\n{MOVES}",
    "has 16 cards": f"{DEAL[1:]};{MOVES}",
    "nobody is out": f"{DEAL};0,33",
    "a move is a seat": f"{DEAL};{MOVES.replace('1,55', '55')}",
    "not a combination": f"{DEAL};{MOVES.replace('1,55', '1,56')}",
    "does not beat": f"{DEAL};{MOVES.replace('1,55', '1,33')}",
    "hands are out of order": f"{UP};{LANDLORD};{DOWN};{PUBLIC};{MOVES}",
    "longer than": "3" * (1 << 21),
    "cut short": json.dumps([GAME])[:-9],
    "not JSON": '{"3',
    "neither a record": '{"3": 3}',
    "record version": json.dumps(GAME | {"version": 4}),
    "three players": json.dumps(GAME | {"agents": ["A"]}),
    "'hands' is missing": json.dumps({"version": 1}),
    "is no string": json.dumps(GAME | {"public": 3}),
    "a list of integers": json.dumps(GAME | {"bids": [True]}),
    "unknown rule": json.dumps(GAME | {"rules": {"wild": True}}),
    "'display' is missing or is no object": json.dumps({"log": [{"output": {"display": 1}}]}),
    "move 2": json.dumps(GAME | {"moves": ["33", "QQ"]}),
    "not one deck": json.dumps(GAME | {"public": "333"}),
    "a player crashed": json.dumps({"log": [{"output": {"display": {"errorInfo": "X"}}}]}),
    "no deal in its log": json.dumps({"log": []}),
    "card id outside": json.dumps(
        {"log": [], "initdata": {"allocation": [[54]], "publiccard": []}}
    ),
}


@pytest.mark.parametrize("english", FAULTY)
def test_a_pasted_faulty_record_is_refused_wholly_in_chinese(english):
    message = refusal(FAULTY[english])
    assert english in message
    without_names = re.sub(r"'\w+'|Botzone|jq", "", translate(message, "zh"))
    assert re.findall("[a-z]{2,}", without_names) == []
