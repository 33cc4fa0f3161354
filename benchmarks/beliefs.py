"""Whether the search's beliefs can be believed.

At turns with a choice, it sets the stated chances against the truth: that the next seat holds at
least so many cards of a rank, and that it holds the likeliest hand. The chances are put in bins,
and a gap is the largest between a bin's mean chance and its frequency.
"""

import argparse

import numpy as np
import pandas as pd

from doudizhu.agents.search.beliefs import DealSampler
from doudizhu.analysis.evaluation import load_analyst
from doudizhu.arena.generate import generate_games
from doudizhu.features.selfplay.hidden_hands import true_hands
from doudizhu.game.hand import rank_counts
from measuring import SEED, print_header, print_row

PLAYERS = "selfplay", "rules", "level4"  # the last is a noisy policy
CARD_BINS, HAND_BINS = np.linspace(0, 1, 11), (0, 0.05, 0.2, 0.5, 1)
EVERY = 5  # choices
VIEWS_AT_ONCE = 64


def forecasts(
    sampler: DealSampler, effort: int, agent: str, games: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    states = [
        state
        for game in generate_games(agent, games, SEED)
        for turn in range(1, len(game.moves))
        if len((state := game.state(turn)).view().legal_moves()) > 1
    ][::EVERY]
    cards, hands = [], []
    for first in range(0, len(states), VIEWS_AT_ONCE):
        part = states[first : first + VIEWS_AT_ONCE]
        views, truths = [one.view() for one in part], true_hands(np.array([s.row for s in part]))
        for view, truth, deals in zip(
            views, truths, sampler.sample_each(views, effort), strict=True
        ):
            sampled = true_hands(deals.states)
            is_unseen = at_least(np.int64(view.unseen.packed))
            chances = np.tensordot(deals.weights, at_least(sampled), 1)
            cards += zip(chances[is_unseen], at_least(truth)[is_unseen], strict=True)
            hands.append((deals.chances.max(), sampled[deals.chances.argmax()] == truth))
    columns = ["stated", "true"]
    return pd.DataFrame(cards, columns=columns), pd.DataFrame(hands, columns=columns)


def at_least(cards):
    """[..., ranks, 4]: whether they hold at least one to four of each rank."""
    return rank_counts(cards)[..., None] > np.arange(4)


def largest_gap(table: pd.DataFrame, bins) -> float:
    by_bin = table.groupby(
        pd.cut(table.stated.clip(0, 1), bins, include_lowest=True), observed=True
    )
    gaps = 100 * (by_bin.stated.mean() - by_bin.true.mean())
    return gaps[gaps.abs().idxmax()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="search")
    parser.add_argument("--games", type=int, default=1500)
    options = parser.parse_args()
    analyst = load_analyst(options.agent)
    print_header("Games of", "Positions", "Cards", "Likeliest hand", "The same, all positions")
    for agent in PLAYERS:
        cards, hands = forecasts(analyst.sampler, analyst.effort, agent, options.games)
        gaps = largest_gap(cards, CARD_BINS), largest_gap(hands, HAND_BINS)
        overall = 100 * (hands.stated.mean() - hands.true.mean())
        print_row(f"`{agent}`", f"{len(hands):,}", *(f"{gap:+.1f}" for gap in (*gaps, overall)))


if __name__ == "__main__":
    main()
