"""`tango doctor`."""

from typing import TYPE_CHECKING, Annotated

import typer

from tango_core.domain.text import counted
from tango_desktop.cli.options import AsJson
from tango_desktop.cli.progress import spinner
from tango_desktop.display.terminal import print_json, say, say_answer

if TYPE_CHECKING:
    from tango_desktop.doctor import Finding

_VERDICT_WIDTH = 9


def doctor(
    fix: Annotated[bool, typer.Option("--fix", help="Repair what can be. No shop is changed.")] = False,
    as_json: AsJson = False,
) -> None:
    """Check the data folder, the shops and each client's entry."""
    from tango_desktop.doctor import Report, Verdict, examine

    with spinner("Checking"):
        findings = list(examine(fix))
    problems = sum(finding.verdict is Verdict.PROBLEM for finding in findings)
    if as_json:
        print_json(Report(ok=not problems, findings=findings))
    else:
        say_answer(
            f"{counted(problems, 'problem') if problems else 'No problems'}{' left' if fix else ' found'}."
        )
        if fixable := [finding.subject for finding in findings if finding.fixable]:
            say(f"`tango doctor --fix` repairs: {', '.join(fixable)}.")
        say()
        for finding in findings:
            _print_finding(finding)
    if problems:
        raise typer.Exit(1)


def _print_finding(finding: "Finding") -> None:
    say(f"{finding.verdict:{_VERDICT_WIDTH}}{finding.subject}: {finding.message}", " " * _VERDICT_WIDTH)
    for line in finding.notes + ([f"Its log: {finding.log}"] if finding.log else []):
        say(" " * _VERDICT_WIDTH + line)
