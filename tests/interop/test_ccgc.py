"""The championship's protocol, against a judge that knows the rules only as plain strings."""

import random
import subprocess
import sys
from collections import Counter

import pytest

from doudizhu import DoudizhuError, Move, load_agent, load_bidder
from doudizhu.agents.protocol import Agent
from doudizhu.interop.ccgc import CcgcBot
from tests import reference  # noqa: TID251

DEAL = "DEAL B" + ",".join(map(str, range(20, 37)))  # four each of 8, 9, T and J, and a queen


def letters(ids):
    return reference.ordered(reference.RANKS[max(card // 4, card - 39)] for card in ids)


def listed(ids):
    return ",".join(map(str, ids))


def has_plain_kickers(cards):
    """No solo kicker repeats a rank, and the jokers are not both kickers."""
    category = Move.parse(cards).category.name
    counts = Counter(str(Move.parse(cards).kickers))
    return "SOLO" not in category or (set(counts.values()) <= {1} and not counts["S"] & counts["B"])


def judge(players, rng):
    """One deal. Returns its moves as letters; none if all passed."""

    def tell(line, but=None):
        for seat, ask in players.items():
            assert seat == but or ask(line) == f"OK {line.split()[0]}"

    def answer_to(command, seat):
        line = players[seat](f"{command} WHAT")
        assert line.startswith(f"{command} {seat}")
        tell(line, but=seat)
        return [int(number) for number in line.split()[1][1:].split(",")]

    deck = rng.sample(range(54), 54)
    hands = {seat: set(deck[17 * place :][:17]) for place, seat in enumerate("ABC")}
    tell("INFO 1,2,1,100,10,2100,15")
    for seat, hand in hands.items():
        assert players[seat](f"DEAL {seat}{listed(sorted(hand))}") == "OK DEAL"
    stake, seat = 0, None
    for bidder in "ABCAB"[rng.randrange(3) :][:3]:
        (bid,) = answer_to("BID", bidder) if stake < 3 else [0]
        assert bid == 0 or stake < bid <= 3
        stake, seat = (bid, bidder) if bid else (stake, seat)
    if not seat:
        return []
    tell(f"LEFTOVER {seat}{listed(deck[51:])}")
    hands[seat].update(deck[51:])
    moves = []
    while all(hands.values()):
        ids = [card for card in answer_to("PLAY", seat) if card != -1]
        cards, to_beat = letters(ids), "".join(moves[-1:]) or "".join(moves[-2:])
        assert len(hands[seat] & set(ids)) == len(ids)
        if cards:
            assert cards in reference.standard_moves()
            assert has_plain_kickers(cards)
            assert not to_beat or reference.beats(cards, to_beat)
        assert cards or to_beat
        hands[seat] -= set(ids)
        moves.append(cards)
        seat, last = "BCA"["ABC".index(seat)], seat
    tell(f"GAMEOVER {last}")
    return moves


class Recorder(Agent):
    def __init__(self):
        self.views = []

    def act(self, view, rng=None):
        self.views.append(view)
        return max(view.legal_moves(), key=lambda move: len(move.kickers))


def bot_of(agent="greedy"):
    return CcgcBot(load_agent(agent) if isinstance(agent, str) else agent, load_bidder("logic"))


def test_many_deals_are_played_by_the_rules_and_the_agent_sees_each_as_it_was():
    recorder, rng, kickers = Recorder(), random.Random(0), 0
    players = {
        "A": bot_of("rules").answer,
        "B": bot_of("random").answer,
        "C": bot_of(recorder).answer,
    }
    for _ in range(300):
        recorder.views.clear()
        moves = judge(players, rng)
        kickers += sum(len(Move.parse(cards).kickers) > 1 for cards in moves if cards)
        for view in recorder.views:
            assert [str(move.cards) for move in view.moves] == moves[: len(view.moves)]
            assert (len(view.public), bool(view.bids)) == (3, True)
    assert kickers > 200


def test_the_command_plays_on_after_lines_that_it_does_not_understand():
    command = [sys.executable, "-m", "doudizhu", "bot", "--protocol", "ccgc", "--agent", "greedy"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:

        def ask(line):
            process.stdin.write(line.encode() + b"\r\n")
            process.stdin.flush()
            return process.stdout.readline().decode().strip()

        process.stdin.write(b"HELLO \x1b\xff\n\n" + b"INFO " * 1000 + b"\nPLAY WHAT\n")
        assert ask("DOUDIZHUVER 1.0") == "NAME doudizhu"
        players, rng = {"A": bot_of().answer, "B": ask, "C": bot_of().answer}, random.Random(1)
        assert sum(bool(judge(players, rng)) for _ in range(6)) >= 3
        out, err = process.communicate()
    assert (process.returncode, out) == (0, b"")
    first, second, third = err.decode().splitlines()
    assert first.startswith("Input line 1, 'HELLO \\x1b")
    assert second.endswith("was not understood: it is longer than 1,024 bytes")
    assert third == "Input line 4, 'PLAY WHAT', was not understood: no DEAL has come yet"


@pytest.mark.parametrize(
    ("played", "answer"),
    [
        ("0,1,2,4,5,6,8,9", "20,21,22,24,25,26,28,32"),  # 33344455
        ("0,1,2,4,5,6,52,53", "20,21,22,24,25,26,28,32"),  # both jokers as kickers
        ("0,1,2,3,4,5,6,7", "20,21,22,23"),  # no preset knows it
        ("52,53", "-1"),
    ],
)
def test_it_answers_whatever_the_judge_has_allowed(played, answer):
    bot = bot_of(Recorder())
    for line in (DEAL, "LEFTOVER A0,1,2", f"PLAY A{played}"):
        bot.answer(line)
    assert bot.answer("PLAY WHAT") == f"PLAY B{answer}"


def test_a_judge_may_repeat_our_own_turns_and_leave_out_passes():
    bot = bot_of()
    script = DEAL, "BID A3", "BID WHAT", "BID B0", "BID C0", "LEFTOVER A0,1,2", "PLAY A0"
    script += "PLAY WHAT", "PLAY B20", "PLAY A37", "PLAY WHAT", "ERROR C"
    answers = [answer for answer in map(bot.answer, script) if not answer.startswith("OK")]
    assert answers == ["BID B0", "PLAY B20", "PLAY B24,25,26,27"]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("DEAL B1,2,3", "17 cards"),
        (DEAL.replace("36", "54"), "0 to 53"),
        (DEAL.replace("36", "20"), "twice"),
        ("DEAL D1", "a seat"),
        ("BID A4", "4"),
        ("BID A1,2", "one number"),
        ("LEFTOVER A0,1,20", "none was dealt"),
        ("PLAY A0", "no LEFTOVER"),
        ("PLAY WHAT", "no LEFTOVER"),
        ("play what", "no such command"),
    ],
)
def test_a_refused_line_changes_nothing(line, reason):
    bot = bot_of()
    bot.answer(DEAL)
    with pytest.raises(DoudizhuError, match=reason):
        bot.answer(line)
    bot.answer("LEFTOVER B0,1,2")
    assert bot.answer("PLAY WHAT") == "PLAY B0"


def test_one_shot_is_for_botzone(cli):
    assert "--protocol botzone" in cli("bot", "--protocol", "ccgc", "--one-shot").err
