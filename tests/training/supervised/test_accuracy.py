import numpy as np

from doudizhu import Deal
from doudizhu.models.families.deeprocket import DeepRocket
from doudizhu.records.formats.store import map_store
from doudizhu.training.supervised.accuracy import measure_accuracy
from doudizhu.training.supervised.samples import Selection, held_out_games


def test_accuracy_of_a_player_that_always_takes_the_lowest(store, generated, turns_of, tiny_config):
    lowest = DeepRocket(tiny_config).requires_grad_(False)
    for weight in lowest.parameters():
        weight.zero_()  # all logits tie, and the first legal one wins

    games = map_store(store)
    deals = {Deal.from_row(game["deal"]) for game in held_out_games(games, 55)}
    turns = [
        (view.seat, [legal.action for legal in view.legal_moves()], move.action)
        for _, view, move in turns_of(record for record in generated if record.deal in deals)
    ]
    accuracy = measure_accuracy(lowest, games, Selection(), 55, workers=2)
    assert accuracy.share("policy") == np.mean([legal[0] == action for _, legal, action in turns])
    assert accuracy.share("policy_with_choice", "up") == np.mean(
        [legal[0] == action for seat, legal, action in turns if seat == 2 and len(set(legal)) > 1]
    )
