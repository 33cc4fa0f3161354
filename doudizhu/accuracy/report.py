"""Accuracy as JSON and as tables: the `accuracy` command's, and a run's on its held-out games."""

from typing import Any

from rich import box
from rich.table import Column, Table

from doudizhu.accuracy.tally import ALL, GROUPINGS, Accuracy, Group
from doudizhu.support.progress import PlainConsole

_TITLES = {"top1": "Top 1", "top3": "Top 3", "action": "Action", "kickers": "Kickers"}
_HELD_OUT_COLUMNS = {  # a key of report.json, with its measure and its title
    "policy": ("action_or_forced", "Policy, all"),
    "policy_with_choice": ("action", "with a choice"),
    "kicker": ("kickers_or_forced", "Kickers, all"),
    "kicker_with_choice": ("kickers", "with a choice"),
}


def summary(accuracy: Accuracy) -> dict[str, Any]:
    def figures(group: Group) -> dict[str, Any]:
        found: dict[str, Any] = {
            "decisions": accuracy.count("top1", group),
            "action_decisions": accuracy.count("action", group),
            "kicker_decisions": accuracy.count("kickers", group),
        }
        for measure in _TITLES:
            found[measure] = accuracy.mean(measure, group)
            found[f"{measure}_ci"] = accuracy.interval(measure, group)
        return found | {"loss": accuracy.mean("loss", group)}

    by_group = {
        f"by_{name}": {str(group): figures(group) for group in groups}
        for name, groups in accuracy.groupings().items()
    }
    return {"games": accuracy.games, **figures(ALL), **by_group}


def print_accuracy(agent: str, accuracy: Accuracy) -> None:
    out = PlainConsole()
    out.print(f"{agent} beside the recorded moves of {accuracy.games:,} games", style="bold")
    overall = _table("", "Decisions", "Agreement", "95% interval")
    for measure, title in _TITLES.items():
        if count := accuracy.count(measure):
            share = percent(accuracy.mean(measure))
            overall.add_row(title, f"{count:,}", share, _interval(accuracy, measure, ALL))
    out.print(overall)
    out.print(_table_by_group(accuracy))


def held_out_summary(accuracy: Accuracy) -> dict[str, dict[str, float | None]]:
    return {
        role: {key: accuracy.mean(measure, role) for key, (measure, _) in _HELD_OUT_COLUMNS.items()}
        for role in (*GROUPINGS["role"], ALL)
    }


def held_out_table(accuracy: Accuracy) -> Table:
    table = _table("Role", *(title for _, title in _HELD_OUT_COLUMNS.values()))
    for role, shares in held_out_summary(accuracy).items():
        table.add_row(role, *map(percent, shares.values()), style="bold" if role == ALL else None)
    return table


def percent(share: float | None) -> str:
    return "-" if share is None else f"{share:.1%}"


def _table_by_group(accuracy: Accuracy) -> Table:
    top1, *others = _TITLES.values()
    table = _table("", "Decisions", top1, "Interval", *others)
    for groups in accuracy.groupings().values():
        for group in groups:
            if count := accuracy.count("top1", group):
                first, *rest = (percent(accuracy.mean(measure, group)) for measure in _TITLES)
                interval = _interval(accuracy, "top1", group)
                table.add_row(str(group).replace("_", " "), f"{count:,}", first, interval, *rest)
        table.add_section()
    return table


def _interval(accuracy: Accuracy, measure: str, group: Group) -> str:
    return " to ".join(f"{100 * end:.1f}" for end in accuracy.interval(measure, group) or ())


def _table(first: str, *titles: str) -> Table:
    columns = (Column(title, justify="right") for title in titles)
    return Table(first, *columns, box=box.SIMPLE_HEAD, padding=(0, 0, 0, 1))
