"""What the installed package offers to programs, as one fact a line.

`python tests/released/surface.py > tests/released/COMMIT.txt`, run on a release, records what later
releases must keep. So this file uses the package only as an outside program would.
"""

import contextlib
import dataclasses
import enum
import inspect
import io
import json
import os
import re
import subprocess
import sys
import tempfile
import typing
import urllib.error
import urllib.request
from pathlib import Path

import numpy as np
import typer.main
import yaml

import doudizhu
import doudizhu.interop
import doudizhu.poker
from doudizhu.cli.main import app, main

GAME = (
    "Cards: 4456777889JKKAA2B;335567899TTJJKAA2;4456689TTJQQQK22S;33Q\n"
    "Game process: 0,33;1,55;2,66;0,77;1,AA;1,6;2,T;0,J;1,K;0,2;2,S;2,44;0,KK;2,22;2,89TJQK;2,QQ;"
    "0,AA;0,56789;1,789TJ;1,3;2,5"
)
POSITION = {"seat": "down", "hand": "339TJ2", "moves": GAME.split(": ")[-1][:-8], "public": "33Q"}
TINY_RUN = "steps=1 checks=1 check_deals=2 final_deals=2 batch_size=8 opponent=rules"
PRINTING_JSON = {
    "records check": "records check games.txt bad.txt",
    "advise": "advise " + " ".join(f"--{name} {value}" for name, value in POSITION.items()),
    "review": "review games.txt --agent search:16",
    "solve": "solve --hands 7KAA2S,558KK,78KA",
    "poker rank": "poker rank AhKhQh2c2d",
    "poker compare": "poker compare AhKd AsQc --board Ac7d7h2s9c",
    "poker cards": "poker cards AhKd2c 3s4s5s",
    "poker equity": "poker equity AhKh QsQd --board Qh7h2c9d",
    "poker holdem": "poker holdem --actions all-in,call",
    "poker holdem play": "poker holdem play --seed 1 --players 3",
    "poker holdem search": "poker holdem search --showdown --solutions 1",
    "poker stack": "poker stack",
    "poker flush": "poker flush",
    "poker flush --games": "poker flush --games 10",
    "poker flush --hand": "poker flush --hand 9c2c5c --hand Ah2h3s",
}
WRITING_FILES = {
    "match": "evaluate agent=rules deals=4",
    "auction": "evaluate agent=rules deals=4 auction=true",
    "round robin": "evaluate agents=[rules,greedy] deals=4",
    "supervised": f"train {TINY_RUN} teacher=rules games=50 model.width=2",
    "selfplay": f"train {TINY_RUN} method=selfplay selfplay.tables=4",
    "bidding": f"train {TINY_RUN} method=bidding",
}


def run(command, typed=""):
    """The standard output of `doudizhu COMMAND`."""
    before, out = (sys.argv, sys.stdin), io.StringIO()
    sys.argv, sys.stdin = ["doudizhu", *command.split()], io.StringIO(typed)
    try:
        with contextlib.redirect_stdout(out), contextlib.suppress(SystemExit):
            main()
    finally:
        sys.argv, sys.stdin = before
    return out.getvalue()


def python_names():
    state = doudizhu.Game().deal(seed=0)
    instances = [state, state.view(), doudizhu.ViewBatch.of(state.view())]
    attributes = {type(instance): list(vars(instance)) for instance in instances}
    for package in (doudizhu, doudizhu.interop, doudizhu.poker):
        for name in package.__all__:
            value, path = getattr(package, name), f"{package.__name__}.{name}"
            if inspect.isclass(value):
                yield from _class(path, value, attributes.get(value, []))
            else:
                yield from _function(path, value)
    result = doudizhu.MatchResult(np.array([[2, 2], [2, -2]]), np.array([[True, False]] * 2))
    yield from _class("doudizhu.MatchResult.wp()", type(result.wp()), [])
    yield from _class("doudizhu.Fault.cause", doudizhu.Fault.__annotations__["cause"], [])
    for name, (dtype, *_) in state.view().row.dtype.fields.items():
        yield f"doudizhu.View.row has {name} of {dtype}"


def _class(path, cls, attributes):
    yield f"{path} exists"
    for base in cls.__mro__[1:]:
        if base.__name__ in (*doudizhu.__all__, "ValueError", "int", "str", "tuple"):
            yield f"{path} is a {base.__name__}"
    if issubclass(cls, enum.Enum):
        yield from (f"{path}.{member.name} = {member.value!r}" for member in cls)
    elif inspect.isfunction(cls.__init__) and not inspect.isabstract(cls):
        yield from _function(path, cls)
    yield f"{path} leaves to subclasses {sorted(getattr(cls, '__abstractmethods__', ()))}"
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    ours = [base for base in cls.__mro__ if base.__module__.startswith("doudizhu")]
    names = {*attributes, *(field.name for field in fields), *(n for b in ours for n in vars(b))}
    for name in names:
        if re.fullmatch(r"[a-z]\w*|_repr_html_|__(len|iter|contains|add|sub|lt)__", name):
            member = getattr(cls, name, None)
            if (
                inspect.isfunction(member)
                or inspect.ismethod(member)
                or hasattr(member, "__wrapped__")
            ):
                yield from _function(f"{path}.{name}", member)
            else:
                yield f"{path}.{name} is an attribute"


def _function(path, function):
    parameters = inspect.signature(function).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty and p.name != "self"]
    yield f"{path} requires {required}"
    for place, parameter in enumerate(p for p in parameters if p.name != "self"):
        if parameter.kind != parameter.KEYWORD_ONLY:
            yield f"{path} takes {parameter.name} at place {place}"
        if parameter.kind in (parameter.KEYWORD_ONLY, parameter.POSITIONAL_OR_KEYWORD):
            is_literal = isinstance(parameter.default, int | str | tuple | None)
            default = repr(parameter.default) if is_literal else "..."
            yield f"{path} takes {parameter.name}={default}"


def commands(command=None, path="doudizhu"):
    command = command or typer.main.get_command(app)
    yield f"{path} requires {[one.name for one in command.params if one.required]}"
    for parameter in command.params:
        default = getattr(parameter.default, "value", parameter.default)
        for spelling in (*parameter.opts, *parameter.secondary_opts):
            yield f"{path} takes {spelling}={default!r}"
        hint = typing.get_type_hints(command.callback)[parameter.name]
        for kind in (hint, *typing.get_args(hint)):
            if isinstance(kind, enum.EnumType):
                yield from (f"{path} takes {parameter.opts[0]} {choice.value}" for choice in kind)
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from commands(subcommand, f"{path} {name}")


def settings():
    choices = ["model=compact", "model=paper"]
    choices += [f"method={method}" for method in ("supervised", "selfplay", "bidding")]
    for command in ["evaluate", *(f"train {choice}" for choice in choices)]:
        yield from _keys(command, yaml.safe_load(run(f"{command} --cfg job")), with_types=False)


def outputs():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        Path("games.txt").write_text(GAME)
        Path("bad.txt").write_text("0,33;1,44")
        for name, command in PRINTING_JSON.items():
            printed = run(f"{command} --json", typed="fold\n")
            yield from _keys(f"{name} --json", json.loads(printed.splitlines()[-1]))
        for name, command in WRITING_FILES.items():
            out = Path(name.replace(" ", "_"))
            run(f"{command} out={out}")
            for path in out.glob("[!.]*"):
                yield from _file(f"{name} writes {path.name}", path)
        run("records tensors games.txt --out planes.npz")
        with np.load("planes.npz") as arrays:
            for name, array in arrays.items():
                yield f"records tensors has {name} of {array.dtype} {array.shape}"


def _file(fact, path):
    yield fact
    if path.suffix == ".json":
        yield from _keys(fact, json.loads(path.read_text()))
    elif path.suffix == ".jsonl":
        yield from _keys(fact, json.loads(path.read_text().splitlines()[0]))
    elif path.suffix == ".csv":
        for place, column in enumerate(path.read_text().splitlines()[0].split(",")):
            yield f"{fact} has {column} at place {place}"


def routes():
    command = [sys.executable, "-m", "doudizhu", "play", "--no-browser", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = re.search(r"http\S+", server.stdout.readline())[0]
            for name, route, body in (
                ("a position", "advise", POSITION | {"rules": "botzone"}),
                ("the least", "advise", {"seat": "landlord", "hand": "33445677789JQKKAA28B"}),
                ("a bad hand", "advise", POSITION | {"hand": "3"}),
                ("no hand", "advise", {"seat": "up"}),
                ("a game", "review", {"record": GAME}),
                ("no game", "review", {"record": ""}),
            ):
                yield from _answer(f"POST /api/{route} of {name}", f"{url}api/{route}", body)
        finally:
            server.terminate()


def _answer(fact, url, body):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    request = urllib.request.Request(
        url, json.dumps(body).encode(), {"Content-Type": "application/json"}
    )
    try:
        response = opener.open(request, timeout=300)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        yield f"{fact} has status {response.status}, {response.headers['Content-Type']}"
        for line in response:
            yield from _keys(fact, json.loads(line))


def _keys(fact, value, path="", *, with_types=True):
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _keys(fact, item, f"{path}.{key}", with_types=with_types)
    elif isinstance(value, list):
        for item in value:
            yield from _keys(fact, item, f"{path}[]", with_types=with_types)
    if path:
        kind = {int: "number", float: "number"}.get(type(value), type(value).__name__)
        is_typed = with_types and value is not None
        yield f"{fact} has {path[1:]}" + f", a {kind}" * is_typed


PARTS = {part.__name__: part for part in (python_names, commands, settings, outputs, routes)}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data:
        os.environ["DOUDIZHU_DATA"] = data
        for title, part in PARTS.items():
            print(*(f"{title}: {fact}" for fact in sorted(set(part()))), sep="\n")
