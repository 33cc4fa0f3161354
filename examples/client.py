"""Play one whole game through `doudizhu serve`, as a game's own server would.

    doudizhu serve &
    python examples/client.py [URL]

The client deals and keeps the state. Each request holds only what one player knows.
"""

import json
import os
import random
import sys
import time
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

URL = sys.argv[1].rstrip("/") if len(sys.argv) > 1 else "http://127.0.0.1:8055"
RANKS = "3456789TJQKA2SB"
SEATS = ["landlord", "down", "up"]
LEVELS = ["selfplay", "rules", "deeprocket"]  # one for each player


def ask(route, **body):
    headers = {"Content-Type": "application/json"}
    if token := os.environ.get("DOUDIZHU_TOKEN"):
        headers["Authorization"] = f"Bearer {token}"
    request = Request(f"{URL}/v1/{route}", json.dumps(body).encode(), headers)
    while True:
        try:
            with urlopen(request, timeout=120) as response:
                return json.load(response)
        except HTTPError as refusal:
            if refusal.code != 503:
                sys.exit(f"Refused with status {refusal.code}: {refusal.read().decode()}")
            time.sleep(int(refusal.headers.get("Retry-After", 1)))
        except URLError as error:
            sys.exit(f"Cannot reach {URL}: {error.reason}. Is `doudizhu serve` running?")


def spell(cards):
    return "".join(sorted(cards, key=RANKS.index))


def deal_and_bid():
    """The three hands, the public cards and the bids, dealt again until somebody bids."""
    while True:
        deck = random.sample(RANKS[:13] * 4 + RANKS[13:], 54)
        hands, bids = [deck[:17], deck[17:34], deck[34:51]], []
        for hand, level in zip(hands, LEVELS, strict=True):
            if 3 not in bids:
                bids.append(ask("bid", hand=spell(hand), bids=bids, level=level)["bid"])
        if any(bids):
            return hands, spell(deck[51:]), bids


def main():
    hands, public, bids = deal_and_bid()
    landlord, moves = bids.index(max(bids)), []
    hands[landlord] += public
    print(f"The bids are {bids}. Player {landlord} is the landlord, and takes {public}.")
    while all(hands):
        seat = len(moves) % 3
        player = (landlord + seat) % 3
        position = {"seat": SEATS[seat], "hand": spell(hands[player]), "moves": ";".join(moves)}
        move = ask("move", **position, public=public, bids=bids, level=LEVELS[player])["move"]
        print(f"{SEATS[seat]:<9}{LEVELS[player]:<11}{position['hand']:<21}{move}")
        moves.append(f"{seat},{move}")
        for card in "" if move == "pass" else move:
            hands[player].remove(card)
    print("The peasants win." if hands[landlord] else "The landlord wins.")


if __name__ == "__main__":
    main()
