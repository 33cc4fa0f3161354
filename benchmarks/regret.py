"""Policies' regret and critics' loss on positions that a judge and a seed fix.

The positions come from seeded games of the judge's policy. Its critic values every legal move in
the true deal, and a policy's regret is the win chance that its move gives up against the best.
Most of that is the price of not seeing the hidden cards, and the same for every policy, so read
the difference from the judge's own. It inherits the critic's errors: confirm a gain by a match.
The games are the judge's too, which favours its own critic.

Valuing the positions takes nine tenths of the time, so name all the weights in one call.

    python benchmarks/regret.py runs/mine --judge selfplay
"""

import argparse
from typing import NamedTuple

import numpy as np

from doudizhu.agents.network import NetworkAgent
from doudizhu.errors import DoudizhuError
from doudizhu.game.deal import Stream, shuffled_deals
from doudizhu.game.packed.batch import GameBatch, LegalMoves
from doudizhu.game.packed.engine import LANDLORD
from doudizhu.game.rules import STANDARD
from doudizhu.models import ragged
from doudizhu.models.evaluator import Evaluator
from doudizhu.models.families.selfplay import SelfPlayModel
from doudizhu.roster.loading import load_selfplay
from doudizhu.roster.specs import Weights
from doudizhu.support.jit import Ints, Rows
from doudizhu.support.sampling import Z_95, Floats
from measuring import print_header, print_row


class Positions(NamedTuple):
    states: Rows
    games: Ints
    landlord_won: Floats
    moves: LegalMoves
    regrets: Floats
    """Of each move."""


def fixed_positions(judge: SelfPlayModel, games: int, seed: int) -> Positions:
    batch = GameBatch.dealt(shuffled_deals(Stream.SELECTION, seed, range(games)), STANDARD)
    agent, running, won, turns = NetworkAgent(judge), np.arange(games), np.zeros(games), []
    while len(running):
        turns.append((batch.take().states, running))
        scores = batch.step_to_choice(agent.best_moves(batch.views()))
        won[running] = scores > 0
        batch, running = batch.take(np.flatnonzero(scores == 0)), running[scores == 0]
    states = np.concatenate([turn[0] for turn in turns], dtype=batch.states.dtype)
    indices = np.concatenate([turn[1] for turn in turns])
    moves = GameBatch(states).legal()
    wins = np.empty(len(moves.games))
    for call in agent.evaluator.calls(len(wins)):
        after = GameBatch(states).take(moves.games[call])
        scores = after.step_to_choice(moves.moves[call].copy())
        wins[call] = np.where(scores == 0, win_chances(judge, after.states), scores > 0)
    wins = np.where(states["visible"]["seat"][moves.games] == LANDLORD, wins, 1 - wins)
    regrets = wins[ragged.argmax(wins, moves.games)][moves.games] - wins
    return Positions(states, indices, won[indices], moves, regrets)


def win_chances(model: SelfPlayModel, states: Rows) -> Floats:
    evaluator, critic = Evaluator(model.device), model.critic
    calls = (critic.inputs(states[call]) for call in evaluator.calls(len(states)))
    return np.concatenate([evaluator.infer(critic.values, inputs)[:, 0] for inputs in calls])


def measures(model: SelfPlayModel, positions: Positions) -> Floats:
    """[games, 2]: the regret in points, summed over a side's decisions; the critic's mean loss."""
    states, games, landlord_won, moves, regrets = positions
    chosen = NetworkAgent(model).best_moves(GameBatch(states).views())
    regret = np.bincount(games, regrets[moves.moves == chosen[moves.games]])
    wins = win_chances(model, states).clip(1e-4, 1 - 1e-4)
    loss = np.bincount(games, -np.log(np.where(landlord_won, wins, 1 - wins)))
    return np.stack([100 * regret / 2, loss / np.bincount(games).mean()], axis=1)


def print_measures(name: str, own: Floats, judges: Floats) -> None:
    means, change = own.mean(axis=0), own - judges
    changes, margins = change.mean(axis=0), Z_95 * change.std(axis=0) / len(change) ** 0.5
    regret = f"{means[0]:.2f}", f"{changes[0]:+.2f} ±{margins[0]:.2f}"
    loss = f"{means[1]:.4f}", f"{changes[1]:+.4f} ±{margins[1]:.4f}"
    print_row(name, *regret, *loss)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", nargs="*", help="self-play runs or weights files")
    parser.add_argument("--judge", default="selfplay")
    parser.add_argument("--games", type=int, default=4000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        judge, *models = map(load_selfplay, map(Weights, (arguments.judge, *arguments.weights)))
    except DoudizhuError as error:
        parser.error(str(error))
    positions = fixed_positions(judge, arguments.games, arguments.seed)
    judges = measures(judge, positions)
    less = "Less the judge's"
    print_header("Weights", "Regret, points a side", less, "Critic's loss", less)
    print_measures(arguments.judge, judges, judges)
    for name, model in zip(arguments.weights, models, strict=True):
        print_measures(name, measures(model, positions), judges)


if __name__ == "__main__":
    main()
