"""`tango undo`, `tango backup` and `tango restore`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import tango_core
from tango_core.changes.models import JournalEntry
from tango_core.domain.text import counted
from tango_core.shops import registry
from tango_desktop.cli.options import COMMAND_LINE, AsJson, ShopName
from tango_desktop.display.columns import Column
from tango_desktop.display.terminal import print_json, print_table, say, say_answer, say_verbatim

_CHANGES_SHOWN = 30
_CHANGES: list[Column[JournalEntry]] = [
    Column("Change", "id", "figure"),
    Column("When", "at", "moment"),
    Column("Who", "actor"),
    Column("What", "summary"),
    Column("", lambda entry: "undone" if entry.undone else "can be undone" if entry.can_undo else ""),
]


def undo(
    change: Annotated[
        int | None, typer.Argument(help="A number from --list. The default is the latest.")
    ] = None,
    list_only: Annotated[bool, typer.Option("--list", help="List the latest changes instead.")] = False,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Take back a change or an import, unless a later change depends on it."""
    opened = tango_core.open_shop(shop, actor=COMMAND_LINE)
    if as_json:
        print_json(opened.journal(_CHANGES_SHOWN) if list_only else opened.undo(change))
    elif not list_only:
        say(opened.undo(change).summary)
    elif changes := opened.journal(_CHANGES_SHOWN).changes:
        latest = "the latest" if len(changes) == _CHANGES_SHOWN else "all"
        say_answer(f"These are {latest} changes to '{opened.name}'. `tango undo NUMBER` takes one back.")
        print_table(_CHANGES, changes)
    else:
        say_answer(f"Nothing has changed in '{opened.name}' yet.")


def backup(
    to: Annotated[
        Path | None, typer.Argument(help="A new file or a folder. The default is the data folder.")
    ] = None,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Save a shop as one file, also while it is in use."""
    from tango_core.shops.backups import back_up

    name = tango_core.open_shop(shop).name
    path = back_up(name, to)
    if as_json:
        say_verbatim(json.dumps({"shop": name, "path": str(path)}))
    else:
        say(f"Saved '{name}' as {path}")


def restore(
    file: Annotated[Path | None, typer.Argument(help="A backup. The default is the shop's latest.")] = None,
    list_only: Annotated[bool, typer.Option("--list", help="List the shop's backups instead.")] = False,
    shop: ShopName = None,
    as_json: AsJson = False,
) -> None:
    """Bring back a backup. What it replaces is backed up first."""
    from tango_core.shops import restore
    from tango_core.shops.backups import backups_of

    if list_only:
        name = registry.spelling(shop or registry.chosen_name())
        paths = [str(path) for path in backups_of(name)]
        text = (
            "\n".join([f"'{name}' has {counted(len(paths), 'backup')}:", *paths])
            if paths
            else f"'{name}' has no backups."
        )
        say_verbatim(json.dumps({"shop": name, "backups": paths}) if as_json else text)
        return
    restored = restore.restore(file, shop, COMMAND_LINE)
    if as_json:
        print_json(restored)
        return
    say(f"Restored '{restored.shop}' from {restored.backup}")
    if restored.replaced:
        say(f"What it replaced is in {restored.replaced}")
    if restored.replaced_workspace:
        say(f"The workspace that it replaced is in {restored.replaced_workspace}")
