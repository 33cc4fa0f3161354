"""The list of poker commands."""

import typer

from doudizhu.cli.poker import flush, hands, holdem, stack

app = typer.Typer(
    help="Poker hands, Texas Hold'em, stacked decks and Three Card Flush.",
    no_args_is_help=True,
)
for command in (
    hands.rank,
    hands.compare,
    hands.cards,
    hands.equity,
    holdem.holdem,
    stack.stack,
    flush.flush,
):
    app.command()(command)
