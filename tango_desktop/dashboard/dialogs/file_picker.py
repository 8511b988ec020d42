"""Chooses files to import, and reads the paths that a terminal types when files are dropped on it."""

import os
import shlex
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import ClassVar, NamedTuple
from urllib.parse import urlsplit
from urllib.request import url2pathname

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from tango_core import BadRequest
from tango_core.sources.files.containers import SUFFIXES
from tango_desktop.dashboard.dialogs.csv_export import usual_folder
from tango_desktop.dashboard.dialogs.fields import path_from
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.dashboard.workers import Loader
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import plain

_HINT = "Enter opens a folder or takes a file. Space marks several."


class Entry(NamedTuple):
    path: Path
    name: str
    # None for a folder.
    kilobytes: int | None = None
    saved: datetime | None = None


def dropped_paths(text: str, absolute: bool = False) -> list[Path]:
    """Terminals quote them, escape their spaces, give file:// addresses, or leave them bare, a line each."""
    readings = [text.strip().splitlines()]
    with suppress(ValueError):
        readings.append([word.strip('"') for word in shlex.split(text, posix=os.name != "nt")])
    for words in readings:
        names = (url2pathname(urlsplit(word).path) if word.startswith("file://") else word for word in words)
        with suppress(OSError, ValueError):
            typed = [Path(name) for name in names if name]
            paths = [path_from(str(path)) for path in typed]
            if all(path.exists() for path in paths) and (not absolute or all(map(Path.is_absolute, typed))):
                return paths
    return []


class FilePicker(ModalScreen[list[Path]]):
    AUTO_FOCUS = "Table"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Cancel"),
        Binding("space", "mark", "Mark"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._marked: list[Path] = []
        columns: list[Column[Entry]] = [
            Column("Name", lambda entry: f"{'✓ ' * (entry.path in self._marked)}{entry.name}"),
            Column("kB", lambda entry: entry.kilobytes or "", "count"),
            Column("Saved", lambda entry: entry.saved or "", "moment"),
        ]
        self._table = Table("", columns, lambda entry: entry.path, id="files")
        self._loader = Loader(self, self._tell)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog tall") as dialog:
            dialog.border_title = "Import your shop's exports or tables"
            yield Input(placeholder="Type a path, or drop files on this window", compact=True)
            yield self._table
            yield Static(_HINT, id="hint")
            with Horizontal(classes="buttons"):
                yield Button("Continue", "primary", compact=True, action="screen.take")
                yield Button("Mark", compact=True, action="screen.mark")
                yield Button("Cancel", compact=True, action="screen.dismiss")

    def on_mount(self) -> None:
        self._open(usual_folder())

    def action_mark(self) -> None:
        if (entry := self._table.row) and entry.name != "../":
            (self._marked.remove if entry.path in self._marked else self._marked.append)(entry.path)
            self._table.refresh()

    def action_take(self) -> None:
        if typed := self.query_one(Input).value.strip():
            self._take_typed(typed)
        elif self._marked:
            self.dismiss(self._marked)
        else:
            self._table.action_choose()

    @on(Input.Submitted)
    def _submitted(self) -> None:
        self.action_take()

    @on(Table.Chosen)
    def _chosen(self, event: Table.Chosen) -> None:
        if event.row.kilobytes is None:
            self._open(event.row.path)
        else:
            self.dismiss(list(dict.fromkeys([*self._marked, event.row.path])))

    def _take_typed(self, typed: str) -> None:
        if not (paths := dropped_paths(typed)):
            self._tell(f"There is no file {plain(typed)}.")
        elif paths[0].is_dir():
            self.query_one(Input).clear()
            self._table.focus()
            self._open(paths[0])
        else:
            self.dismiss(list(dict.fromkeys([*self._marked, *paths])))

    def _open(self, folder: Path) -> None:
        def show(entries: list[Entry]) -> None:
            self._table.retitle(plain(str(folder)))
            self._table.show(entries, from_top=True)
            self._tell(_HINT)

        self._loader.load(lambda: _entries(folder), show)

    def _tell(self, text: str) -> None:
        self.query_one("#hint", Static).update(Content(text))


def _entries(folder: Path) -> list[Entry]:
    """The newest files first, since the export has usually just been downloaded."""
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise BadRequest(f"Cannot open {folder}: {error.strerror}.") from None
    folders, files = [], []
    for path in paths:
        with suppress(OSError):
            if path.is_dir():
                folders.append(Entry(path, f"{path.name}/"))
            elif path.suffix.lower() in SUFFIXES:
                status = path.stat()
                files.append(
                    Entry(
                        path, path.name, status.st_size // 1000 + 1, datetime.fromtimestamp(status.st_mtime)
                    )
                )
    files.sort(key=lambda entry: entry.saved or datetime.min, reverse=True)
    return [Entry(folder.parent, "../"), *files, *folders]
