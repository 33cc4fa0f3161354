"""Reading speed for each format, or with `--sql` the time and memory of a million games by a query.

Speeds of formats are in CPU time. `--sql` takes about five minutes and 4 GB of disk. Needs Linux.
"""

import argparse
import csv
import json
import random
import re
import subprocess
import sys
import time

import duckdb
import openpyxl

from doudizhu import State, write_records
from doudizhu.arena.generate import generate_games
from measuring import DOUDIZHU, ROOT, scratch_folder

GAMES, TEXT_GAMES, QUERIED_GAMES = 10_000, 100_000, 1_000_000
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
    def spelled(cards):
        return " ".join(
            JOKERS.get(rank) or "♠♥♦♣"[suit] + rank.replace("T", "10") for rank, suit in cards
        )

    hands, public, moves = dealt_suits(record, rng)
    return list(map(spelled, hands)), spelled(public), [spelled(move) or "不出" for move in moves]


def in_ids(record, rng):
    def spelled(cards):
        ids = (
            {"S": 52, "B": 53}.get(rank, 4 * [*NUMBERS].index(rank) + suit) for rank, suit in cards
        )
        return json.dumps(list(ids), separators=(",", ":"))

    hands, public, moves = dealt_suits(record, rng)
    return list(map(spelled, hands)), spelled(public), list(map(spelled, moves))


def dealt_suits(record, rng):
    """The hands, the public cards and the moves, with each card as its rank and a suit's number."""

    def drawn(cards, suits):
        return [(rank, suits[rank].pop()) for rank in str(cards)]

    deck = {rank: rng.sample(range(4), 4) for rank in NUMBERS}
    *hands, public = (drawn(cards, deck) for cards in (*record.deal.hands, record.deal.public))
    held = [{rank: [] for rank in NUMBERS} for _ in hands]
    for seat, cards in [*enumerate(hands), (0, public)]:
        for rank, suit in cards:
            held[seat][rank].append(suit)
    return hands, public, [drawn(x.cards, held[turn % 3]) for turn, x in enumerate(record.moves)]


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
    table = duckdb.read_csv(str(folder / "suits.csv"), sep=",", dtype={"time": "VARCHAR"})
    table.to_parquet(str(folder / "suits.parquet"))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for cells in [suits[0].keys(), *(row.values() for row in suits)]:
        sheet.append(list(cells))
    book.save(folder / "suits.xlsx")
    return ["letters.csv", "suits.csv", "numbers.jsonl", "suits.parquet", "suits.xlsx"]


def speed(path, games=GAMES):
    valid, rate = subprocess.check_output([sys.executable, "-c", TIMED_READ, path]).split()
    if int(valid) != games:
        sys.exit(f"{path.name}: only {int(valid):,} games are valid")
    return float(rate)


def measure_formats(folder):
    records = list(generate_games("rules", TEXT_GAMES, seed=0))
    write_records(records, text := folder / "games.txt")
    text_rate = max(speed(text, TEXT_GAMES) for _ in range(3))
    print(f"{text.name:<15}{text_rate:>8,.0f} games a second")
    for name in write_tables(records[:GAMES], folder):
        rate = speed(folder / name)
        print(f"{name:<15}{rate:>8,.0f} games a second, {rate / text_rate:.2f} times the text's")


def write_logs(folder):
    """A table of games and one of moves, laid out as in examples/logs. Returns the moves' count."""
    games, moves = [], []
    rows = table_rows(generate_games("rules", GAMES, seed=0), in_ids, lambda moves, _: moves)
    for number, row in enumerate(rows):
        uids = {f"uid{n}": 100_000 + 3 * number + n for n in range(3)}
        games.append(
            {"game_id": number, "start_ts": 1_767_200_000 + number, "mode": "classic", **uids}
            | {f"elo{n}": row[f"rating{n}"] for n in range(3)}
            | {key: row[key] for key in ("hand0", "hand1", "hand2", "bids")}
            | {"bottom": row["public"], "landlord_uid": uids[f"uid{row['landlord']}"]}
            | {"status": "finished"}
        )
        moves += [
            {"game_id": number, "seq": turn, "cards": cards, "is_auto": int(turn > 40)}
            for turn, cards in enumerate(row["moves"])
        ]
    copies = QUERIED_GAMES // GAMES
    for name, table in (("games", games), ("moves", moves)):
        write_csv(table, folder / "once.csv")
        duckdb.sql(
            f"SELECT * EXCLUDE range REPLACE ('G' || (range * {GAMES} + game_id) AS game_id)"
            f" FROM range({copies}), read_csv('{folder}/once.csv', delim = ',')"
        ).to_csv(str(folder / f"{name}.csv"))
    return len(moves) * copies


def measure_query(folder):
    """The manual's first query, from the two tables to a store, on one core."""
    move_count = write_logs(folder)
    query = re.search(r"```sql\n(.*?)```", (ROOT / "docs" / "logs.md").read_text(), re.DOTALL)[1]
    (folder / "games.sql").write_text(query.replace("examples/logs/", ""))
    arguments = ["records", "convert", "--sql", "games.sql", "--numbers", "ids", "--out", "a.ddz"]
    # The peak of a child counts its parent's, so a small process starts the command.
    measure = (
        "import os, resource, subprocess, sys;"
        "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]);"
        "subprocess.run(sys.argv[1:], check=True);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, *DOUDIZHU, *arguments]
    start = time.perf_counter()
    said, peak = subprocess.check_output(command, cwd=folder, text=True).splitlines()
    rate = QUERIED_GAMES / (time.perf_counter() - start)
    if f"Wrote {QUERIED_GAMES:,} games" not in said:
        sys.exit(said)
    print(f"{QUERIED_GAMES:,} games from {move_count:,} moves:", end=" ")
    print(f"{rate:,.0f} games a second, in {int(peak) / 1024:.0f} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sql", action="store_true")
    measure = measure_query if parser.parse_args().sql else measure_formats
    with scratch_folder() as scratch:
        measure(scratch)
