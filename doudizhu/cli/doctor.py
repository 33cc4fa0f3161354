"""The `doctor` command."""

import typer

from doudizhu.cli.output import AsJson, print_report


def doctor(as_json: AsJson = False) -> None:
    """Check torch, the GPUs and the compiler, and say what to fix."""
    from doudizhu.terminal.doctor import checkup, doctor_report

    findings = checkup()
    print_report(doctor_report(findings), as_json)
    if findings["problems"]:
        raise typer.Exit(1)
