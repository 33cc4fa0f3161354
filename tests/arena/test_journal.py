"""Carrying an evaluation on after an interruption."""

import sys

import pytest

from doudizhu.arena.journal import Journal
from doudizhu.arena.match import Match
from doudizhu.models.weights import save_weights

pytestmark = pytest.mark.usefixtures("undrawn_plots")

IMPORTING_AGENT = """
import early
class Mine:
    def __init__(self):
        with open("choice.txt") as file:
            self.choice = int(file.read().split()[-1])
    def act(self, view):
        import late
        return view.legal_moves()[self.choice]
"""


@pytest.mark.parametrize("players", ["agent=random", "agents=[random,greedy,rules]"])
def test_an_interrupted_evaluation_carries_on_to_the_same_files(
    cli, tmp_path, monkeypatch, players
):
    def play_or_stop(match, indices):
        calls.append(indices)
        if len(calls) == stop_at:
            raise KeyboardInterrupt
        return play(match, indices)

    command, play, calls, stop_at = (
        ["evaluate", players, "deals=110", "workers=1"],
        Match.play,
        [],
        0,
    )
    monkeypatch.setattr(Match, "batch_size", 50)
    monkeypatch.setattr(Match, "play", play_or_stop)
    cli(*command, "out=whole")
    batches, calls, stop_at = len(calls), [], len(calls)
    assert "repeat the command with out=cut" in cli(*command, "out=cut").err
    with (tmp_path / "cut" / "unfinished.journal").open("ab") as file:
        file.write(b'123 {"outcomes":[[')
    assert "with seed=0" in cli(*command, "seed=1", "out=cut").err

    calls, stop_at = [], 0
    assert (cli(*command, "out=cut").code, len(calls), batches > 1) == (0, 1, True)
    whole, cut = (
        {f.name: f.read_bytes() for f in (tmp_path / d).iterdir()} for d in ("whole", "cut")
    )
    assert whole == cut


@pytest.mark.parametrize("batch_size", [2, 10])
def test_batches_of_another_size_are_carried_on(cli, tmp_path, monkeypatch, batch_size):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command = ["evaluate", "agents=[random,greedy,rules]", "deals=9", "workers=1"]
    monkeypatch.setattr(Match, "batch_size", 4)
    cli(*command, "out=whole")
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "remove", interrupt)
        cli(*command, "out=cut")
    monkeypatch.setattr(Match, "batch_size", batch_size)
    monkeypatch.setattr(Match, "play", interrupt)
    assert cli(*command, "out=cut").code == 0
    whole, cut = ((tmp_path / name / "result.json").read_text() for name in ("whole", "cut"))
    assert whole == cut


@pytest.mark.parametrize("agent", ["mine", "rules+mine+rules", "search:1:mine"])
def test_an_evaluation_is_not_carried_on_with_other_weights(
    cli, tmp_path, monkeypatch, untrained_selfplay, agent
):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    command = ["evaluate", f"agent={agent}", "deals=2", "out=m"]
    save_weights(tmp_path / "mine", untrained_selfplay(seed=0), {})
    with monkeypatch.context() as patch:
        patch.setattr(Journal, "remove", interrupt)
        cli(*command)
    save_weights(tmp_path / "mine", untrained_selfplay(seed=1), {})
    assert "with other weights" in cli(*command).err
    save_weights(tmp_path / "mine", untrained_selfplay(seed=0), {})
    assert cli(*command).code == 0


@pytest.mark.parametrize(
    ("agent", "edited"),
    [
        ("python:mine.py:Mine", "early.py"),
        ("python:mine.py:Mine", "late.py"),
        ("python:mine.py:Mine", "choice.txt"),
        ("python:mine:Mine", "mine.py"),
    ],
)
def test_an_evaluation_is_not_carried_on_after_an_edit_of_what_the_agent_uses(
    cli, tmp_path, write_code, agent, edited
):
    def evaluate():
        for name in [*sys.modules]:  # as in a new process
            if name.startswith(("mine", "early", "late")):
                del sys.modules[name]
        return cli("evaluate", f"agent={agent}", "deals=20", "out=m")

    def interrupt(*arguments):
        raise KeyboardInterrupt

    write_code(IMPORTING_AGENT)
    for name in ("early.py", "late.py", "choice.txt"):
        write_code("0", name)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Journal, "remove", interrupt)
        evaluate()
    before = (path := tmp_path / edited).read_text()
    path.write_text(f"{before}\n-1")
    refusal = "played otherwise" if edited == "choice.txt" else f"other code in {path}"
    assert refusal in evaluate().err
    path.write_text(before)
    assert evaluate().code == 0
