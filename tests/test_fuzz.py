"""Mangled input gets a DoudizhuError or a Fault, and never anything else.

Set DOUDIZHU_FUZZ_CASES to try more than the quick default.
"""

import gzip
import io
import json
import os
import pickle
import random
import zipfile
from contextlib import suppress

import pytest

from doudizhu import (
    Deal,
    DoudizhuError,
    Hand,
    Move,
    View,
    load_agent,
    load_bidder,
    read_records,
)
from doudizhu.cards.card import Card
from doudizhu.interop.botzone.bot import BotzoneBot
from doudizhu.interop.douzero.deal_file import read_deal_file
from doudizhu.records.formats.jsonl import format_json
from doudizhu.records.formats.text.games import format_text

CASES = int(os.environ.get("DOUDIZHU_FUZZ_CASES", "300"))
PIECES = [
    *(bytes([byte]) for byte in b"0123TSBXDR,;:\"'\t\r\n []{}-.#\\\0\xff"),
    *(
        text.encode()
        for text in ("10", "pass", "；", "\uff13", "ß", "♥", "\ufeff", "\\ud800", "9" * 5000)
    ),
    *(b"null", b"true", b"1e999", b"NaN", b"[]", b"{}", b"[" * 3000, b"-1", b"Cards:"),
]
VALUES = [
    None,
    True,
    -1,
    3,
    54,
    2**70,
    0.5,
    "",
    "3",
    [],
    [[]],
    [0, 0],
    [[0], [1]],
    {},
    list(range(54)),
]


def mangled(sample, rng):
    if sample.startswith(b"{") and rng.random() < 0.6:
        return json.dumps(with_one_value_changed(json.loads(sample), rng)).encode()
    for _ in range(rng.randint(1, 3)):
        start, source = rng.randrange(len(sample) + 1), rng.randrange(len(sample) + 1)
        piece = rng.choice(
            [b"", rng.choice(PIECES), rng.randbytes(1), sample[source:][: rng.randrange(40)]]
        )
        sample = sample[:start] + piece + sample[start + rng.choice([0, 1, len(piece), 9]) :]
    return sample


def with_one_value_changed(value, rng):
    if not isinstance(value, list | dict) or not value or rng.random() < 0.1:
        return rng.choice(VALUES)
    key = rng.choice(list(value)) if isinstance(value, dict) else rng.randrange(len(value))
    if rng.random() < 0.1:
        del value[key]
    else:
        value[key] = with_one_value_changed(value[key], rng)
    return value


def zipped(content):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(zipfile.ZipInfo("games.txt"), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def as_text(parse):
    return lambda content, _: parse(content.decode(errors="surrogateescape"))


def as_file(read):
    def from_file(content, path):
        path.write_bytes(content)
        return list(read(path))

    return from_file


def advise(text):
    hand, _, moves = text.partition("|")
    return load_agent("rules").act(View.of("down", hand, moves, public="33Q"))


def answer(content, _):
    return list(BotzoneBot(load_agent("rules"), load_bidder("logic")).answers(content.splitlines()))


OWN = {"own": list(range(0, 51, 3))}
CONVERSATION = {
    "requests": [
        OWN | {"bid": [1]},
        OWN | {"history": [[], [1]], "publiccard": [1, 2, 4], "landlord": 0, "pos": 1},
        {"history": [[], [10]]},
    ],
    "responses": [0, [6]],
}
READERS = {
    **dict.fromkeys(
        ["text", "csv", "json", "match", "gzip", "zip", "store"], as_file(read_records)
    ),
    "deal_file": as_file(read_deal_file),
    "hand": as_text(Hand.parse),
    "move": as_text(Move.parse),
    "deal": as_text(Deal.parse),
    "cards": as_text(Card.parse_all),
    "position": as_text(advise),
    "bot": answer,
}


@pytest.fixture(scope="module")
def example_log(example_record, match_log, botzone_ids):
    return match_log(
        list(map(botzone_ids, example_record.deal.hands)),
        botzone_ids(example_record.deal.public),
        [botzone_ids(move.cards) for move in example_record.moves],
        bid=[3],
        landlord=0,
    )


@pytest.fixture(scope="module")
def samples(example_record, example_deal, cooperation, example_log, fixture_dir, douzero_deal):
    """A good input for each reader."""
    text = format_text(example_record).encode()
    return {
        "text": text * 2,
        "csv": f'deal,moves\n"{example_deal}","{cooperation};1,3;2,5"\n'.encode(),
        "json": format_json(example_record).encode(),
        "match": json.dumps(example_log).encode(),
        "gzip": gzip.compress(text, mtime=0),
        "zip": zipped(text),
        "store": (fixture_dir / "v1.ddz").read_bytes(),
        "deal_file": pickle.dumps([douzero_deal(Deal.shuffled(0))] * 2),
        "hand": b"3 3 10 j q k a 2 x d",
        "move": b"33344455",
        "deal": example_deal.encode(),
        "cards": "Th 10D, X♣ As".encode(),
        "position": f"339TJ2|{cooperation}".encode(),
        "bot": json.dumps(CONVERSATION).encode(),
    }


@pytest.mark.parametrize("target", READERS)
def test_mangled_input_is_refused_plainly(target, tmp_path, samples):
    read, sample, rng = READERS[target], samples[target], random.Random(0)
    assert "Fault" not in repr(read(sample, tmp_path / "input"))
    for _ in range(CASES):
        with suppress(DoudizhuError):
            read(mangled(sample, rng), tmp_path / "input")
