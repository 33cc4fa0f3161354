import subprocess
import sys

import pytest
import yaml


def test_the_root_scripts_are_hydra_apps_and_bots_play_without_torch(tmp_path, root):
    def run(script, *arguments):
        command = [sys.executable, "-X", "importtime", root / script, *arguments]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True)

    assert "width: 512" in run("train.py", "model=paper", "--cfg", "job").stdout
    sweep = "--multirun", "agent=choice(random,greedy)", "deals=2", "out=结果 ${agent}"
    assert {"torch", "numba"} & set(run("evaluate.py", *sweep).stderr.split()) == {"numba"}
    assert sorted(path.parent.name for path in tmp_path.glob("*/result.json")) == [
        "结果 greedy",
        "结果 random",
    ]


def test_settings_can_be_added_and_deleted(cli):
    lines = cli("train", "+extra=7", "~seed", "out=结果(1)", "--cfg", "job").out.splitlines()
    assert {"extra: 7", "out: 结果(1)"} < set(lines)
    assert "seed: 0" not in lines


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("records=a,b.txt", "a,b.txt"),
        ("records=[2026]", "[2026]"),
        ("records=[2026] 三月(1).csv", "[2026] 三月(1).csv"),
        ("records=[c.txt,a,b.txt, [2026]]", ["c.txt", "a,b.txt", "[2026]"]),
        ("records='not,there'", "not,there"),
        ("init=range(2)", "range(2)"),
        ("out=[new] one,two", "[new] one,two"),
        ("out=[new]", "[new]"),
        ("player=007", "007"),
        ("player=[战队]O'Neil,Jr", "[战队]O'Neil,Jr"),
        ("columns.hand0=手牌 [1],(a=b)", {"hand0": "手牌 [1],(a=b)"}),
        ("columns=id=局号,rating0=1", {"id": "局号", "rating0": "1"}),
    ],
)
def test_paths_names_and_headers_are_taken_as_typed(cli, tmp_path, argument, value):
    for name in ("a,b.txt", "[2026]", "range(2)"):
        (tmp_path / name).touch()
    config = yaml.safe_load(cli("train", argument, "--cfg", "job").out)
    assert config[argument.partition("=")[0].partition(".")[0]] == value
