"""The `doudizhu` command."""

import sys
from dataclasses import replace
from importlib import metadata
from typing import Annotated, Literal

import typer

from doudizhu.cli import analysis, poker, records
from doudizhu.cli.accuracy import accuracy
from doudizhu.cli.compare import compare
from doudizhu.cli.doctor import doctor
from doudizhu.cli.export import export
from doudizhu.cli.failures import plain_failures
from doudizhu.cli.output import JokersOption, NumbersOption
from doudizhu.cli.serve import AllowedHosts, Bidder, Host, Port, serve
from doudizhu.errors import DoudizhuError
from doudizhu.support.provenance import DISTRIBUTION

app = typer.Typer(
    help="A deep-learning Dou Dizhu agent: train it, evaluate it, play against it.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(records.app, name="records")
app.add_typer(poker.app, name="poker")
app.add_typer(analysis.app)
app.command()(accuracy)
app.command()(export)
app.command()(compare)
app.command()(serve)
app.command()(doctor)

# Hydra parses these commands' arguments itself, --help included.
_PASS_THROUGH = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"doudizhu {metadata.version(DISTRIBUTION)}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command(context_settings=_PASS_THROUGH)
def train(context: typer.Context) -> None:
    """Train the networks from game records, or by self-play."""
    from doudizhu.cli.hydra_apps import run_command, run_training

    run_command("train", run_training, context.args)


@app.command(context_settings=_PASS_THROUGH)
def evaluate(context: typer.Context) -> None:
    """Play a duplicate match between two agents, or a round robin."""
    from doudizhu.cli.hydra_apps import run_command, run_evaluation

    run_command("evaluate", run_evaluation, context.args)


@app.command()
def play(
    terminal: Annotated[
        bool, typer.Option("--terminal", help="Play here, not in a browser.")
    ] = False,
    agent: Annotated[
        str, typer.Option(help="The other seats: a bundled agent, a run's folder or weights.")
    ] = "search",
    bidder: Bidder = "auto",
    rules: analysis.Preset = "standard",
    auction: Annotated[
        str, typer.Option(help="points (叫分), or rob (抢地主 and 加倍).")
    ] = "points",
    port: Port = 8054,
    host: Host = "127.0.0.1",
    allowed_hosts: AllowedHosts = None,
    browser: Annotated[bool, typer.Option(help="Open the table in your browser.")] = True,
    role: Annotated[
        str | None, typer.Option(help="In the terminal: skip the auction, as landlord, down or up.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="In the terminal: repeat earlier deals.")] = None,
    jokers: JokersOption = None,
    numbers: NumbersOption = None,
) -> None:
    """Play against an agent, in your browser or in the terminal."""
    from doudizhu.game.auction import auction_of
    from doudizhu.game.rules import Rules
    from doudizhu.notation.cards import Notation
    from doudizhu.roster.specs import AgentSpec, parse_bidder, preset_for

    spec = AgentSpec.parse(agent)
    table_rules = replace(Rules.preset(preset_for([spec], rules)), auction=auction)
    auction_of(table_rules)  # refuses an unknown one
    if terminal:
        from doudizhu.terminal.game import play_in_terminal

        notation = Notation.of(jokers, numbers)
        play_in_terminal(spec, parse_bidder(bidder), role, table_rules, seed, notation)
    elif role is not None or seed is not None:
        raise DoudizhuError("--role and --seed go with --terminal; the page has its own choices")
    elif jokers or numbers:
        raise DoudizhuError("--jokers and --numbers go with --terminal; the pages have their own")
    else:
        from doudizhu.server.hosts import Hosts
        from doudizhu.server.launch import serve_table

        hosts = Hosts(host, allowed_hosts or ())
        serve_table(spec, parse_bidder(bidder), table_rules, hosts, port, opens_browser=browser)


@app.command()
def bot(
    agent: Annotated[str, typer.Option(help="Who plays.")] = "search",
    bidder: Bidder = "auto",
    protocol: Annotated[
        Literal["botzone", "ccgc"],
        typer.Option(help="Botzone's, or that of the Chinese university championship (二打一)."),
    ] = "botzone",
    one_shot: Annotated[
        bool, typer.Option("--one-shot", help="On Botzone: answer once; never ask to keep running.")
    ] = False,
) -> None:
    """Play for a contest's judge, on standard input and output."""
    from doudizhu.roster.specs import AgentSpec, parse_bidder
    from doudizhu.terminal.bot import run_botzone_bot, run_ccgc_bot

    if protocol == "botzone":
        run_botzone_bot(AgentSpec.parse(agent), parse_bidder(bidder), one_shot=one_shot)
    elif one_shot:
        raise DoudizhuError("--one-shot goes with --protocol botzone")
    else:
        run_ccgc_bot(AgentSpec.parse(agent), parse_bidder(bidder))


def main() -> None:
    with plain_failures():
        try:
            sys.exit(app(prog_name="doudizhu", standalone_mode=False) or 0)
        except typer.TyperException as error:
            message = error.format_message()
            if message.startswith("Usage:"):  # no command was given
                sys.exit(message)
            raise DoudizhuError(message) from None
