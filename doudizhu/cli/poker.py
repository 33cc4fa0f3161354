"""The `doudizhu poker` commands. Each imports its kernels only when it runs."""

import typer

from doudizhu.cli import poker_flush, poker_hands, poker_holdem, poker_stack

app = typer.Typer(
    help="Poker hands, Texas Hold'em, stacked decks and Three Card Flush.",
    no_args_is_help=True,
)
for command in (
    poker_hands.rank,
    poker_hands.compare,
    poker_hands.cards,
    poker_hands.equity,
    poker_holdem.holdem,
    poker_stack.stack,
    poker_flush.flush,
):
    app.command()(command)
