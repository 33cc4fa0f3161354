"""The exported file, as a caller who has only the contract uses it."""

import json
import lzma
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import onnx
import pytest
from onnx.reference import ReferenceEvaluator

from doudizhu import Hand, View, load_agent, load_bidder
from doudizhu.export.check import bid_agreement, move_agreement, positions
from doudizhu.game.auction import Auction, RobAuction
from doudizhu.game.hand import packed_counts, rank_counts
from doudizhu.game.packed.batch import legal_actions
from doudizhu.game.rules import PRESETS, STANDARD
from doudizhu.game.view import ViewBatch
from doudizhu.interop.onnx import contract
from doudizhu.interop.onnx.agent import OnnxAgent, PlayerFile, auction_inputs, position_inputs
from tests import reference  # noqa: TID251

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "export.md").read_text(encoding="utf-8")


def letters(counts):
    return str(Hand(int(packed_counts(counts.astype(np.int64)))))


@pytest.mark.parametrize("least", [2000, pytest.param(100_000, marks=pytest.mark.exhaustive)])
def test_no_move_is_illegal_and_all_but_a_thousandth_are_the_agents(player, least):
    agent, same, asked = load_agent("deeprocket"), 0, 0
    players = load_agent("deeprocket"), load_agent("random")
    for seed in range(least):
        views = positions(players[seed % 2], [*PRESETS.values()][seed % 3], 8 + least // 2000, seed)
        found = move_agreement(OnnxAgent(player), agent, views)  # raises at an illegal move
        same, asked = same + found.same, asked + found.asked
        if asked >= least:
            break
    print(f"{same:,} of {asked:,}")
    assert same >= 0.999 * asked > 0


@pytest.mark.parametrize(
    ("preset", "hand"),
    [
        ("standard", "333444555666777888SB"),
        ("douzero", "3334445556667777899T"),
        ("botzone", "333344455566677889SB"),
    ],
)
def test_it_allows_every_legal_move_and_can_draw_each(player, counts, preset, hand):
    view = View.of("landlord", hand, rules=PRESETS[preset])
    (inputs,) = position_inputs(ViewBatch.of(view))
    for move in view.legal_moves():
        random = np.zeros(369)
        random[move.action] = 1
        for step, rank in enumerate(str(move.kickers)[:: 1 + ("PAIRS" in move.category.name)][:4]):
            random[309 + 15 * step + reference.RANKS.index(rank)] = 1
        drawn = player.run("move", **inputs, temperature=1000, random=random)
        assert letters(drawn) == str(move.cards)
        assert player.run("allowed", **inputs, cards=drawn) == 1


def test_it_referees_any_cards_and_plays_legally_at_any_temperature(player):
    rng, verdicts = np.random.default_rng(0), Counter()
    views = positions(load_agent("random"), STANDARD, 6, seed=1)
    earlier = views.rows["moves"][-1][: views.rows["turn"][-1]]
    for place, inputs in enumerate(position_inputs(views)):
        move = player.run("move", **inputs, temperature=50, random=rng.random(369))
        tried = np.array([packed_counts(move.astype(np.int64)), rng.choice(earlier)])
        drawn, is_legal = legal_actions(views.rows, np.full(2, place), tried) >= 0
        assert drawn
        assert player.run("allowed", **inputs, cards=rank_counts(tried)[1]) == is_legal
        verdicts[is_legal] += 1
    assert min(verdicts[True], verdicts[False]) > 50


def test_the_chances_are_the_agents_and_draws_follow_them(player):
    views = ViewBatch.of(View.of("landlord", "334567899TTJQQKKAA2S"))
    (inputs,), rng = position_inputs(views), np.random.default_rng(0)
    cards, log_chances, _ = load_agent("deeprocket").move_probabilities(views)
    chances = player.run("chances", **inputs)
    assert chances[player.run("legal", **inputs) == 1] == pytest.approx(
        np.exp(log_chances), abs=1e-4
    )
    draws = Counter(
        letters(player.run("move", **inputs, temperature=2, random=rng.random(369)))
        for _ in range(600)
    )
    expected = np.exp(log_chances / 2) / np.exp(log_chances / 2).sum()
    assert [draws[str(Hand(int(one)))] / 600 for one in cards] == pytest.approx(expected, abs=0.06)
    assert expected.max() < 0.8


def test_cards_that_no_preset_knows_are_answered_by_a_bomb_or_a_pass(player, counts):
    moves = np.zeros((162, 15))
    moves[0] = counts("33334444")
    legal = player.run("legal", hand=counts("5555666778899TJSB"), moves=moves, turns=1)
    assert np.flatnonzero(legal).tolist() == [296, 307, 308]


def test_it_bids_as_its_network_does_and_knows_the_legal_bids(player):
    same, asked = bid_agreement(OnnxAgent(player).bidder, load_bidder("bidnet-cards"), 10)
    assert same == asked
    for auction in (*Auction().branches(), *RobAuction().branches()):
        legal = player.run("legal_bids", **auction_inputs(auction))
        assert tuple(np.flatnonzero(legal)) == auction.legal_bids()


def test_the_graph_is_standard_with_fixed_shapes_and_the_manuals_operators(exported):
    model = onnx.shape_inference.infer_shapes(onnx.load(exported), strict_mode=True)
    onnx.checker.check_model(model, full_check=True)
    assert [(one.domain, one.version) for one in model.opset_import] == [("", 15)]
    shapes = {value.name: value.type.tensor_type for value in model.graph.value_info}
    for name in {name for node in model.graph.node for name in node.output} - {*contract.OUTPUTS}:
        assert shapes[name].HasField("shape")
        assert all(size.dim_value for size in shapes[name].shape.dim)
    operators = sorted({node.op_type for node in model.graph.node})
    assert ", ".join(operators) in " ".join(MANUAL.split())


def test_another_runtime_gives_the_same_move(exported, player):
    view = View.of("down", "444555789TTJQKA22", ["3336"])
    (inputs,) = position_inputs(ViewBatch.of(view))
    feed = {
        name: np.broadcast_to(inputs.get(name, 0), port.shape).astype(np.float32)
        for name, port in contract.INPUTS.items()
    }
    (move,) = ReferenceEvaluator(str(exported)).run(["move"], feed)
    assert letters(move) == letters(player.run("move", **inputs)) != ""


def test_the_metadata_and_the_manual_state_the_contract(exported):
    stated = {one.key: one.value for one in onnx.load(exported).metadata_props}
    assert (stated["format"], stated["version"], stated["rules"]) == (
        "doudizhu-player",
        "1",
        "standard",
    )
    actions = stated["actions"].split()
    assert (len(set(actions)), actions[0], actions[-2:]) == (309, "3", ["SB", "pass"])
    assert "333444+2+2" in actions
    for name, port in (json.loads(stated["inputs"]) | json.loads(stated["outputs"])).items():
        assert f"| `{name}` | {port['shape']} | {port['meaning']} |" in MANUAL
    assert all(f"`{key}`" in MANUAL.partition("### Metadata")[2] for key in stated)


def test_a_file_of_version_1_still_plays():
    content = lzma.decompress((ROOT / "tests" / "fixtures" / "v1.onnx.xz").read_bytes())
    agent = OnnxAgent(PlayerFile(content, "v1.onnx"))
    assert len(positions(agent, STANDARD, 2)) > 20  # every move is checked
    assert agent.bidder.bid(Hand.parse("3456799TJQKAA222B"), Auction((2,))) in (0, 3)


def test_the_example_plays_a_legal_game_with_onnxruntime_alone(exported):
    command = [sys.executable, "-X", "importtime", ROOT / "examples" / "exported.py", exported]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    moves = [line[2:].removesuffix("pass") for line in done.stdout.split()]
    assert len("".join(moves[(len(moves) - 1) % 3 :: 3])) in (17, 20)
    for before, last, cards in zip(["", "", *moves], ["", *moves], moves, strict=False):
        to_beat = last or before
        assert reference.beats(cards, to_beat) if cards and to_beat else cards or to_beat
    assert "doudizhu" not in done.stderr
