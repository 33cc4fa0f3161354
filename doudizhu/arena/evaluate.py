"""A match, a sequential test, a paired comparison or a round robin, written to a folder."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from doudizhu.arena.config import EvaluateConfig
from doudizhu.arena.deals import read_deals
from doudizhu.arena.journal import JOURNAL_FILE, Journal
from doudizhu.arena.lineup import Lineup
from doudizhu.arena.match import Match, Played, check_deals
from doudizhu.arena.report.match import MATCH_FILES, report_match
from doudizhu.arena.report.round_robin import ROUND_ROBIN_FILES, report_round_robin
from doudizhu.arena.sprt import UNDECIDED, Sprt
from doudizhu.errors import DoudizhuError, printable
from doudizhu.records.reader import find_files
from doudizhu.support.distributed import is_leader
from doudizhu.support.files import (
    locked,
    output_folder,
    remove_partial_files,
    user_path,
    write_bytes,
)
from doudizhu.support.jit import Rows
from doudizhu.support.progress import console, progress_bar
from doudizhu.support.provenance import checksum, versions

RESULT_VERSION = 1
_USUAL_DEALS, _USUAL_SPRT_CAP = 2000, 100_000
RESULT_FILE = "result.json"


def evaluate(config: EvaluateConfig) -> Path:
    """Returns its folder."""
    with _folder(config.out) as folder:
        try:
            play_and_report(config, folder)
        except (KeyboardInterrupt, OSError) as error:
            if (folder / JOURNAL_FILE).exists():
                cause = "The games so far are kept" if isinstance(error, OSError) else "Interrupted"
                console.print(f"{cause}. To carry on, repeat the command with out={folder}")
            raise
    print(f"The result and its files are in {printable(folder)}")
    return folder


@contextmanager
def _folder(out: str | None) -> Iterator[Path]:
    if not is_leader():
        yield Path()  # never written to
        return
    is_unfinished = out and (user_path(out) / JOURNAL_FILE).is_file()
    taken = () if is_unfinished else (RESULT_FILE, *MATCH_FILES, *ROUND_ROBIN_FILES)
    with output_folder(out, "match", taken) as folder, locked(folder):
        if is_unfinished:
            console.print(f"Carrying on the unfinished evaluation in {folder}")
            remove_partial_files(folder)
        yield folder


def play_and_report(config: EvaluateConfig, folder: Path) -> None:
    """Play, write the files into `folder` and print the tables."""
    deal_files = find_files([config.deal_file]) if config.deal_file else []
    deals, given_deals = _deals(config, deal_files)
    lineup = Lineup(config)
    config = replace(config, rules=lineup.rules)
    setup = _setup(config) | {"deals": deals}
    digest = None if given_deals is None else hashlib.sha256(given_deals.tobytes()).hexdigest()
    journal = Journal(folder, setup, lineup, digest)
    # Before playing, since a run that is still training may replace its weights meanwhile.
    provenance = _provenance(lineup, deal_files)

    rules, sides = config.game_rules, lineup.sides
    matches = [
        Match((sides[one], sides[other]), config.seed, rules, given_deals=given_deals)
        for one, other in lineup.pairs
    ]
    test = Sprt(config.sprt[0], config.sprt[1], deals) if config.sprt else None
    if test:
        played = [_play_to_verdict(journal, matches[0], test, config.workers)]
    else:
        played = _play_all(journal, matches, deals, config.workers)

    if is_leader():
        source = config.deal_file or f"seed {config.seed}"
        dealt = f"{len(played[0].outcomes):,} deals of {source}"
        if config.agents:
            by_pair = dict(zip(lineup.pairs, played, strict=True))
            figures = report_round_robin(config.agents, by_pair, dealt, folder)
        else:
            with closing(journal.records()) as records:
                figures = report_match(config, played, records, test, dealt, folder)
        summary = {"version": RESULT_VERSION, **setup, **figures, **provenance}
        write_bytes(folder / RESULT_FILE, json.dumps(summary, indent=2).encode() + b"\n")
        journal.remove()


def _deals(config: EvaluateConfig, files: list[Path]) -> tuple[int, Rows | None]:
    """How many to play at most, and the deals themselves unless they are seeded."""
    if not files:
        return config.deals or (_USUAL_SPRT_CAP if config.sprt else _USUAL_DEALS), None
    deals = read_deals(files, config.read_options, config.deals, for_auction=bool(config.auction))
    if len(deals) < (config.deals or 0):
        raise DoudizhuError(f"{config.deal_file} holds only {len(deals):,} deals")
    check_deals(f"the number of deals in {config.deal_file}", len(deals))
    return len(deals), deals


def _setup(config: EvaluateConfig) -> dict[str, Any]:
    """The settings that the games depend on."""
    names = ["agents"] if config.agents else ["agent", "opponent", "auction"]
    names += ["bidder", "opponent_bidder"] if config.auction else []
    names += [name for name in ("baseline", "baseline_bidder", "sprt") if getattr(config, name)]
    return {name: asdict(config)[name] for name in (*names, "seed", "rules", "deal_file")}


def _provenance(lineup: Lineup, deal_files: list[Path]) -> dict[str, Any]:
    data = {str(path): checksum(path) for path in deal_files}
    checksums = {"data": data, "weights": lineup.checksums()}
    return {"versions": versions(), "device": lineup.device(), "checksums": checksums}


def _play_all(
    journal: Journal, matches: list[Match], deals: int, workers: int | None
) -> list[Played]:
    played, done = [], 0
    with progress_bar("Playing", deals * len(matches)) as update:
        for match in matches:
            batches = []
            for batch in journal.play(match, deals, workers):
                batches.append(batch)
                done += len(batch.outcomes)
                update(done, f"{done:,} deals")
            played.append(Played.first(deals, batches))
    return played


def _play_to_verdict(journal: Journal, match: Match, test: Sprt, workers: int | None) -> Played:
    """Every rank sees every batch in the same order, so all stop at the same one."""
    batches = []
    with (
        progress_bar("Testing", None) as update,
        closing(journal.play(match, test.max_deals, workers)) as playing,
    ):
        for batch in playing:
            batches.append(batch)
            test.add((batch.outcomes["points"] > 0).sum(axis=1))
            update(test.deals, f"{test.deals:,} deals, LLR {test.llr:+.2f}")
            if test.verdict != UNDECIDED:
                break
    return Played.first(test.deals, batches)
