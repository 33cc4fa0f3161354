import random

from doudizhu import Record, read_records
from doudizhu.records.formats.store import all_valid, map_store


def test_the_store_takes_at_most_128_bytes_a_game(store, generated):
    assert store.stat().st_size <= 128 * len(generated)


def test_no_damaged_byte_lets_a_bad_game_out_of_a_store(tmp_path, fixture_dir):
    sound, rng, refused = (fixture_dir / "v1.ddz").read_bytes(), random.Random(0), 0
    for trial in range(500):
        damaged = bytearray(sound)
        damaged[rng.randrange(32, len(sound))] = rng.randrange(256)
        path = tmp_path / f"{trial}.ddz"
        path.write_bytes(damaged)
        (game,) = read_records(path)
        if all_valid(map_store(path)):
            assert isinstance(game, Record) or "bid" in game.message or "auction" in game.message
        else:
            refused += 1
    assert refused > 300
