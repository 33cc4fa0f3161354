"""A match or a round robin between named agents, written to a folder."""

import itertools
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from rich.console import Console

from doudizhu.arena import cross_table, report
from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.duplicate import check_deals
from doudizhu.arena.journal import JOURNAL_FILE, Journal
from doudizhu.arena.match import Match, Played, Side
from doudizhu.arena.ratings import ratings
from doudizhu.arena.result import MatchResult
from doudizhu.errors import DoudizhuError
from doudizhu.game.rules import PRESETS
from doudizhu.interop.douzero.deal_file import read_deal_file
from doudizhu.roster.loading import agent_of, bidder_of
from doudizhu.roster.specs import AgentSpec, BidderSpec, parse_bidder, preset_for
from doudizhu.support.distributed import is_leader
from doudizhu.support.files import atomic_write, locked, output_folder, user_path, write_bytes
from doudizhu.support.jit import Rows
from doudizhu.support.progress import console, progress_bar

RESULT_VERSION = 1
_USUAL_DEALS = 2000
_RESULT, _CSV, _RECORDS, _PLOT = "result.json", "games.csv", "games.jsonl", "score.png"
_CROSS_TABLE, _HEAT_MAP = "cross_table.csv", "heat_map.png"


def evaluate(config: EvaluateConfig) -> None:
    with _folder(config.out) as folder:
        try:
            play_and_report(config, folder)
        except KeyboardInterrupt:
            if (folder / JOURNAL_FILE).exists():
                console.print(f"Interrupted. To carry on, repeat the command with out={folder}")
            raise
    print(f"The result and its files are in {folder}")


@contextmanager
def _folder(out: str | None) -> Iterator[Path]:
    if not is_leader():
        yield Path()  # never written to
        return
    is_unfinished = out and (user_path(out) / JOURNAL_FILE).is_file()
    taken = () if is_unfinished else (_RESULT, _CSV, _RECORDS, _PLOT, _CROSS_TABLE, _HEAT_MAP)
    with output_folder(out, "match", taken) as folder, locked(folder):
        if is_unfinished:
            console.print(f"Carrying on the unfinished evaluation in {folder}")
        yield folder


def play_and_report(config: EvaluateConfig, folder: Path) -> None:
    """Play, write the files into `folder` and print the table."""
    agents = list(map(AgentSpec.parse, config.names))
    bidders = list(map(parse_bidder, (config.bidder, config.opponent_bidder) * config.auction))
    config = replace(config, rules=preset_for(agents, config.rules))
    given_deals = read_deal_file(user_path(config.deal_file)) if config.deal_file else None
    deals = _deal_count(config, given_deals)
    sides = _sides(config, agents, bidders)
    setup = _setup(config) | {"deals": deals}
    weights = [path for agent in agents for path in agent.files()]
    weights += [path for bidder in bidders for path in bidder.files()]
    journal = Journal(folder, setup, weights)

    pairs = list(itertools.combinations(range(len(sides)), 2))
    played: dict[tuple[int, int], Played] = {}
    with progress_bar("Playing", deals * len(pairs)) as update:

        def show(done: int) -> None:
            update(len(played) * deals + done, f"{len(played) * deals + done:,} deals")

        for one, other in pairs:
            rules = PRESETS[config.rules]
            match = Match((sides[one], sides[other]), config.seed, rules, given_deals=given_deals)
            played[one, other] = journal.play(match, deals, config.workers, show)

    if is_leader():
        dealt = f"{deals:,} deals of {config.deal_file or f'seed {config.seed}'}"
        if config.agents:
            figures = _report_round_robin(config.agents, played, dealt, folder)
        else:
            figures = _report_match(config, played[0, 1], journal, dealt, folder)
        summary = {"version": RESULT_VERSION, **setup, **figures}
        write_bytes(folder / _RESULT, json.dumps(summary, indent=2).encode() + b"\n")
        journal.remove()


def _deal_count(config: EvaluateConfig, given_deals: Rows | None) -> int:
    if given_deals is None:
        return config.deals or _USUAL_DEALS
    deals = config.deals or len(given_deals)
    if deals > len(given_deals):
        raise DoudizhuError(f"{config.deal_file} holds only {len(given_deals):,} deals")
    check_deals(f"the number of deals in {config.deal_file}", deals)
    return deals


def _sides(config: EvaluateConfig, specs: list[AgentSpec], bidders: list[BidderSpec]) -> list[Side]:
    """A round robin keeps no records, so its sides need no names."""
    agents = [agent_of(spec, config.device) for spec in specs]
    if config.agents:
        return list(map(Side, agents))
    return [
        Side(agent, bidder_of(bidders[side], spec, agent) if bidders else None, spec.names)
        for side, (spec, agent) in enumerate(zip(specs, agents, strict=True))
    ]


def _setup(config: EvaluateConfig) -> dict[str, Any]:
    """The settings that the result depends on."""
    names = ["agents"] if config.agents else ["agent", "opponent", "auction"]
    names += ["bidder", "opponent_bidder"] if config.auction else []
    return {name: asdict(config)[name] for name in (*names, "seed", "rules", "deal_file")}


def _report_match(
    config: EvaluateConfig, played: Played, journal: Journal, dealt: str, folder: Path
) -> dict[str, Any]:
    result = MatchResult.of(played.outcomes)
    title = f"{config.agent} against {config.opponent}: {dealt}"
    if config.auction:
        title += f", bidding {config.bidder} against {config.opponent_bidder}"
    with atomic_write(folder / _RECORDS) as file:
        file.writelines(batch.records.encode() for batch in journal.batches())
    report.write_games_csv(played, folder / _CSV)
    report.write_score_plot(result, title, folder / _PLOT)
    Console().print(report.match_table(result, title))
    return result.summary() | {"forfeits": report.list_forfeits(played, config.names)}


def _report_round_robin(
    names: list[str], played: dict[tuple[int, int], Played], dealt: str, folder: Path
) -> dict[str, Any]:
    results = {pair: MatchResult.of(games.outcomes) for pair, games in played.items()}
    table = cross_table.CrossTable(names, results, ratings(results))
    table.write_csv(folder / _CROSS_TABLE)
    table.write_heat_map(f"WP of the row against the column: {dealt}", folder / _HEAT_MAP)
    Console().print(table.for_terminal(f"Round robin: {dealt}"))
    matches = [
        {"agent": names[one], "opponent": names[other], **results[one, other].summary()}
        | {"forfeits": report.list_forfeits(games, [names[one], names[other]])}
        for (one, other), games in played.items()
    ]
    return {"ratings": table.ranking(), "matches": matches}
