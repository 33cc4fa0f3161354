"""What holds for every agent."""

import numpy as np
import pytest

from doudizhu import IllegalMoveError, Move, ViewBatch, duplicate_match, load_agent
from doudizhu.game.rules import PRESETS
from doudizhu.roster.specs import BUNDLED

AGENTS = [name.replace("search", "search:8") for name in BUNDLED] + ["level1"]


@pytest.mark.parametrize("name", [*AGENTS, "untrained"])
@pytest.mark.parametrize("preset", PRESETS)
def test_moves_are_legal_under_every_preset(random_states, endgame, fixture_dir, name, preset):
    rules = PRESETS[preset]
    views = [
        state.view() for state in random_states(3 if name.startswith("search") else 15, rules=rules)
    ]
    rich_hands = ["33344455", "666777SB", "3333SB", "333444555666777889SB", "33334444555566667777"]
    views += [endgame([hand, "A", "2"], 0, rules=rules) for hand in rich_hands]
    views += [endgame(["44455566SB", "A", "2"], 0, "33344478", 2, rules)]
    agent = load_agent(str(fixture_dir / "v1.safetensors") if name == "untrained" else name)
    moves = agent.act_batch(ViewBatch.of(*views), np.random.default_rng(0))
    for view, cards in zip(views, moves.tolist(), strict=True):
        assert Move.from_packed(cards) in view.legal_moves()


@pytest.mark.parametrize("name", ["greedy", "rules", "deeprocket", "selfplay", "search:8"])
def test_a_batch_moves_as_single_views_do(random_states, name):
    agent, views = load_agent(name), [state.view() for state in random_states(2)]
    moves = agent.act_batch(ViewBatch.of(*views), np.random.default_rng(0))
    assert moves.tolist() == [agent.act(view).cards.packed for view in views]


def test_moves_without_a_generator_differ_between_calls(example_record):
    agent, view = load_agent("random"), example_record.state(0).view()
    assert len({agent.act(view) for _ in range(50)}) > 1


def test_no_agent_moves_in_a_finished_game(example_record):
    with pytest.raises(IllegalMoveError, match="over"):
        load_agent("rules").act(example_record.state().view())


@pytest.mark.parametrize(
    ("agent", "opponent", "least_wp"),
    [
        ("rules", "greedy", 0.85),
        ("rules", "random", 0.95),
        ("deeprocket", "rules", 0.57),
        ("selfplay", "rules", 0.58),
    ],
)
def test_strength(agent, opponent, least_wp):
    assert (
        duplicate_match(load_agent(agent), load_agent(opponent), deals=1500).wp().value > least_wp
    )


def test_a_team_seats_one_agent_for_each_role(random_states):
    team, members = (
        load_agent("greedy+rules+greedy"),
        list(map(load_agent, ["greedy", "rules", "greedy"])),
    )
    views = [state.view() for state in random_states(2)]
    moves = team.act_batch(ViewBatch.of(*views), np.random.default_rng(0))
    assert moves.tolist() == [members[view.seat].act(view).cards.packed for view in views]
