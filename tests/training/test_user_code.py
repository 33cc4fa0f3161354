"""A run may use a user's code, but only the command line can have it imported."""

import json
import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize("form", ["{}", "rules+{}+rules"])
@pytest.mark.parametrize("setting", ["teacher", "opponent"])
def test_a_run_folder_cannot_have_code_imported(cli, fixture_dir, telltale, setting, form):
    name, sign = telltale
    shutil.copytree(fixture_dir / "v1_run", "run")
    Path("run/games.ddz").unlink()
    settings = json.loads(Path("run/run.json").read_text(encoding="utf-8"))
    settings["config"] |= {setting: form.format(name), "records": None}
    Path("run/run.json").write_text(json.dumps(settings), encoding="utf-8")
    assert f"to resume, give {setting}= again" in cli("train", "resume=run", "steps=99").err
    assert cli("evaluate", "agent=run", "deals=2").code == 0
    assert not sign.exists()


def test_a_teacher_and_an_opponent_may_be_code(cli, quick_run, telltale):
    name = "python:telltale.py:make"
    settings = f"teacher={name}", f"opponent={name}", "games=30", "out=run"
    assert cli("train", *quick_run, *settings, "steps=2", "checks=1").code == 0
    assert cli("train", "resume=run", f"opponent={name}", "steps=3").code == 0
    assert json.loads(Path("run/report.json").read_text(encoding="utf-8"))["last_step"] == 3
