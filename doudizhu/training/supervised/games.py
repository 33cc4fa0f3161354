"""The games that a run learns from."""

from doudizhu.arena.generate import generate_games
from doudizhu.errors import DoudizhuError
from doudizhu.records.formats.store import all_valid, chosen_seats, map_store, write_store
from doudizhu.records.writer import import_records
from doudizhu.support.distributed import barrier, broadcast, is_leader
from doudizhu.support.progress import console
from doudizhu.training.run.folder import Run
from doudizhu.training.supervised.samples import Games


def load_games(run: Run) -> Games:
    """The run's games, mapped into memory; read or generated into its folder on the first call."""
    if not broadcast(run.games.exists()):
        if not run.config.has_records:
            _generate(run)
        elif is_leader():
            import_records(run.config.record_paths, run.games, run.config.read_options)
        barrier()
    rows, players = map_store(run.games), run.config.players
    if not all_valid(rows):
        raise DoudizhuError(f"{run.games} is damaged; delete it, and resuming will build it again")
    return Games(rows, chosen_seats(run.games, players) if players else None)


def _generate(run: Run) -> None:
    config = run.config
    records = generate_games(
        config.teacher, config.games, config.seed, workers=config.workers, device=config.device
    )
    if is_leader():
        console.print(f"No records given: generating {config.games:,} games of {config.teacher}.")
        write_store(records, run.games)
