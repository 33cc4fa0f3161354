from concurrent.futures import ThreadPoolExecutor

import numpy as np

from doudizhu import load_agent
from doudizhu.game.packed.batch import play_to_next_choice, views_of
from doudizhu.models import ragged
from doudizhu.training.learner import Learner
from doudizhu.training.selfplay import rollout


def test_a_rollout_is_the_same_on_any_number_of_threads(monkeypatch, settings):
    monkeypatch.setattr(rollout, "_GROUP_SIZE", 7)
    config = settings("method=selfplay", "selfplay.tables=30", "selfplay.horizon=40")
    model = load_agent("selfplay").model
    learner = Learner(model.parameter_groups(), config)

    def play(threads):
        with ThreadPoolExecutor(threads) as pool:
            return rollout.RolloutCollector(model, model.critic, learner, config, pool).collect()

    alone, together = play(1), play(4)
    assert all(map(np.array_equal, alone, together))
    states, decisions = alone.states.reshape(40, 30), alone.decisions.reshape(40, 30)
    assert len(np.unique(states["hands"][0], axis=0)) == 30
    for turn in range(39):  # each decision is stored beside the state that it was made in
        options, replayed = model.options(views_of(states[turn])), states[turn].copy()
        chosen = ragged.starts(options.owners) + decisions["choice"][turn]
        scores = play_to_next_choice(replayed, options.moves(chosen))
        assert (scores == decisions["final_score"][turn]).all()
        assert (replayed["hands"] == states["hands"][turn + 1])[scores == 0].all()
