"""Whether mimics play like the players that they learned, and how well skill is measured."""

import argparse
import itertools
import json
import os
import subprocess
import tracemalloc
from dataclasses import replace
from pathlib import Path

import numpy as np
from agreement import match_games

from doudizhu import Seat, load_agent, read_records
from doudizhu.analysis.players import measure_players
from doudizhu.analysis.skill import Skill, SkillMeter
from doudizhu.arena.match import Match, Side, play_match
from doudizhu.arena.play import play_deals
from doudizhu.datasets.samples import Games, Selection
from doudizhu.game.deal import Stream
from doudizhu.game.packed.actions import ACTIONS, Category
from doudizhu.game.packed.batch import HAS_CHOICE, forced_moves
from doudizhu.game.rules import STANDARD
from doudizhu.game.scoring import seat_scores
from doudizhu.records.formats.store import pack
from doudizhu.records.players import EVERYONE
from doudizhu.records.writer import write_records
from doudizhu.roster.levels import HANDICAPS, RATINGS
from doudizhu.support.sampling import Z_95
from doudizhu.terminal.players import print_players
from measuring import (
    DOUDIZHU,
    SEED,
    best_rates,
    print_header,
    print_rates,
    print_row,
    scratch_folder,
)

SAMPLE_SIZES = 3, 10, 30, 100, 300


def rating_of(name):
    return 1500 + RATINGS[name]


def games_at(table, deals):
    """`table` has a name and an agent for each seat."""
    names, agents = zip(*table, strict=True)
    played = play_deals(agents, STANDARD, Stream.GENERATION, SEED, deals)
    return [played.record(game, names) for game in range(len(deals))]


def mixed_tables(names, count):
    """Every table that these players can make, each with its part of so many deals."""
    tables = list(itertools.product([(name, load_agent(name)) for name in names], repeat=3))
    bounds = np.linspace(0, count, len(tables) + 1).astype(int).tolist()
    parts = itertools.starmap(range, itertools.pairwise(bounds))
    return [(table, deals) for table, deals in zip(tables, parts, strict=True) if deals]


def rated_games(count):
    for table, deals in mixed_tables(HANDICAPS, count):
        for game in games_at(table, deals):
            yield replace(game, ratings=tuple(map(rating_of, game.agents)))


def category_shares(agent, games):
    """Of its turns with a choice, at a table of its own kind."""
    turns = Games(pack(games_at([("", agent)] * 3, range(games)))).decisions(Selection())
    categories = ACTIONS.category[turns.actions[forced_moves(turns.views) == HAS_CHOICE]]
    return np.bincount(categories, minlength=len(Category)) / len(categories)


def tuned(run, records, *settings):
    """The held-out loss of `deeprocket`, tuned for the default four epochs on one thread."""
    if not (run / "report.json").exists():
        given = "init=deeprocket", f"records={records}", f"out={run}", *settings
        usual = "epochs=4", "minutes=600", "workers=1", "check_deals=20", "final_deals=20"
        started, one_thread = os.times(), os.environ | {"OMP_NUM_THREADS": "1"}
        subprocess.run(
            [*DOUDIZHU, "train", *given, *usual], check=True, capture_output=True, env=one_thread
        )
        seconds = os.times().children_user - started.children_user
        print(f"Training took {seconds / 60:.1f} CPU-minutes.")
    return json.loads((run / "report.json").read_text())["held_out_loss"]


def measure_mimic(folder, arguments):
    if not (records := folder / "games.ddz").exists():
        write_records(rated_games(arguments.games), records)
    rated = tuned(folder / "rated", records)
    print_header("Player", "WP of its mimic", "Passes", "Bombs", "Largest gap in a category")
    for name in HANDICAPS:
        player, mimic = load_agent(name), load_agent(f"mimic:{folder / 'rated'}:{rating_of(name)}")
        wp = play_match(Match((Side(mimic), Side(player)), SEED), arguments.deals, 1).wp()
        ours, theirs = (100 * category_shares(one, arguments.deals) for one in (mimic, player))
        shares = (
            f"{ours[one]:.1f}% for {theirs[one]:.1f}%" for one in (Category.PASS, Category.BOMB)
        )
        gap = f"{abs(ours - theirs).max():.1f} points"
        print_row(name, f"{wp.value:.3f} ({wp.low:.3f} to {wp.high:.3f})", *shares, gap)
    unrated = tuned(folder / "unrated", records, "ratings=false")
    print(f"\nHeld-out loss: {rated:.3f} with ratings, {unrated:.3f} without")


def paired_games(names, count):
    """Games at mixed tables, and by seat the wins gained on `selfplay` in that seat and deal."""
    games, gained, selfplay = [], [], ("selfplay", load_agent("selfplay"))
    for table, deals in mixed_tables(names, count):
        games += (played := games_at(table, deals))
        others = [games_at([*table[:seat], selfplay, *table[seat + 1 :]], deals) for seat in Seat]
        gained.append(wins(played) - np.stack([wins(others[seat])[:, seat] for seat in Seat], 1))
    return games, np.concatenate(gained)


def wins(games):
    return np.array([seat_scores(game.score) for game in games]).clip(0, 1)


def coverage(gains, games, rng):
    """Of the mean of all `gains`, by the intervals of so many drawn from them."""
    mean = gains.mean()
    skills = (
        Skill([(gain, 1) for gain in one]) for one in rng.choice(gains, (4000, games)).tolist()
    )
    return np.mean([low <= mean <= high for low, high in (skill.interval for skill in skills)])


def measure_skill(folder, arguments):
    names, records, truths = [*HANDICAPS, "rules"], folder / "mixed.ddz", folder / "gained.npy"
    if not truths.exists():
        games, gained = paired_games(names, arguments.paired)
        write_records(games, records)
        np.save(truths, gained)
    games, gained = list(read_records(records)), np.load(truths)
    meter, rng = SkillMeter(load_agent("selfplay").model), np.random.default_rng(SEED)
    chunks = (Games.of(games[first : first + 50], EVERYONE) for first in range(0, len(games), 50))
    gains, won = np.concatenate(list(map(meter.measure, chunks)))["gain"], wins(games)
    seated, needs = np.array([game.agents for game in games]), []
    covered = (f"Covered, {size} games" for size in SAMPLE_SIZES)
    print_header("Player", "Skill", "Paired matches", "Games needed", *covered)
    for name in names:
        own = seated == name
        needs.append(gains[own].var() / won[own].var())
        means = (
            f"{one.mean():+.3f} ±{Z_95 * one.std() / own.sum() ** 0.5:.3f}"
            for one in (gains[own], gained[own])
        )
        shares = (f"{coverage(gains[own], size, rng):.1%}" for size in SAMPLE_SIZES)
        print_row(name, *means, f"{needs[-1]:.2f}", *shares)
    print(f"\nOn average it needs {np.mean(needs):.2f} of the games that the win rate does.")

    def read(count):
        measure_players(meter, itertools.islice(read_records(records), 0, 5 * count, 5), workers=1)
        return min(count, len(games) // 5)

    print_rates(best_rates({"records players": lambda: read(1000)}, rounds=2), "games a CPU second")
    for count in (200, 1000):
        tracemalloc.start()
        read(count)
        print(f"Peak memory, {count:,} games: {tracemalloc.get_traced_memory()[1] >> 20} MB")
        tracemalloc.stop()


def measure_paper(_folder, _arguments):
    meter = SkillMeter(load_agent("selfplay").model)
    print_players(measure_players(meter, match_games()))


PARTS = {"mimic": measure_mimic, "skill": measure_skill, "paper": measure_paper}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--only", choices=PARTS)
    parser.add_argument("--games", type=int, default=50_000, help="that the mimic learns from")
    parser.add_argument("--deals", type=int, default=1000, help="in each match of a mimic")
    parser.add_argument("--paired", type=int, default=7000, help="games whose skill is measured")
    parser.add_argument("--keep", type=Path, help="keeps games and runs here, and reuses them")
    arguments = parser.parse_args()
    with scratch_folder() as scratch:
        (folder := arguments.keep or scratch).mkdir(parents=True, exist_ok=True)
        for name, measure in PARTS.items():
            if arguments.only in (None, name):
                measure(folder, arguments)


if __name__ == "__main__":
    main()
