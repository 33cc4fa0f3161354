"""A run's model card, from the files in its folder."""

import json
import re
from collections.abc import Iterator
from typing import Any

from doudizhu.support.files import read_json, write_bytes
from doudizhu.support.provenance import checksum
from doudizhu.training.config import SETTINGS_FILE
from doudizhu.training.run.folder import Run, with_absolute_paths

_METHODS = {
    "supervised": "It learned to predict the moves of games.",
    "selfplay": "It learned from games against itself.",
    "distill": "It learned how another network rates moves.",
    "bidding": "It learned to bid.",
}
_FOLDERS = re.compile(r"(?<![^:+])(?:[A-Za-z]:)?[/\\][^:+]*[/\\]")


def write_card(run: Run) -> None:
    """For a finished run. It is meant to be shared, so it leaves out the folders of files."""
    write_bytes(run.card, "\n".join([*_lines(run), ""]).encode(errors="backslashreplace"))


def _lines(run: Run) -> Iterator[str]:
    config, stored = run.config, read_json(run.folder / SETTINGS_FILE)
    start = "the weights of `init`" if config.init else "random weights"
    source = "the records of its settings" if config.has_records else "generated games"
    yield "# Model card\n"
    yield f"A Dou Dizhu model. {_METHODS[config.method]} It began with {start}, and its data were"
    yield f"{source}. Its strength against people has not been measured."
    for part in run.parts:
        yield f"\n## Weights{'' if part is run else f' for the role {part.config.role}'}\n"
        yield from _weights(part)
    yield "\n## Strength\n"
    yield from _strength(read_json(run.result), config.role)
    yield "\n## Settings\n"
    yield from _block(with_absolute_paths(config).used_settings())  # as `_FOLDERS` finds them
    yield "\n## Made with\n"
    yield from _block({"device": stored["device"], "ranks": stored["ranks"], **stored["versions"]})


def _weights(part: Run) -> Iterator[str]:
    report = read_json(part.report)
    facts = {
        "Kept at step": f"{report.get('step', 0):,} of {report['last_step']:,}",
        "SHA-256": checksum(part.weights),
    }
    if "weights" in report:  # not in a run of an earlier release
        facts["Number of weights"] = f"{report['weights']:,}"
        facts["Minutes of optimisation"] = f"{report['seconds'] / 60:,.1f}"
    if ratings := report.get("ratings"):
        facts["Players' ratings"] = f"{ratings[0]:.10g} to {ratings[-1]:.10g}"
    if "games" in report:
        facts["Games, of which a tenth was held out"] = f"{report['games']:,}"
    if (accuracy := part.accuracy()) is not None:
        facts["Held-out accuracy, in turns with a choice"] = f"{accuracy:.1%}"
    yield "| | |\n|---|---|"
    yield from (f"| {name} | {fact} |" for name, fact in facts.items())


def _strength(match: dict[str, Any], role: str) -> Iterator[str]:
    rival = "the bidder `logic`" if match["auction"] else "the `opponent` of its settings"
    yield f"It played {match['deals']:,} duplicate deals of seed {match['seed']} against {rival}."
    if role not in ("all", "each"):
        yield f"It took only the role {role}, and that opponent filled its other two seats."
    yield "These deals had no part in choosing the weights.\n"
    yield "| | Value | 95% interval |\n|---|---|---|"
    for name, form in (("wp", ".3f"), ("adp", "+.2f")):
        if match[name] is not None:
            low, high = match[f"{name}_ci"]
            yield f"| {name.upper()} | {match[name]:{form}} | {low:{form}} to {high:{form}} |"


def _block(values: dict[str, Any]) -> Iterator[str]:
    """Indented and on one line each, so that no text of a user's becomes markup."""
    for name, value in values.items():
        if value is not None:
            text = json.dumps(_without_folders(value), ensure_ascii=False)
            yield f"    {' '.join(name.split())}: {text}"


def _without_folders(value: object) -> object:
    if isinstance(value, list):
        return list(map(_without_folders, value))
    return _FOLDERS.sub("", value) if isinstance(value, str) else value
