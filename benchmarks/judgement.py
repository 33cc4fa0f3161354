"""Whether advice and review can be believed.

Calibration: positions with a choice from many `selfplay` games, the win chance that advice gives
the move then played, and what happened. Hands: the chances that the sampled deals give to whole
hidden hands, and how often those are right, with the opponents that the search expects and with
`rules`. Flags: how many decisions a review flags. Screening: how many flags it loses by giving
the full effort only to suspect moves. Reasons: how many of the flagged moves of weak players get
one. Bids: how often the table's agents open, and what their passes cost against `bidnet`.
"""

import argparse
import itertools
import time
from collections import Counter
from functools import partial

import numpy as np
import pandas as pd

from doudizhu import Deal, Rules, duplicate_match, load_agent, load_bidder
from doudizhu.analysis.advice import LEAST_HAND_CHANCE, likeliest_hands
from doudizhu.analysis.bids import SparingBidder
from doudizhu.analysis.evaluation import candidates_of, evaluate, load_analyst
from doudizhu.analysis.review import FLAGGED, grade_turns
from doudizhu.arena.generate import generate_games
from doudizhu.game.auction import auction_of
from doudizhu.game.seat import Seat
from doudizhu.support.parallel import map_ahead, worker_count
from doudizhu.support.progress import track_games
from doudizhu.support.sampling import Z_95
from measuring import SEED, print_header, print_row

HAND_BANDS = [0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5, 0.8, 1]
WEAK_PLAYERS = "level1", "level2", "level3", "level4", "rules"
FIRST_TURNS = 6
SAMPLED_SHARE = 1 / 30  # so that few positions share a game
AT_ONCE = 16  # positions, which share the networks' calls


def sampled_turns(agent, count):
    """Every choice has the same chance. One a game would favour those that end a game soon."""
    rng = np.random.default_rng(SEED)
    turns = (
        (record, turn)
        for record in generate_games(agent, 2 * count, SEED)
        for turn in np.flatnonzero(rng.random(len(record.moves)) < SAMPLED_SHARE)
        if len(record.state(turn).view().legal_moves()) > 1
    )
    return list(itertools.islice(turns, count))


def forecasts(analyst, turns):
    """For the move made at each, its win chance and whether the game was won."""
    positions = [
        candidates_of(analyst, record.state(turn).view(), 0, [record.moves[turn]])
        for record, turn in turns
    ]
    return [
        (judged.win(record.moves[turn]).value, record.state().scores()[judged.view.seat] > 0)
        for (record, turn), judged in zip(turns, evaluate(analyst, positions), strict=True)
    ]


def calibration(analyst, positions):
    turns = sampled_turns("selfplay", positions)
    parts = (turns[first : first + AT_ONCE] for first in range(0, positions, AT_ONCE))
    by_part = map_ahead(partial(forecasts, analyst), parts, worker_count(None))
    rows = track_games(itertools.chain.from_iterable(by_part), "Forecasting", positions)
    table = pd.DataFrame(rows, columns=["forecast", "won"])
    tenths = table.groupby((10 * table.forecast).astype(int).clip(0, 9).rename("tenth"))
    return tenths.mean().assign(margin=Z_95 * tenths.won.sem(), positions=tenths.size())


def hand_guesses(analyst, agent, positions):
    """Of the next seat's hand alone: the other's follows from it."""

    def guesses(position):
        record, turn = position
        state = record.state(turn)
        deals, seat = analyst.sampler.sample(state.view(), analyst.effort), Seat((turn + 1) % 3)
        true = str(state.hands[seat])
        return [(turn, chance, hand == true) for chance, hand in likeliest_hands(deals, seat)]

    by_position = map_ahead(guesses, sampled_turns(agent, positions), worker_count(None))
    return pd.DataFrame(itertools.chain(*by_position), columns=["turn", "chance", "right"])


def graded_choices(analyst, agent, games, **options):
    def graded(record):
        played = [(record.state(turn), move) for turn, move in enumerate(record.moves)]
        return grade_turns(played, analyst, **options)

    by_game = map_ahead(graded, list(generate_games(agent, games, SEED)), worker_count(None))
    return [turn for game in by_game for turn in game if turn["grade"] != "forced"]


def choice_grades(analyst, agent, games, **options):
    return pd.Series([turn["grade"] for turn in graded_choices(analyst, agent, games, **options)])


def measure_reasons(analyst, options):
    print_header("Games of", "Flagged moves", "With a reason")
    by_agent = {
        f"`{agent}`": [
            [reason["code"] for reason in turn["reasons"]]
            for turn in graded_choices(analyst, agent, options.games)
            if turn["grade"] in FLAGGED
        ]
        for agent in WEAK_PLAYERS
    }
    everyones = list(itertools.chain(*by_agent.values()))
    for name, codes in (by_agent | {"All": everyones}).items():
        print_row(name, str(len(codes)), f"{np.mean(list(map(bool, codes))):.1%}")
    for code, count in Counter(itertools.chain(*everyones)).most_common():
        print(f"{code}: {count / len(everyones):.1%}")


def measure_bids(_, options):
    player, network = load_agent("selfplay"), load_bidder("bidnet")
    sparing = SparingBidder(network)
    hands = [Deal.shuffled(SEED, index).hands[0] for index in range(options.deals)]
    print_header("Auction", "`bidnet` opens", "At the table", "ms a bid", "ADP against `bidnet`")
    for rules in Rules(), Rules(auction="rob"):
        openings = [auction_of(rules)] * len(hands)
        shares = [np.mean(np.array(network.bid_batch(hands, openings)) > 0)]
        started = time.process_time()
        shares.append(np.mean(np.array(sparing.bid_batch(hands, openings)) > 0))
        cost = 1000 * (time.process_time() - started) / len(hands)
        bidders = sparing, network
        lead = duplicate_match(
            player, player, deals=options.deals, seed=SEED, rules=rules, bidders=bidders
        ).adp()
        adp = f"{lead.value:+.3f} ±{lead.value - lead.low:.3f}"
        print_row(f"`{rules.auction}`", *(f"{one:.0%}" for one in shares), f"{cost:.0f}", adp)


def measure_flags(analyst, options):
    for agent in ("random", "search"):
        flags = choice_grades(analyst, agent, options.games).isin(FLAGGED)
        print(f"{agent}: {flags.sum()} of {len(flags)} decisions flagged, {flags.mean():.1%}")


def measure_screening(analyst, options):
    full = choice_grades(analyst, "rules", options.games, screening=1)
    is_kept = choice_grades(analyst, "rules", options.games).isin(FLAGGED)
    for grade in FLAGGED:
        print(f"{grade}s of rules: {is_kept[full == grade].sum()} of {(full == grade).sum()} kept")


def measure_hands(analyst, options):
    """`LEAST_HAND_CHANCE` should be the lowest band whose chances are borne out."""
    for agent in ("selfplay", "rules"):
        guesses = hand_guesses(analyst, agent, options.hand_positions)
        bands = guesses.groupby(pd.cut(guesses.chance.clip(upper=1), HAND_BANDS), observed=True)
        table = bands[["chance", "right"]].mean().assign(guesses=bands.size())
        table["margin"] = Z_95 * bands.right.sem()
        print(table.rename_axis(f"games of {agent}").round(3).to_string())
        named = guesses[guesses.chance >= LEAST_HAND_CHANCE]
        print(
            f"Advice names {len(named)} hands, at {named.chance.mean():.1%} on average;"
            f" {named.right.mean():.1%} ± {100 * Z_95 * named.right.sem():.1f} are right."
            f" In the first {FIRST_TURNS} turns it names {(named.turn < FIRST_TURNS).sum()}."
        )


def measure_wins(analyst, options):
    tenths = calibration(analyst, options.positions)
    error = (tenths.forecast - tenths.won).abs().max()
    print(tenths.round(3), f"largest error {error:.3f}", sep="\n")


PARTS = {
    "flags": measure_flags,
    "screening": measure_screening,
    "hands": measure_hands,
    "wins": measure_wins,
    "reasons": measure_reasons,
    "bids": measure_bids,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--agent", default="search", help="who judges, as for `advise`")
    parser.add_argument("--positions", type=int, default=10_000, help="for wins")
    parser.add_argument("--hand-positions", type=int, default=600, help="for hands")
    parser.add_argument("--games", type=int, default=20, help="for flags, screening and reasons")
    parser.add_argument("--deals", type=int, default=2000, help="for bids")
    options = parser.parse_args()
    analyst, parts = load_analyst(options.agent), [options.only] if options.only else PARTS
    for part in parts:
        PARTS[part](analyst, options)


if __name__ == "__main__":
    main()
