"""The `export` command."""

from pathlib import Path
from typing import Annotated

import typer

from doudizhu.cli.output import Force
from doudizhu.errors import DoudizhuError, excerpt, printable


def export(
    agent: Annotated[
        str,
        typer.Argument(
            metavar="AGENT", help="deeprocket, a run's folder, weights, or mimic:WEIGHTS[:RATING]."
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="FILE.onnx", help="Where to write the player.")],
    bidder: Annotated[
        str, typer.Option(help="A bidding network that reads its cards alone.")
    ] = "bidnet-cards",
    rules: Annotated[
        str, typer.Option(help="The file's own preset: standard, douzero or botzone.")
    ] = "standard",
    force: Force = False,
) -> None:
    """Write a whole player, rules included, as one ONNX file."""
    from doudizhu.interop.extras import import_extra
    from doudizhu.roster.specs import CARDS_BIDDER, AgentSpec, Weights, parse_bidder
    from doudizhu.support.files import link_target, refuse_to_overwrite, user_path

    for package in ("onnx", "onnxruntime"):
        import_extra(package, "onnx")
    spec, bidder_spec = AgentSpec.parse(agent), parse_bidder(bidder)
    if isinstance(bidder_spec, Weights) and not bidder_spec.exists:
        raise DoudizhuError(
            f"unknown bidder {excerpt(bidder, 120)}; choose from {CARDS_BIDDER},"
            " a run's folder or a weights file"
        )
    refuse_to_overwrite(out, [*spec.files(), *bidder_spec.files()], force=force)

    from doudizhu.export import writer

    path = link_target(user_path(out))
    agreement = writer.export(spec, bidder_spec, rules, path)
    checks = [f"{same:,} of {asked:,} {kind}" for kind, (same, asked) in agreement.items()]
    print(f"Wrote {printable(out)} ({path.stat().st_size / 1e6:.1f} MB).")
    print(f"It agrees with the agent in {', and in '.join(checks)}.")
