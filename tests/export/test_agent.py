"""The agent `onnx:FILE`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import httpx2
import numpy as np
import onnx
import pytest

from doudizhu import DoudizhuError, Hand, View, load_agent, load_bidder, read_records
from doudizhu.game.auction import Auction
from doudizhu.interop.onnx.contract import MAX_FILE_BYTES

LEAD = View.of("landlord", "334567899TTJQQKKAA2S")


def rewritten(exported, path, change):
    """As another tool would leave it, with no checksum."""
    model = onnx.load(exported)
    metadata = {one.key: one.value for one in model.metadata_props if one.key != "checksum"}
    change(model.graph, metadata)
    onnx.helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return f"onnx:{path}"


def answering(output, values):
    def change(graph, _):
        (node,) = (node for node in graph.node if output in node.output)
        value = onnx.numpy_helper.from_array(np.float32(values))
        node.CopyFrom(onnx.helper.make_node("Constant", [], [output], value=value))

    return change


@pytest.mark.usefixtures("undrawn_plots")
def test_in_the_arena_it_plays_and_bids_as_what_was_exported(cli, exported):
    settings = "opponent=rules", "deals=4", "auction=rob", "rules=douzero"
    cli("evaluate", f"agent=onnx:{exported}", *settings, "out=file")
    cli("evaluate", "agent=deeprocket", "bidder=bidnet-cards", *settings, "out=torch")
    ours, theirs = (
        [(game.bids, game.doubles, game.moves) for game in read_records(f"{out}/games.jsonl")]
        for out in ("file", "torch")
    )
    assert ours == theirs != []
    assert (
        f"onnx:{exported}"
        in json.loads(Path("file/result.json").read_text())["checksums"]["weights"]
    )


def test_it_is_served_without_torch(exported):
    start = "import sys; sys.modules['torch'] = None; from doudizhu.cli.main import main; main()"
    command = [sys.executable, "-c", start, "serve", "--agent", f"onnx:{exported}", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            with httpx2.Client(base_url=f"{url}v1/", trust_env=False) as client:
                lead = {"seat": "landlord", "hand": str(LEAD.hand)}
                move, advice = (client.post(route, json=lead) for route in ("move", "advise"))
                bid = client.post("bid", json={"hand": "3456799TJKAA222SB"})
                levels = client.get("levels")
        finally:
            server.terminate()
    assert move.json() == {"move": str(load_agent("deeprocket").act(LEAD))}
    assert (bid.json(), levels.json()["levels"]) == ({"bid": 3}, ["greedy", "rules", "custom"])
    assert (advice.status_code, "exported player" in advice.text) == (400, True)


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda _: b"", "not a player from doudizhu export"),
        (lambda content: content[:-100_000], "cut short"),
        (lambda content: content[:-1], "checksum is wrong"),
        (lambda content: content[:500_000] + b"\xff" * 4 + content[500_004:], "checksum is wrong"),
        (lambda _: b"doudizhu-player", "is damaged"),
    ],
)
def test_a_damaged_file_is_refused(exported, tmp_path, spoil, reason):
    (tmp_path / "p.onnx").write_bytes(spoil(exported.read_bytes()))
    with pytest.raises(DoudizhuError, match=f"p.onnx .*{reason}"):
        load_agent(f"onnx:{tmp_path}/p.onnx")


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda _, metadata: metadata.clear(), "not a player from doudizhu export"),
        (lambda _, metadata: metadata.update(format="doudizhu-players"), "not a player"),
        (lambda _, metadata: metadata.update(version="2"), "version '2'; this release reads"),
        (lambda _, metadata: metadata.update(temperatures="nan 0 0"), "its temperatures"),
        (lambda graph, _: graph.output.pop(0), r"lacks the float32 move \[15\]"),
        (answering("move", [0] * 15), "broke the rules: .*pass"),
        (answering("move", [4] + [0] * 14), "broke the rules: .*3333"),
        (answering("move", [np.nan] * 15), "not cards"),
        (answering("move", [16] + [0] * 14), "not cards"),
    ],
)
def test_a_file_that_breaks_the_contract_is_named(exported, tmp_path, change, reason):
    with pytest.raises(DoudizhuError, match=f"p.onnx .*{reason}"):
        load_agent(rewritten(exported, tmp_path / "p.onnx", change)).act(LEAD)


@pytest.mark.parametrize(
    "spelling", [b"\x08location\x12\x06./data", b"\x88\x80\x00location\x12\x04data"]
)
def test_a_file_cannot_read_another(exported, tmp_path, monkeypatch, spelling):
    def take_move_from_data(graph, metadata):
        answering("move", [0] * 15)(graph, metadata)
        (node,) = (node for node in graph.node if "move" in node.output)
        onnx.external_data_helper.set_external_data(node.attribute[0].t, "./data")
        node.attribute[0].t.ClearField("raw_data")

    monkeypatch.chdir(tmp_path)
    Path("data").write_bytes(np.float32([1] + [0] * 14).tobytes())  # a legal move
    name, path = rewritten(exported, "p.onnx", take_move_from_data), Path("p.onnx")
    path.write_bytes(path.read_bytes().replace(b"\x08location\x12\x06./data", spelling))
    with pytest.raises(DoudizhuError, match=r"p\.onnx names data in other files"):
        load_agent(name)


def test_a_name_that_is_no_text_is_damage(exported, tmp_path):
    path = tmp_path / "p.onnx"
    name = rewritten(exported, path, lambda _, metadata: metadata.pop("inputs"))
    path.write_bytes(path.read_bytes().replace(b"bid_count", b"bid\xffcount"))
    with pytest.raises(DoudizhuError, match=r"p\.onnx is damaged"):
        load_agent(name)


def test_an_illegal_bid_is_refused(exported, tmp_path):
    bidder = load_bidder(rewritten(exported, tmp_path / "a+b.onnx", answering("bid", [1])))
    assert load_agent(f"onnx:{tmp_path}/a+b.onnx").act(LEAD)
    with pytest.raises(DoudizhuError, match="broke the rules: it bid 1"):
        bidder.bid(Hand.parse("3456799TJQKAA222B"), Auction((2,)))


def test_other_mistakes(cli, exported, monkeypatch):
    Path("huge.onnx").touch()
    os.truncate("huge.onnx", MAX_FILE_BYTES + 1)
    for agent, reason in (
        ("onnx:huge.onnx", "the limit is 512 MiB"),
        ("onnx:.", "no file"),
        ("huge.onnx", "write onnx:huge.onnx"),
    ):
        assert reason in cli("evaluate", f"agent={agent}").err
    assert "exported already" in cli("export", f"onnx:{exported}", "--out", "p.onnx").err
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert 'pip install ".[onnx]"' in cli("evaluate", f"agent=onnx:{exported}").err
