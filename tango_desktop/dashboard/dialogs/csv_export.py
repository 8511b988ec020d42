"""Saving a table as CSV."""

from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from tango_core.domain.text import counted
from tango_desktop.dashboard.dialogs.fields import PathField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.rows import Window, every_row, listed
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display.columns import Column, write_csv
from tango_desktop.new_file import new_file


def usual_folder() -> Path:
    downloads = Path.home() / "Downloads"
    return downloads if downloads.is_dir() else Path.home()


def unused_file(stem: str, suffix: str) -> Path:
    paths = (usual_folder() / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def export_form(table: Table[Any], then: Callable[[str], object]) -> Form[str]:
    columns, source, order, total = table.columns, table.source, table.order, table.total
    if table.exported:
        columns, rows = table.exported
        source, order, total = listed(rows), Window(0, 0), len(rows)
    assert source
    columns = [column for column in columns if column.kind != "bar"]
    if any(column.kind == "money" for column in columns):
        columns.append(Column("Currency", table.currency))

    def save(path: Path) -> str:
        with new_file(path) as file:
            return f"Saved {counted(write_csv(file, columns, every_row(source, order)), 'row')} in {path}"

    field = PathField("path", "File", unused_file(f"tango-{table.id}-{date.today()}", ".csv"), required=True)
    about = f"{counted(total, 'row')}, with every column."
    return Form("Export to CSV", [field], save, "Save", then, about)
