import re
import signal

import pytest

from doudizhu import Deal, read_records
from doudizhu.table.history import History


def play_by_hints(cli, capsys, monkeypatch, *options, games=1, bid=None):
    """Plays as a person would who always asks for the hint and follows it. Returns the screen."""
    screen = ""

    def answer(prompt):
        nonlocal screen
        shown = capsys.readouterr().out
        screen += shown + prompt + "\n"
        if prompt.startswith("Another game"):
            return "y" if screen.count("Another game") < games else "n"
        if bid and prompt.startswith("Your bid"):
            return bid
        hint = re.search(r"Hint: (.+)", shown)
        return hint[1] if hint else "h"

    monkeypatch.setattr("builtins.input", answer)
    outcome = cli("play", "--terminal", *options)
    assert outcome.code == 0
    return screen + outcome.out


@pytest.mark.parametrize("agent", ["random", "deeprocket"])
def test_whole_games_with_an_auction(cli, capsys, monkeypatch, history, agent):
    screen = play_by_hints(cli, capsys, monkeypatch, "--agent", agent, "--seed", 1, games=6)
    results = re.findall(r"You (win|lose) (\d+)", screen)
    total = sum(int(points) * (1 if word == "win" else -1) for word, points in results)
    assert len(results) == 6
    assert [game.aids for game in History().games()] == [["hints", "known deal"]] * 6
    assert f"Your total: {total:+}. To replay" in screen
    assert "Your bid" in screen
    assert "Refused" not in screen
    assert {"landlord", "peasant"} == set(re.findall(r"You are the (?:\w+ )?(\w+)\.", screen))


def test_three_passes_deal_again(cli, capsys, monkeypatch):
    screen = play_by_hints(
        cli, capsys, monkeypatch, "--agent", "rules", "--seed", 1, games=8, bid="p"
    )
    assert "Nobody bids" in screen
    assert "You are the landlord" not in screen


def test_each_refusal_has_its_reason(cli):
    typed = "pass\n55\n34\n3Z\n[/]\nunseen\n3\nquit\n"  # the hand is 34667888TTJQQKKAA22S
    screen = cli(
        "play", "--terminal", "--agent", "greedy", "--role", "landlord", "--seed", 7, typed=typed
    ).out
    for expected in (
        "Refused: the landlord has the lead and cannot pass",
        "and no 55",
        "'34' is not a combination",
        "'Z' in '3Z' is not a card",
        "'[/]'",
        "In the other two hands: 333 444 5555",
        "19 left   3",
    ):
        assert expected in screen


def test_cards_and_passes_in_other_notations(cli):
    options = "--agent", "greedy", "--role", "landlord", "--seed", 7
    plain = cli("play", "--terminal", *options, typed="66\npass\nS\n").out
    assert cli("play", "--terminal", *options, typed="6♠ 6♥\n不要\n小王\n").out == plain
    assert "18 left   66" in plain


def test_bad_bids_are_refused_and_the_end_of_input_quits(cli):
    outcome = cli("play", "--terminal", "--agent", "rules", "--seed", 0, typed="4\nyes\n")
    assert "'4' is not a legal bid" in outcome.out
    assert "'yes' is not a bid" in outcome.out
    assert outcome.code == 0


def test_the_other_hands_stay_hidden(cli):
    screen = cli(
        "play", "--terminal", "--agent", "rules", "--role", "landlord", "--seed", 7
    ).out.replace(" ", "")
    own, *others = Deal.shuffled(7).hands
    assert str(own + Deal.shuffled(7).public) in screen
    assert not any(str(hand) in screen for hand in others)


def test_robbing_and_doubling(cli, capsys, monkeypatch, history):
    options = "--agent", "rules", "--auction", "rob", "--seed", 1
    screen = play_by_hints(cli, capsys, monkeypatch, *options, games=4)
    records = list(read_records(history))
    total = sum(
        points
        for record in records
        for name, points in zip(record.agents, record.payoffs(), strict=True)
        if name != "rules"
    )
    assert f"Your total: {total:+}. To replay" in screen
    assert {(record.rules.auction, len(record.doubles)) for record in records} == {("rob", 3)}
    assert ("Call? [y/n]" in screen, "Rob? [y/n]" in screen, "Refused" in screen) == (
        True,
        True,
        False,
    )
    # Between the public cards and the question, nobody's choice is shown.
    before_choosing = re.findall(r"Public cards:(.*?)Double\?", screen, re.DOTALL)
    assert (len(before_choosing), "double" in "".join(before_choosing)) == (4, False)


@pytest.mark.parametrize(("call", "double"), [("y", "n"), ("叫地主", "不加倍"), ("Call", "pass")])
def test_words_for_calling_and_doubling(cli, call, double):
    options = "--agent", "greedy", "--bidder", "never", "--auction", "rob", "--seed", 1
    screen = cli("play", "--terminal", *options, typed=f"3\n{call}\n{double}\n").out
    assert "Refused: '3' is neither yes" in screen
    assert ("You    call" in screen, "You    no double" in screen) == (True, True)


@pytest.mark.parametrize(("typed", "saved"), [("quit\n", 0), ("pass\nquit\n", 1)])
def test_a_game_that_you_quit_after_playing_counts_as_lost(cli, monkeypatch, typed, saved):
    monkeypatch.setattr("secrets.randbelow", lambda _: 2)
    assert cli("play", "--terminal", "--agent", "greedy", "--role", "down", typed=typed).code == 0
    assert [game.points < 0 for game in History().fair_outcomes()] == [True] * saved


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows has no such signal")
def test_closing_the_terminal_leaves_the_game_too(cli, monkeypatch):
    def answer(prompt):
        if "Beat" in prompt and not asked:
            asked.append(prompt)
            return "pass"
        return signal.getsignal(signal.SIGHUP)(signal.SIGHUP, None)

    asked, before = [], signal.signal(signal.SIGHUP, signal.SIG_DFL)
    monkeypatch.setattr("builtins.input", answer)
    try:
        cli("play", "--terminal", "--agent", "greedy", "--role", "down", "--seed", 2)
    finally:
        signal.signal(signal.SIGHUP, before)
    assert [game.aids for game in History().games()] == [["known deal", "left"]]
