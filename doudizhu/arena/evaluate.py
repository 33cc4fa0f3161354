"""A duplicate match between named agents, written to a folder."""

import json
from pathlib import Path

from rich.console import Console

from doudizhu.agents.protocol import Agent
from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.duplicate import duplicate_match
from doudizhu.arena.play import records_of
from doudizhu.arena.report import match_table, write_games_csv, write_score_plot
from doudizhu.arena.result import MatchResult
from doudizhu.files import atomic_write, output_folder, write_bytes
from doudizhu.game.batch import GameBatch
from doudizhu.game.rules import Rules
from doudizhu.progress import progress_bar
from doudizhu.records.jsonl import format_json
from doudizhu.roster import load_agent, seat_names

RESULT_VERSION = 1
_RESULT, _CSV, _RECORDS, _PLOT = _FILES = "result.json", "games.csv", "games.jsonl", "score.png"


def evaluate(config: EvaluateConfig) -> MatchResult:
    with output_folder(config.out, "match", _FILES) as folder:
        result = play_and_report(config, folder)
    print(f"Result, games and plot are in {folder}")
    return result


def play_and_report(config: EvaluateConfig, folder: Path) -> MatchResult:
    """Play the match, write its files into `folder` and print its table."""
    agent = load_agent(config.agent, device=config.device)
    opponent = load_agent(config.opponent, device=config.device)
    result = _play_and_record(config, agent, opponent, folder / _RECORDS)

    title = f"{config.agent} against {config.opponent}: {config.deals:,} deals, seed {config.seed}"
    write_games_csv(result, folder / _CSV)
    write_score_plot(result, title, folder / _PLOT)
    setup = {name: getattr(config, name) for name in ("agent", "opponent", "seed", "rules")}
    summary = {"version": RESULT_VERSION, **setup, **result.summary()}
    write_bytes(folder / _RESULT, json.dumps(summary, indent=2).encode() + b"\n")
    Console().print(match_table(result, title))
    return result


def _play_and_record(
    config: EvaluateConfig, agent: Agent, opponent: Agent, path: Path
) -> MatchResult:
    ours, theirs = seat_names(config.agent), seat_names(config.opponent)
    done = 0
    with atomic_write(path) as file, progress_bar("Playing", config.deals) as update:

        def record(as_landlord: GameBatch, as_peasants: GameBatch) -> None:
            nonlocal done
            first = records_of(as_landlord, (ours[0], *theirs[1:]))
            second = records_of(as_peasants, (theirs[0], *ours[1:]))
            for games in zip(first, second, strict=True):
                file.write("".join(map(format_json, games)).encode())
                done += 1
            update(done, f"{done:,} deals")

        return duplicate_match(
            agent,
            opponent,
            deals=config.deals,
            seed=config.seed,
            rules=Rules.preset(config.rules),
            workers=config.workers,
            on_batch=record,
        )
