"""`tango activity`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from tango_desktop.cli.options import AsJson
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_table, say, say_answer


def activity(
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="Most calls to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show which client called which tool, newest first."""
    from tango_desktop.activity import Call, recent

    calls = recent(limit)
    if as_json:
        print(json.dumps({"calls": [asdict(call) | {"at": call.at.isoformat()} for call in calls]}, indent=2))
    elif calls:
        columns: list[Column[Call]] = [
            Column("When", lambda call: f"{call.at.astimezone():%Y-%m-%d %H:%M:%S}", "day"),
            *(Column(name.title(), name) for name in ("client", "tool", "shop")),
            Column("Seconds", "seconds", "number", places=3),
            Column("Outcome", "outcome"),
        ]
        say_answer(f"The last call was {calls[0].tool}, by {calls[0].client}.")
        print_table(columns, calls)
        if len(calls) == limit:
            say("--limit lists more.", style="dim")
    else:
        say("No client has called Tango yet. `tango connect` shows which are connected.")
