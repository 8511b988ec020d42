"""Options that many commands share."""

from pathlib import Path
from typing import Annotated

import typer

from tango_core.domain.advice import Reader, read_by

# Who the journal and the activity log say made a call.
COMMAND_LINE = "command line"


def _for_a_program(context: typer.Context, as_json: bool) -> bool:
    """JSON is the tool's own reply, down to the wording of its notes."""
    if as_json:
        context.with_resource(read_by(Reader()))
    return as_json


ShopName = Annotated[
    str | None, typer.Option("--shop", metavar="NAME", help="Use this shop instead of the active one.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.", callback=_for_a_program)]
Everything = Annotated[bool, typer.Option("--all", help="List every row, not only those that matter most.")]
Limit = Annotated[int | None, typer.Option(metavar="N", help="Most rows to show.")]
HtmlFile = Annotated[
    Path | None,
    typer.Option("--html", metavar="FILE", help="Save it with its chart as one page that works offline."),
]
Toolsets = Annotated[
    str | None, typer.Option("--toolsets", metavar="A,B", help="Toolsets to offer, or 'all'.")
]
ReadOnly = Annotated[bool, typer.Option("--read-only", help="Offer no tool that changes the shop.")]
ConfigDir = Annotated[
    str | None,
    typer.Option("--config-dir", metavar="FOLDER", help="Your own tables, schemas and forms."),
]
ServerUrl = Annotated[
    str | None,
    typer.Option("--url", metavar="URL", help="Use the `tango serve --http` at this address."),
]
ServiceLevel = Annotated[
    float | None, typer.Option(metavar="P", help="The chance to cover demand, such as 0.95.")
]
Budget = Annotated[float | None, typer.Option(metavar="AMOUNT", help="Most to spend.")]
CoverDays = Annotated[int | None, typer.Option(metavar="DAYS", help="Days until you next order (7).")]
Category = Annotated[str | None, typer.Option(metavar="NAME", help="Only this category.")]
Style = Annotated[str | None, typer.Option(metavar="NAME", help="Only this style, with all its sizes.")]


def check_html_is_alone(html: Path | None, has_other_output: bool) -> None:
    if html and has_other_output:
        raise typer.BadParameter("--html writes a page, so leave out --json and any other format.")
