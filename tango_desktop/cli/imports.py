"""`tango import`."""

import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

import tango_core
from tango_core.changes.models import ImportPreview, ImportSummary
from tango_core.domain.records import Lookalikes
from tango_core.domain.text import counted
from tango_core.sources.files.options import DateOrder, DecimalMark, DiscountUnit, ReadOptions
from tango_desktop.cli.options import COMMAND_LINE, AsJson
from tango_desktop.cli.progress import progress_bar
from tango_desktop.display import imports
from tango_desktop.display.terminal import print_json, print_notes, say, say_answer

_TIME_FORMATS = ["%Y-%m-%d", "%Y-%m-%dT%H:%M", "%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S"]
_ABOUT_KINDS = (
    "They count in no units or rankings. `tango shop set-kind` corrects one, and "
    "`tango report --group-by product --where kind!=goods` lists them."
)


def import_(
    files: Annotated[
        list[Path], typer.Argument(help="Exports, tables, workbooks, databases, archives or folders.")
    ],
    shop: Annotated[
        str | None, typer.Option(metavar="NAME", help="The shop to import into. A new name makes one.")
    ] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="For files that name none.")] = None,
    as_of: Annotated[
        datetime | None,
        typer.Option(
            formats=_TIME_FORMATS,
            metavar="YYYY-MM-DD",
            help="When the stock was counted, if not when the file was saved.",
        ),
    ] = None,
    encoding: Annotated[
        str | None, typer.Option(metavar="NAME", help="For files that are not UTF-8, such as cp1252.")
    ] = None,
    date_order: Annotated[DateOrder | None, typer.Option(help="Whether 01/02 is day or month first.")] = None,
    decimal: Annotated[DecimalMark | None, typer.Option(help="The decimal mark in amounts.")] = None,
    discount: Annotated[
        DiscountUnit | None,
        typer.Option(help="A discount is money off the line (amount), each unit or the order, or a share."),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option("--map", metavar="FIELD=COLUMN", help="Name a column, such as quantity=Menge."),
    ] = None,
    statuses: Annotated[
        list[str] | None,
        typer.Option("--status", metavar="WORD=MEANING", help="Explain a status once, such as 3=cancelled."),
    ] = None,
    channel: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Keep a table's order numbers apart from other tables'."),
    ] = None,
    lookalikes: Annotated[
        Lookalikes | None,
        typer.Option(
            help="Whether orders that look like stored ones are the same sales. Tango asks if it cannot tell."
        ),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the format, columns and totals. Change nothing.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Bring in orders, products or stock. Importing again updates and never doubles."""
    options = ReadOptions(
        encoding or ReadOptions.encoding,
        date_order,
        decimal,
        discount,
        as_of,
        _pairs("--map", columns, lambda field: field.lower().replace("-", "_").replace(" ", "_")),
        _pairs("--status", statuses, str),
        channel,
        lookalikes=lookalikes,
    )
    summary: ImportSummary
    with progress_bar() as progress:
        if dry_run:
            from tango_core.shops.outside import preview_import

            summary = preview_import(files, shop=shop, currency=currency, options=options, progress=progress)
        else:
            summary = tango_core.import_files(
                files, shop=shop, currency=currency, options=options, actor=COMMAND_LINE, progress=progress
            )
    if as_json:
        print_json(summary)
    else:
        _print_summary(summary)


def _pairs(option: str, given: list[str] | None, spelling: Callable[[str], str]) -> dict[str, str]:
    """One option may hold several, separated by commas."""
    pairs = [pair.partition("=") for text in given or [] for pair in re.split(r",(?=\s*[\w -]+=)", text)]
    if not all(name.strip() and sign for name, sign, _ in pairs):
        raise typer.BadParameter(f"Write {option} as NAME=VALUE. `tango import --help` has examples.")
    return {spelling(name.strip()): value.strip() for name, _, value in pairs}


def _print_summary(summary: ImportSummary) -> None:
    preview = summary if isinstance(summary, ImportPreview) else None
    lead = "Nothing was imported. The files hold:" if preview else f"Imported into '{summary.shop}'."
    say_answer(" ".join([lead, *(f"{line}." for line in imports.counts(summary))]))
    for line in preview.in_words() if preview else []:
        say(f"  {line}")
    say()
    for file in summary.files:
        say(f"Read {file.name} ({file.format}): {counted(file.rows, 'row')}", "    ")
        if preview:
            read = (name if field == name else f"{field}={name}" for field, name in file.columns.items())
            say(f"  Columns: {', '.join(read)}", "  ")
        for reason, rows in file.skipped.items():
            say(f"  Skipped {counted(rows, 'row')}: {reason}", "  ")
        for note in file.notes:
            say(f"  {note}", "  ")
    if others := list(imports.not_goods(summary)):
        say("\n".join(["", *others, _ABOUT_KINDS]), "  ")
    print_notes(summary.notes)
