"""The `doudizhu` command."""

from typing import Annotated

import typer

from doudizhu.cli import poker, records
from doudizhu.cli.failures import plain_failures

app = typer.Typer(
    help="A deep-learning Dou Dizhu agent: train it, evaluate it, play against it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(records.app, name="records")
app.add_typer(poker.app, name="poker")

# Hydra parses these commands' arguments itself, --help included.
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


@app.command(context_settings=_PASS_THROUGH)
def train(context: typer.Context) -> None:
    """Train the networks from game records, or from generated games."""
    from doudizhu.cli.hydra_apps import run_command, run_training

    run_command("train", run_training, context.args)


@app.command(context_settings=_PASS_THROUGH)
def evaluate(context: typer.Context) -> None:
    """Play a duplicate match between two agents."""
    from doudizhu.cli.hydra_apps import run_command, run_evaluation

    run_command("evaluate", run_evaluation, context.args)


@app.command()
def play(
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Play in the terminal, the only table so far.")
    ] = False,
    agent: Annotated[
        str, typer.Option(help="The other seats: a bundled agent, a run's folder or weights.")
    ] = "deeprocket",
    role: Annotated[
        str | None, typer.Option(help="Skip the auction and play as landlord, down or up.")
    ] = None,
    rules: Annotated[str, typer.Option(help="standard, douzero or botzone.")] = "standard",
    seed: Annotated[int | None, typer.Option(help="Repeat the deals of an earlier game.")] = None,
) -> None:
    """Play against an agent."""
    from doudizhu.cli.terminal import play_in_terminal

    play_in_terminal(agent, role, rules, seed)


def main() -> None:
    with plain_failures():
        app(prog_name="doudizhu")
