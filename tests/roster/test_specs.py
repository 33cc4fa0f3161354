from pathlib import Path

import pytest

from doudizhu.roster.specs import AgentSpec, Bot, Botzone, DouZero, Search, Weights, preset_for

NAMES = {
    "rules": Bot("rules"),
    "selfplay": Weights("selfplay"),
    "runs/mine": Weights("runs/mine"),
    "botzone": Weights("botzone"),
    "searching": Weights("searching"),
    "search": Search(),
    "search:score": Search("score"),
    "search:400": Search(effort=400),
    "search:win:8:C:/runs/7": Search("win", 8, Weights("C:/runs/7")),
    "douzero:baselines/wp": DouZero("baselines/wp"),
    "botzone:./c++ a+b": Botzone("./c++ a+b"),
}


@pytest.mark.parametrize("name", NAMES)
def test_a_name_parses_to_a_value_that_prints_as_the_name(name):
    spec = AgentSpec.parse(name)
    assert (spec.seats, str(spec)) == ((NAMES[name],) * 3, name)


def test_a_plus_joins_three_seats_unless_a_file_has_that_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert AgentSpec.parse("rules+a+a").seats == (Bot("rules"), Weights("a"), Weights("a"))
    Path("rules+a+a").touch()
    assert AgentSpec.parse("rules+a+a").sources == [Weights("rules+a+a")]


def test_only_paths_become_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert AgentSpec.parse("selfplay+search:8:run+douzero:nets").absolute().names == (
        "selfplay",
        f"search:8:{tmp_path / 'run'}",
        f"douzero:{tmp_path / 'nets'}",
    )


def test_a_spec_lists_the_weights_that_it_loads():
    files = AgentSpec.parse("search+rules+deeprocket").files()
    assert [path.name for path in files] == ["selfplay.safetensors", "deeprocket.safetensors"]


def test_a_botzone_program_in_any_seat_brings_its_rules():
    rules, mixed = map(AgentSpec.parse, ("rules", "rules+botzone:bot+rules"))
    assert (preset_for([rules], "douzero"), preset_for([rules, mixed])) == ("douzero", "botzone")
