"""The `doudizhu poker` commands."""

import typer

app = typer.Typer(help="Four poker variants.", no_args_is_help=True)
