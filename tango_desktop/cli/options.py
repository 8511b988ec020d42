"""Options that many commands share."""

from typing import Annotated

import typer

# Who the journal and the activity log say made a call.
COMMAND_LINE = "command line"

ShopName = Annotated[
    str | None, typer.Option("--shop", metavar="NAME", help="Use this shop instead of the active one.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Toolsets = Annotated[
    str | None, typer.Option("--toolsets", metavar="A,B", help="Toolsets to offer, or 'all'.")
]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Offer no tool that writes.")]
