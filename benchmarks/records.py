"""Reading speed for each format, or with `--memory` the peak for 100,000 games and for 1,000,000.

The text format is compared with the released code, which is taken from git. Speeds are in CPU time.
`--memory` takes a few minutes. Exits with 1 if a target is missed. Needs Unix.
"""

import csv
import io
import itertools
import json
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import openpyxl
import pyarrow
import pyarrow.parquet

from doudizhu import State, write_records
from doudizhu.arena.generate import generate_games

ROOT = Path(__file__).parents[1]
RELEASE = "8d2c8b9"
GAMES, SMALL, LARGE = 10_000, 100_000, 1_000_000
MIN_TEXT_RATIO, MIN_TABLE_SPEED, MAX_GROWTH = 0.8, 10_000, 1.2
NUMBERS = dict(zip("3456789TJQKA2SB", [*range(3, 15), 17, 20, 30], strict=True))
JOKERS = {"S": "小王", "B": "大王"}

# Each file is read once in a process of its own, so that no cache has seen its games.
TIMED_READ = """
import sys, time
from doudizhu import Record, read_records
games = read_records(sys.argv[1])
next(games)
start = time.process_time()
valid = sum(isinstance(game, Record) for game in games)
print(valid + 1, valid / (time.process_time() - start))
"""


def table_row(record, number, spell_hands, spell_moves):
    """By player, with any of the three as landlord."""
    rng, landlord = random.Random(number), number % 3
    row = {"id": f"#{number}", "time": f"2026/3/{number % 28 + 1} {number % 24}:{number % 60:02}"}
    hands, public, moves = spell_hands(record, rng)
    for player in range(3):
        row[f"player{player}"] = f"p{rng.randrange(50_000)}"
        row[f"rating{player}"] = rng.randrange(800, 2400)
        row[f"hand{player}"] = hands[(player - landlord) % 3]
    row["bids"] = ",".join("2" if player == landlord else "0" for player in range(3))
    return row | {"public": public, "landlord": landlord, "moves": spell_moves(moves, landlord)}


def table_rows(records, *spelling):
    return [table_row(record, number, *spelling) for number, record in enumerate(records)]


def in_letters(record, rng):
    return list(map(str, record.deal.hands)), str(record.deal.public), list(map(str, record.moves))


def in_numbers(record, rng):
    groups = [*State(record.deal).hands, *(move.cards for move in record.moves)]
    numbers = [[NUMBERS[letter] for letter in str(cards)] for cards in groups]
    return numbers[:3], None, numbers[3:]


def with_suits(record, rng):
    def drawn(cards, suits):
        return [(rank, suits[rank].pop()) for rank in str(cards)]

    def spelled(cards):
        return " ".join(JOKERS.get(rank) or suit + rank.replace("T", "10") for rank, suit in cards)

    deck = {rank: rng.sample("♠♥♦♣", 4) for rank in NUMBERS}
    *hands, public = (drawn(cards, deck) for cards in (*record.deal.hands, record.deal.public))
    held = [{rank: [] for rank in NUMBERS} for _ in hands]
    for seat, cards in [*enumerate(hands), (0, public)]:
        for rank, suit in cards:
            held[seat][rank].append(suit)
    moves = [drawn(move.cards, held[turn % 3]) for turn, move in enumerate(record.moves)]
    return list(map(spelled, hands)), spelled(public), [spelled(move) or "不出" for move in moves]


def numbered(colon, semicolon):
    def spell(moves, landlord):
        turns = enumerate(moves, landlord)
        return semicolon.join(f"{turn % 3}{colon}{move}" for turn, move in turns)

    return spell


def write_csv(rows, path):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            writer.writerows([row.keys(), row.values()] if number == 0 else [row.values()])


def write_tables(records, folder):
    letters = table_rows(records, in_letters, numbered(",", ";"))
    suits = table_rows(records, with_suits, numbered("：", "；"))
    numbers = table_rows(records, in_numbers, lambda moves, landlord: moves)
    write_csv(letters, folder / "letters.csv")
    write_csv(suits, folder / "suits.csv")
    (folder / "numbers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in numbers))
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(suits), folder / "suits.parquet")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [suits[0].keys(), *(row.values() for row in suits)]:
        sheet.append(list(cells))
    book.save(folder / "suits.xlsx")
    return ["letters.csv", "suits.csv", "numbers.jsonl", "suits.parquet", "suits.xlsx"]


def speed(path, code=ROOT):
    command = [sys.executable, "-c", TIMED_READ, path]
    environment = os.environ | {"PYTHONPATH": str(code)}
    valid, rate = subprocess.check_output(command, cwd=code, env=environment).split()
    if int(valid) != GAMES:
        sys.exit(f"{path.name}: only {int(valid):,} games are valid")
    return float(rate)


def peak_megabytes(rows, count, folder):
    """Of converting a CSV file to a store, which keeps the ids and names."""
    repeated = itertools.islice(enumerate(itertools.cycle(rows)), count)
    write_csv((row | {"id": n, "player0": f"p{n}"} for n, row in repeated), folder / "long.csv")
    arguments = ["records", "convert", folder / "long.csv", "--out", folder / "long.ddz"]
    # The peak of a child counts its parent's, so a small process starts the command.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, sys.executable, "-m", "doudizhu", *arguments]
    *said, peak = subprocess.check_output(command, cwd=ROOT, text=True).splitlines()
    if f"Wrote {count:,} games" not in said[0]:
        sys.exit(said[0])
    return int(peak) / (1024**2 if sys.platform == "darwin" else 1024)


def check_speed(records, folder):
    """Returns the files that miss their target."""
    write_records(records, text := folder / "games.txt")
    archive = subprocess.check_output(["git", "archive", RELEASE, "doudizhu"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder / "released", filter="data")
    pairs = [(speed(text), speed(text, folder / "released")) for _ in range(2)]
    now, released = map(max, zip(*pairs, strict=True))
    print(f"{text.name:<15}{now:>8,.0f} games a second, {now / released:.2f} times the release's")
    missed = [text.name] * (now < MIN_TEXT_RATIO * released)

    for name in write_tables(records, folder):
        rate = speed(folder / name)
        print(f"{name:<15}{rate:>8,.0f} games a second, {rate / now:.2f} times the text's")
        missed += [name] * (rate < MIN_TABLE_SPEED)
    return missed


def check_memory(records, folder):
    rows = table_rows(records, with_suits, numbered("：", "；"))
    small, large = (peak_megabytes(rows, count, folder) for count in (SMALL, LARGE))
    print(f"{small:.0f} MB for {SMALL:,} games, {large:.0f} MB for {LARGE:,}")
    return ["memory"] * (large > MAX_GROWTH * small)


def main(folder):
    check = check_memory if "--memory" in sys.argv else check_speed
    missed = check(list(generate_games("rules", GAMES, seed=0)), folder)
    return f"Missed the target: {', '.join(missed)}" if missed else 0


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(Path(scratch)))
