"""`tango activity`."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from tango_desktop.cli.options import AsJson
from tango_desktop.cli.output import print_table, say


def activity(
    limit: Annotated[int, typer.Option(min=1, max=100_000, metavar="N", help="Most calls to show.")] = 20,
    as_json: AsJson = False,
) -> None:
    """Show which client called which tool, newest first."""
    from tango_desktop.activity import recent

    calls = recent(limit)
    if as_json:
        print(json.dumps({"calls": [asdict(call) | {"at": call.at.isoformat()} for call in calls]}, indent=2))
    elif calls:
        rows = [
            (
                f"{c.at.astimezone():%Y-%m-%d %H:%M:%S}",
                c.client,
                c.tool,
                c.shop,
                f"{c.seconds:.3f}",
                c.outcome,
            )
            for c in calls
        ]
        print_table(["When", "Client", "Tool", "Shop", "Seconds", "Outcome"], rows, right=["Seconds"])
    else:
        say("No client has called Tango yet. `tango connect` shows which are connected.")
