"""Saving a table as CSV."""

from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path
from typing import Any

from tango_core.domain.text import counted
from tango_desktop.dashboard.dialogs.fields import PathField
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.rows import write_csv
from tango_desktop.dashboard.widgets.table import Table


def usual_folder() -> Path:
    downloads = Path.home() / "Downloads"
    return downloads if downloads.is_dir() else Path.home()


def unused_file(stem: str, suffix: str) -> Path:
    paths = (usual_folder() / f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(path for path in paths if not path.exists())


def export_form(table: Table[Any], then: Callable[[str], object]) -> Form[str]:
    source, order, columns = table.source, table.order, table.columns
    assert source

    def save(path: Path) -> str:
        return f"Saved {counted(write_csv(path, source, order, columns, table.currency), 'row')} in {path}"

    field = PathField("path", "File", unused_file(f"tango-{table.id}-{date.today()}", ".csv"), required=True)
    about = f"{counted(table.total, 'row')}, with every column."
    return Form("Export to CSV", [field], save, "Save", then, about)
