import pytest

MISTAKES = {
    "records check missing.txt": "missing.txt: no such file or folder",
    "records stats empty.txt": "the file is empty",
    "records convert empty.txt --out a.txt": "no usable games",
    "records convert games.txt --out a.xlsx": "must end in .txt",
    "records convert games.txt --out ./games.txt": "one of the inputs",
    "records convert games.txt --out games.txt/a.txt": "games.txt",
    "records tensors games.txt --out a.txt": "must end in .npz",
    "records generate --agent nobody --out a.txt": "unknown agent 'nobody'",
    "records generate --seed -1 --out a.txt": "seed must be",
    "evaluate agent=nobody": "unknown agent 'nobody'",
    "evaluate agent=games.txt": "not a safetensors file",
    "evaluate deals=0": "deals must be between 2 and",
    "evaluate workers=0": "workers must be between",
    "evaluate rules=mine": "unknown rules 'mine'",
    "evaluate agent=rules device=cuda:99": "device=cuda:99",
    "evaluate agent=rules out=games.txt": "is a file",
    "evaluate agent=rules out=.": "already holds result.json",
    "train minutes=abc": "minutes: Value 'abc'",
    "train minutes=-1": "minutes must be a number above 0",
    "train minutes=nan": "minutes must be a number above 0",
    "train minuets=1": "unknown setting 'minuets'",
    "train +minuets=1": "unknown setting 'minuets'",
    "train minutes": "write settings as name=value",
    "train ~minutes": "minutes",
    "train seed=${nothing}": "seed: Interpolation key 'nothing'",
    "train seed=1,2": "seed=1,2",
    "train model=huge": "choose from compact, paper",
    "train model.width=0": "model.width must be between",
    "train method=magic": "choose from bidding, distill, selfplay, supervised",
    "train role=peasant": "unknown role 'peasant'",
    "train device=cuda:99": "device=cuda:99",
    "train records=对局(1).txt": "对局(1).txt: no such file",
    "train teacher=nobody": "unknown agent 'nobody'",
    "train method=selfplay records=games.txt": "are for method=supervised",
    "train method=bidding role=up": "are for method=supervised",
    "train player=p01": "go with records=",
    "train records=games.txt columns.hands=手牌": "'hands'",
    "train records=games.txt columns=id=": "FIELD=HEADER",
    "train records=a,b.txt": "quote the value: \"key='value1,value2'\"",
    "train records=games.txt epochs=0": "epochs must be a number above 0",
    "train method=selfplay select_by=loss": "needs games to hold out",
    "accuracy missing.txt": "no such file",
    "accuracy games.txt --agent nobody": "unknown agent 'nobody'",
    "accuracy games.txt --agent bidnet": "plays no cards",
    "accuracy games.txt --agent rules --player p01": "p01",
    "accuracy games.txt --agent rules --seed -1": "seed must be",
    "train method=selfplay selfplay.gae_lambda=2": "selfplay.gae_lambda must be between 0 and 1",
    "train init=selfplay": "with method=selfplay",
    "train model=null": "model=null\nConfig group override must be a string",
    "train model=[1]": "cannot use model=[1]",
    "train model=(": "cannot read 'model=('",
    "train +seed=1": "Either remove + prefix: 'seed=1'",
    "train --resolve": "in conjunction with --cfg",
    "train +model.widht=8": "unknown setting 'model.widht'",
    "records check ~nobody-at-all/x": "no such file",
    "records generate --device cuda:99 --out a.txt": "device=cuda:99",
    "evaluate agent=~nobody-at-all": "unknown agent",
    "evaluate out=": "names no folder",
    "train init=rules": "has no weights",
    "train init=deeprocket model=paper": "another shape",
    "train init=deeprocket recipe=paper": "another shape",
    "train resume=nowhere": "cannot resume nowhere",
    "train method=bidding bidding.critic=deeprocket": "self-play run, and deeprocket is none",
    "train method=bidding bidding.critic=rules": "bidding.critic must be",
    "train method=bidding init=selfplay": "with method=selfplay",
    "train method=selfplay init=selfplay selfplay.shape.width=8": "multiple of the 384",
    "evaluate --out x": "write settings as name=value",
    "evaluate agents=rules,greedy": "To use it as a list, use key=[value1,value2]",
    "evaluate deal_file=": "names no file",
    "review games.txt --agent search:1": "effort of 16 or more",
    "solve": "Missing option '--hands'",
    "records generate --games many --out a.txt": "'--games'",
    "train init=bidnet": "with method=bidding",
    "train opponent=botzone:true": "cannot take part in a run",
    "evaluate agents=[rules]": "2 to 20 different agents",
    "evaluate agents=[rules,greedy] opponent=random": "takes the place of agent= and opponent=",
    "evaluate agents=[rules,rules]": "2 to 20 different agents",
    "evaluate agents=[rules,greedy] auction=true": "without an auction",
    "evaluate agent=rules bidder=nobody": "unknown bidder 'nobody'",
    "evaluate agent=rules bidder=selfplay": "is no bidding network",
    "evaluate deal_file=empty.txt": "no usable games",
    "solve --hands 33": "two or three hands",
    "solve --hands 333,33": "not from one deck",
    "solve --hands 3,4 --turn up": "no up peasant",
    "solve --hands 3,4 --to-beat 56": "'56' is not a combination",
    "solve --hands 3,4 --effort 0": "effort must be between",
    "advise --seat down --hand 33 --moves 0,4": "holds 17 cards, but the hand has 2",
    "review games.txt --game 20": "no game number 20; found 19",
    "review empty.txt": "the file is empty",
    "review games.txt --html games.txt": "write to another file",
    "review games.txt --agent rules": "does not search",
    "play --seed 1": "go with --terminal",
    "play --port 0 --agent nobody": "unknown agent 'nobody'",
    "play --terminal --agent nobody": "unknown agent 'nobody'",
    "play --terminal --role king": "unknown role 'king'",
}


@pytest.mark.parametrize("command", MISTAKES)
def test_a_mistake_gets_a_short_message_and_changes_no_file(cli, tmp_path, paper_games, command):
    files = {"empty.txt": b"", "games.txt": paper_games.read_bytes(), "result.json": b"{}"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    outcome = cli(*command.split())
    assert outcome.code == 1
    assert MISTAKES[command] in outcome.err
    assert outcome.err.startswith("Error: ")
    assert len(outcome.err.splitlines()) <= 2
    assert {path.name: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == files


@pytest.mark.parametrize("options", [[], ["--multirun"]])
def test_a_bug_is_not_passed_off_as_a_mistake(cli, monkeypatch, options):
    def evaluate(_):
        raise ValueError("a bug")

    monkeypatch.setattr("doudizhu.arena.evaluate.evaluate", evaluate)
    with pytest.raises(ValueError, match="a bug"):
        cli("evaluate", *options)
