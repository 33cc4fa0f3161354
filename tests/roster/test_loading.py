from pathlib import Path

import pytest

from doudizhu import DoudizhuError, load_agent


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("rule", "unknown agent 'rule'; choose from random, greedy, rules, deeprocket"),
        ("", "unknown agent ''"),
        ("x" * 5000, "unknown agent"),
        ("search:fast", r"write search\[:win\|score\]"),
        ("search:0", "effort must be 1 to 10,000"),
        ("search:deeprocket", "needs the weights of a self-play run"),
        ("bidnet", "plays no cards"),
        ("douzero:nowhere", "holds no landlord.ckpt"),
        ("botzone:no-such-program --fast", "no program that can run"),
        ("botzone:'unclosed", "cannot read the command"),
        ("rules+greedy", "must name three agents"),
        (Path(__file__).parent, "holds no weights.safetensors"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_unknown_agents_are_refused(spec, message):
    with pytest.raises(DoudizhuError, match=message):
        load_agent(spec)
