"""The table of `compare`: as text, as rows for a spreadsheet, and with the learning curves."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from rich import box
from rich.table import Column, Table

from doudizhu.arena.report.plots import plot_text, save_plot
from doudizhu.support.files import write_bytes
from doudizhu.support.progress import PlainConsole
from doudizhu.support.spreadsheet import write_csv
from doudizhu.training.experiments import FIGURES, Group
from doudizhu.training.run.curves import read_curves

FILES = ("compare.csv", "compare.json", "curves.png")
_COLUMNS = {"accuracy": ("Accuracy", ".1%"), "wp": ("WP", ".3f"), "adp": ("ADP", "+.2f")}
_DASHES = ("-", "--", ":", "-.")  # for each time that the ten colours are used up
_CURVES = ("loss/policy", "held_out_loss", "arena/wp")
_WIDTH_OF_FIGURES = 53  # with the seeds


def summary(groups: Sequence[Group]) -> dict[str, Any]:
    return {"groups": [group.summary() for group in groups]}


def print_groups(groups: Sequence[Group]) -> None:
    """Settings have a column each if their names fit, and otherwise a line each."""
    names, rows, out = list(groups[0].settings), summary(groups)["groups"], PlainConsole()
    is_wide = len(names) > 1 and len(" ".join(names)) > out.width - _WIDTH_OF_FIGURES
    shown = [name for name in FIGURES if any(row[name] is not None for row in rows)]
    table = Table(
        *(Column(name, overflow="fold") for name in (["Settings"] if is_wide else names)),
        *(
            Column(one, justify="right", no_wrap=True)
            for one in ("Seeds", *(_COLUMNS[name][0] for name in shown))
        ),
        box=box.SIMPLE_HEAD,
        padding=(0, 0),
        leading=is_wide,
    )
    for group, row in zip(groups, rows, strict=True):
        settings = ["\n".join(_named(group))] if is_wide else map(_text, group.settings.values())
        seeds = len({trial.seed for trial in group.trials if trial.figures})
        table.add_row(*settings, str(seeds), *(_cell(row, name) for name in shown))
    out.print(table)
    out.print("Intervals are 95%, over seeds. With one seed they cover only the luck of the deals.")
    if unfinished := [folder for row in rows for folder in row["unfinished"]]:
        out.print(f"Left out, as unfinished: {', '.join(unfinished)}")


def csv_rows(groups: Sequence[Group]) -> Iterator[list[object]]:
    figures = (f"{name}{end}" for name in FIGURES for end in ("", "_low", "_high"))
    yield [*groups[0].settings, "runs", *figures]
    for row in summary(groups)["groups"]:
        settings = (
            _text(one) if isinstance(one, list) else one for one in row["settings"].values()
        )
        cells = (
            one for name in FIGURES for one in (row[name], *(row[f"{name}_ci"] or (None, None)))
        )
        yield [*settings, len(row["runs"]) - len(row["unfinished"]), *cells]


def write_comparison(groups: Sequence[Group], folder: Path) -> None:
    as_csv, as_json, chart = (folder / name for name in FILES)
    write_csv(as_csv, csv_rows(groups))
    write_bytes(as_json, json.dumps(summary(groups), indent=2).encode() + b"\n")
    _write_curves(groups, chart)


def _write_curves(groups: Sequence[Group], path: Path) -> None:
    """A line for each run, in its group's colour. Matches have none."""
    runs = [
        (place, read_curves(log))
        for place, group in enumerate(groups)
        for trial in group.trials
        for log in trial.logs
    ]
    if not (names := [name for name in _CURVES if any(name in curves for _, curves in runs)]):
        path.unlink(missing_ok=True)  # that of an earlier comparison
        return
    figure, lines = Figure((4 * len(names) + 1, 4 + 0.2 * len(groups)), layout="constrained"), {}
    for axes, name in zip(figure.subplots(1, len(names), squeeze=False)[0], names, strict=True):
        for place, curves in runs:
            if curve := curves.get(name):
                marker = "" if name.startswith("loss/") and len(curve) > 1 else "."
                (lines[place],) = axes.plot(
                    list(curve),
                    list(curve.values()),
                    color=f"C{place}",
                    linestyle=_DASHES[place // 10 % len(_DASHES)],
                    marker=marker,
                    alpha=0.8,
                )
        axes.set(title=name, xlabel="step")
        axes.grid(color="0.9")
    labels = [plot_text(" ".join(_named(groups[place]))[:120]) or "all runs" for place in lines]
    figure.legend(list(lines.values()), labels, loc="outside lower center")
    save_plot(figure, "Learning curves", path)


def _named(group: Group) -> Iterator[str]:
    return (f"{name}={_text(value)}" for name, value in group.settings.items() if value is not None)


def _text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _cell(row: dict[str, Any], name: str) -> str:
    form = _COLUMNS[name][1]
    if row[name] is None:
        return "-"
    ends = " to ".join(format(end, form) for end in row[f"{name}_ci"] or ())
    return format(row[name], form) + (f"\n{ends}" if ends else "")
