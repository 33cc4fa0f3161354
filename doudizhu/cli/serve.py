"""The `serve` command, and the options that `play` shares with it."""

from typing import Annotated

import typer

from doudizhu.cli.analysis import Preset

Bidder = Annotated[
    str, typer.Option(help="logic, bidnet, a run, onnx:FILE, or auto: as suits the agent.")
]
Host = Annotated[str, typer.Option(help="The address to listen on.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")]
AllowedHosts = Annotated[
    list[str] | None,
    typer.Option(
        "--allow-host",
        envvar="DOUDIZHU_ALLOWED_HOSTS",
        metavar="NAME",
        help="A further name to answer to, such as a reverse proxy's. May be repeated.",
    ),
]


def serve(
    agent: Annotated[
        str, typer.Option(help="Who plays when a request names no level: any agent.")
    ] = "selfplay",
    bidder: Bidder = "auto",
    rules: Preset = "standard",
    host: Host = "127.0.0.1",
    port: Port = 8055,
    allowed_hosts: AllowedHosts = None,
) -> None:
    """Answer moves, bids and advice over HTTP.

    If DOUDIZHU_TOKEN is set, requests must carry it as a bearer token.
    """
    from doudizhu.game.rules import Rules
    from doudizhu.roster.specs import AgentSpec, parse_bidder, preset_for
    from doudizhu.server.hosts import Hosts
    from doudizhu.server.launch import serve_moves

    spec, hosts = AgentSpec.parse(agent), Hosts(host, allowed_hosts or ())
    serve_moves(spec, parse_bidder(bidder), Rules.preset(preset_for([spec], rules)), hosts, port)
