from dataclasses import replace

import numpy as np

from doudizhu import ViewBatch, read_records
from doudizhu.datasets.export import write_tensors
from doudizhu.features.policy import policy_input
from doudizhu.records.players import PlayerFilter
from tests.reference import RANKS  # noqa: TID251


def test_tensors(tmp_path, turns_of, paper_games):
    records = list(read_records(paper_games)) * 6  # more than one chunk
    write_tensors(records, tmp_path / "t.npz")
    _, views, moves = zip(*turns_of(records), strict=True)
    kickers = []
    for move in moves:
        ranks = [RANKS.index(card) for card in str(move.kickers)]
        is_pairs = move.category.label.endswith(("pair", "pairs"))
        kickers += [15 + rank for rank in ranks[::2]] if is_pairs else ranks
    with np.load(tmp_path / "t.npz") as arrays:
        assert (arrays["planes"] == policy_input(ViewBatch.of(*views)).planes).all()
        assert arrays["actions"].tolist() == [move.action for move in moves]
        assert arrays["seats"].tolist() == [view.seat for view in views]
        assert arrays["kickers"].tolist() == kickers
        assert arrays["kicker_planes"].shape == (len(kickers), 15, 9, 3)
        assert arrays["kicker_legal_mask"][np.arange(len(kickers)), kickers].all()


def test_only_the_chosen_players_turns_are_written(tmp_path, example_record):
    names = ("ann", "bob", "cy"), ("bob", "cy", "ann"), ()
    records = [replace(example_record, agents=agents) for agents in names]
    turns, _ = write_tensors(records, tmp_path / "t.npz", PlayerFilter("bob"))
    moves = example_record.moves[1::3] + example_record.moves[::3]
    with np.load(tmp_path / "t.npz") as arrays:
        assert arrays["actions"].tolist() == [move.action for move in moves]
        assert len(arrays["planes"]) == turns == len(moves)
