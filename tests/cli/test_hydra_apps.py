import subprocess
import sys


def test_the_root_scripts_are_hydra_apps(tmp_path, root):
    def run(script, *arguments):
        command = [sys.executable, root / script, *arguments]
        return subprocess.run(
            command, cwd=tmp_path, check=True, capture_output=True, text=True
        ).stdout

    assert "width: 512" in run("train.py", "model=paper", "--cfg", "job")
    run("evaluate.py", "--multirun", "agent=choice(random,greedy)", "deals=2", "out=结果 ${agent}")
    assert sorted(path.parent.name for path in tmp_path.glob("*/result.json")) == [
        "结果 greedy",
        "结果 random",
    ]


def test_settings_can_be_added_and_deleted(cli):
    lines = cli("train", "+extra=7", "~seed", "out=结果(1)", "--cfg", "job").out.splitlines()
    assert {"extra: 7", "out: 结果(1)"} < set(lines)
    assert "seed: 0" not in lines
