import json
from pathlib import Path

import pytest

import doudizhu
from doudizhu import Agent, Bidder, DoudizhuError, duplicate_match, load_agent, load_bidder
from doudizhu.roster.specs import AgentSpec, Weights

pytestmark = pytest.mark.usefixtures("undrawn_plots")

PLAYERS = """
from doudizhu import Agent, Bidder, Move, load_agent
RULES = load_agent("rules")

class Single(Agent):
    def act(self, view):
        return RULES.act(view)

class Batched(Agent):
    def act_batch(self, views, rng):
        return RULES.act_batch(views, rng).tolist()

class Unrelated:
    def act(self, view, rng):
        return RULES.act(view, rng)

class WithOptions(Agent):
    def act(self, view, resigns=False, **options):
        return None if resigns else RULES.act(view)

class Renamed(Agent):
    def act(self, view, generator):
        return RULES.act(view, generator.spawn(1)[0])

def made():
    return RULES

class Bold(Single, Bidder):
    def bid(self, hand, auction):
        return 3

class Passes(Agent):
    def act(self, view):
        return Move.parse("pass")

class Text(Agent):
    def act(self, view):
        return str(RULES.act(view))

class Divides(Agent):
    def act(self, view):
        return 1 / 0 if len(view.hand) < 5 else RULES.act(view)

class BatchDivides(Agent):
    def act_batch(self, views, rng):
        return [Divides().act(view).cards.packed for view in views]

class BatchOfMoves(Agent):
    def act_batch(self, views, rng):
        return [RULES.act(view) for view in views]

class BatchOfNumbers(Agent):
    def act_batch(self, views, rng):
        return [-1] * len(views)

class Overbids(Bidder):
    def bid(self, hand, auction):
        return 4

class Robs(Single):
    def bid(self, hand, auction):
        return int(type(auction).__name__ == "RobAuction")
    def double(self, doubling):
        return len(doubling.hand) == 20

class DoublesInWords(Robs):
    def double_batch(self, doublings):
        return ["yes"] * len(doublings)

class Mute(Bidder):
    def bid_batch(self, hands, auctions):
        return [None] * len(hands)

class BidDivides(Bidder):
    def bid_batch(self, hands, auctions):
        return [1 // 0 if auction.bids else 0 for auction in auctions]
"""


@pytest.fixture(autouse=True)
def players(write_code):
    write_code(PLAYERS)


@pytest.mark.parametrize(
    "name", ["Single", "Batched", "Unrelated", "WithOptions", "Renamed", "made"]
)
def test_an_agent_of_any_form_plays_its_own_moves(name):
    mine, rules, greedy = map(load_agent, [f"python:mine.py:{name}", "rules", "greedy"])
    ours, expected = (duplicate_match(one, greedy, deals=5).points for one in (mine, rules))
    assert (ours == expected).all()


def test_the_commands_take_an_agent_and_a_bidder(cli):
    name = "python:mine.py:Bold"
    assert cli("evaluate", f"agent={name}", "auction=true", "deals=3", "out=match").code == 0
    result = json.loads(Path("match/result.json").read_text(encoding="utf-8"))
    assert list(result["checksums"]["weights"]) == [name]
    assert cli("records", "generate", "--agent", name, "--games", 2, "--out", "g.jsonl").code == 0
    assert {game.agents for game in doudizhu.read_records("g.jsonl")} == {(name,) * 3}
    table = cli("play", "--terminal", "--agent", name, "--bidder", name, "--seed", 1, typed="0\n")
    assert (table.code, "bid 3" in table.out) == (0, True)


def test_a_bidder_that_can_double_is_asked_to_rob(cli):
    command = "records", "generate", "--auction", "rob", "--games", 2, "--out", "g.jsonl"
    assert cli(*command, "--agent", "python:mine.py:Robs").code == 0
    games = {(game.bids, game.doubles) for game in doudizhu.read_records("g.jsonl")}
    assert games == {((1, 1, 1, 1), (True, False, False))}
    error = cli(*command, "--force", "--bidder", "python:mine.py:DoublesInWords").err
    assert "whether to double is a bool\nThe position: Doubling(0, Hand.parse(" in error


def test_an_agent_that_can_bid_does_so_itself(cli):
    cli("evaluate", "agent=python:mine.py:Bold", "auction=true", "deals=3", "out=match")
    games = list(doudizhu.read_records("match/games.jsonl"))
    assert [max(game.bids) for game in games] == [3] * 9


@pytest.mark.parametrize(
    ("setting", "parts"),
    [
        ("agent=Passes", ["Passes broke the rules", "cannot pass", "View.of('landlord'"]),
        ("agent=Text", ["Text returned '", "(of type str), but act must return a Move", "View.of"]),
        ("agent=Divides", ["in act\n    return 1 / 0", "ZeroDivisionError", "View.of"]),
        ("agent=BatchDivides", ["in act_batch", "ZeroDivisionError", "View.of"]),
        ("agent=BatchOfMoves", ["returned [Move(", "cards.packed", "View.of"]),
        ("agent=BatchOfNumbers", ["broke the rules", "View.of"]),
        ("agent=Overbids", ["has no act(view) method"]),
        ("bidder=Single", ["has no bid(hand, auction) method"]),
        ("bidder=Overbids", ["Overbids broke the rules", "Hand.parse(", "Auction(bids=())"]),
        ("bidder=Mute", ["returned None, but a bid is an int", "Auction(bids=())"]),
        ("bidder=BidDivides", ["in bid_batch", "ZeroDivisionError", "Auction(bids=(0"]),
    ],
)
def test_a_failure_is_reported_with_the_position_and_no_frame_of_ours(cli, setting, parts):
    outcome = cli("evaluate", "agent=rules", setting.replace("=", "=python:mine.py:"), "deals=4")
    assert (outcome.code, [part for part in parts if part not in outcome.err]) == (1, [])
    assert str(Path(doudizhu.__file__).parent) not in outcome.err


def position_in(report):
    names = {"View": doudizhu.View, "Rules": doudizhu.Rules}
    return eval(report.rpartition("The position: ")[2], names)


@pytest.mark.parametrize("name", ["Divides", "BatchDivides"])
def test_the_reported_position_is_code_that_fails_again(cli, name):
    name = f"python:mine.py:{name}"
    report = cli("evaluate", f"agent={name}", "deals=4", "rules=douzero", "bidder=logic").err
    view = position_in(report)
    assert len(view.hand) < 5
    with pytest.raises(DoudizhuError) as again:
        load_agent(name).act(view)
    assert report.endswith(str(again.value))


def test_the_reported_position_keeps_the_bids_of_a_robbed_auction():
    state = doudizhu.State(
        doudizhu.Deal.shuffled(0), (), doudizhu.Rules(auction="rob"), (1, 1, 0, 1)
    )
    with pytest.raises(DoudizhuError) as failure:
        load_agent("python:mine.py:Passes").act(state.view())
    view = position_in(str(failure.value))
    assert (view.hand, view.bids) == (state.hands[0], (1, 1, 0, 1))


def test_in_python_an_exception_keeps_its_type_and_gains_the_position():
    class Divides(Agent):
        def act(self, view):
            return 1 / 0

    with pytest.raises(ZeroDivisionError, match=r"The position: View.of\('landlord'"):
        duplicate_match(Divides(), load_agent("rules"), deals=2)


@pytest.mark.parametrize("base", [Agent, Bidder])
def test_a_subclass_must_write_one_of_the_two_methods(base):
    with pytest.raises(TypeError, match="abstract"):
        type("Idle", (base,), {})()


@pytest.mark.parametrize("load", [load_agent, load_bidder])
def test_a_bare_python_file_is_not_run_and_not_called_damaged(telltale, load):
    with pytest.raises(DoudizhuError, match=r"write python:telltale\.py:NAME"):
        load("telltale.py")
    assert not telltale[1].exists()


def test_code_takes_single_seats():
    names = ("python:pack.age:A", "python:c/b.py:B", "rules")
    assert AgentSpec.parse("+".join(names)).names == names
    assert AgentSpec.parse("python:c++/b.py:B").names == ("python:c++/b.py:B",) * 3


def test_a_path_that_looks_like_code_is_a_path(telltale):
    path = Path("python:telltale.py:make")
    for spec in (path, str(Weights.of_run(path))):
        with pytest.raises(DoudizhuError, match="unknown agent"):
            load_agent(spec)
    assert not telltale[1].exists()
