"""`tango export`."""

from datetime import date
from pathlib import Path
from typing import Annotated

import typer

import tango_core
from tango_core.exports.models import ExportFormat
from tango_desktop.cli.options import AsJson, ShopName
from tango_desktop.cli.progress import spinner
from tango_desktop.display.terminal import print_done


def export(
    to: Annotated[
        Path | None,
        typer.Argument(help="A new folder, or a .xlsx file. Default: named after the shop, here."),
    ] = None,
    format_: Annotated[
        ExportFormat | None, typer.Option("--format", help="Default: xlsx for such a name, else csv.")
    ] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Write a shop as plain tables, which import back to the same figures."""
    suffix = to.suffix.lower() if to else ""
    format_ = format_ or ("xlsx" if suffix == ".xlsx" else "csv")
    if suffix in (".csv", ".jsonl", ".zip") or (suffix == ".xlsx" and format_ != "xlsx"):
        raise typer.BadParameter("An export has several tables. Name a folder, or a .xlsx file.")
    opened = tango_core.open_shop(shop)
    name = f"{opened.name}-{date.today()}"
    if format_ == "xlsx" and suffix != ".xlsx":
        to = to / f"{name}.xlsx" if to and to.is_dir() else Path(f"{to or name}.xlsx")
    with spinner("Exporting"):
        done = opened.export(to or Path(name), format_)
    tables = (f"  {table}: {rows:,}" for table, rows in done.rows.items())
    print_done(done, as_json, f"Saved '{done.shop}' in {done.path}", *tables)
