"""The report of one match, with its sequential test, its blocks or its baseline's match."""

import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.match import Played
from doudizhu.arena.report import plots, tables
from doudizhu.arena.report.games import list_forfeits, write_games_csv
from doudizhu.arena.result import Difference, MatchResult
from doudizhu.arena.sprt import Sprt
from doudizhu.game.rules import ROB
from doudizhu.support.files import atomic_write
from doudizhu.support.progress import PlainConsole

_GAMES, _BASELINE_GAMES = "games", "baseline_games"
_SCORE, _BLOCKS, _SPRT, _DIFFERENCE = "score.png", "blocks.png", "sprt.png", "difference.png"
MATCH_FILES = (
    *(f"{stem}.{kind}" for stem in (_GAMES, _BASELINE_GAMES) for kind in ("csv", "jsonl")),
    *(_SCORE, _BLOCKS, _SPRT, _DIFFERENCE),
)


def report_match(
    config: EvaluateConfig,
    played: list[Played],
    records: Iterator[bytes],
    test: Sprt | None,
    dealt: str,
    folder: Path,
) -> dict[str, Any]:
    """Write the files, print the tables, and return the figures of `result.json`.

    `played` is the agent's match, then any baseline's. `records` has their games in that order.
    """
    result = MatchResult.of(played[0].outcomes, is_sequential=test is not None)
    title = _title(config, 0, dealt)
    _write_games(played[0], records, folder / _GAMES)
    plots.write_score_plot(result, title, folder / _SCORE)
    PlainConsole().print(tables.match_table(result, title))
    figures = result.summary() | {"forfeits": list_forfeits(played[0], config.names)}
    if config.blocks:
        blocks = result.blocks(config.blocks)
        plots.write_blocks_plot(blocks, config.names, title, folder / _BLOCKS)
        PlainConsole().print(tables.blocks_table(blocks))
        figures["blocks"] = [block.summary() for block in blocks]
    if test:
        plots.write_sprt_plot(test, title, folder / _SPRT)
        PlainConsole().print(tables.verdict(test))
        figures["sprt"] = test.summary()
    if config.baseline:
        baseline = MatchResult.of(played[1].outcomes)
        _write_games(played[1], records, folder / _BASELINE_GAMES)
        PlainConsole().print("", tables.match_table(baseline, _title(config, 2, dealt)))
        forfeits = list_forfeits(played[1], [config.baseline, config.opponent])
        figures["baseline_result"] = baseline.summary() | {"forfeits": forfeits}

        difference = Difference(result, baseline)
        ours, theirs = (_label(config, side) for side in (0, 2))
        title = f"{ours} less {theirs}, against {config.opponent}: paired by deal"
        plots.write_difference_plot(difference, title, folder / _DIFFERENCE)
        PlainConsole().print("", tables.difference_table(difference, title))
        figures["difference"] = difference.summary()
    return figures


def _title(config: EvaluateConfig, side: int, dealt: str) -> str:
    title = f"{config.names[side]} against {config.opponent}: {dealt}"
    if config.auction:
        verb = "robbing" if config.auction == ROB else "bidding"
        title += f", {verb} {config.bidders[side]} against {config.opponent_bidder}"
    return title


def _label(config: EvaluateConfig, side: int) -> str:
    """With its bidder, where the agent's and the baseline's differ."""
    differ = config.auction and config.bidders[0] != config.bidders[2]
    return config.names[side] + (f" (bidding {config.bidders[side]})" if differ else "")


def _write_games(played: Played, records: Iterator[bytes], stem: Path) -> None:
    with atomic_write(stem.with_suffix(".jsonl")) as file:
        file.writelines(itertools.islice(records, played.finished_games))
    write_games_csv(played, stem.with_suffix(".csv"))
