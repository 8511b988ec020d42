"""The shops, imports, syncs and backups."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Static

import tango_core
from tango_core.changes.models import SyncSummary
from tango_core.domain.advice import read_by
from tango_core.sales.models.status import LinkedPlatform
from tango_core.shops import registry
from tango_core.shops.attempts import last_fault
from tango_core.shops.backups import back_up, backups_of
from tango_core.shops.models import ListedShop
from tango_core.shops.restore import restore
from tango_core.shops.shop_list import copy_shop, list_shops
from tango_desktop.dashboard.active_shop import ACTOR
from tango_desktop.dashboard.dialogs.fields import ChoiceField, Field
from tango_desktop.dashboard.dialogs.form import Form
from tango_desktop.dashboard.dialogs.links import (
    SyncForm,
    start_linking,
    sync_notice,
)
from tango_desktop.dashboard.screens.page import Page
from tango_desktop.dashboard.widgets.table import Table
from tango_desktop.display import formats
from tango_desktop.display.columns import Column
from tango_desktop.display.formats import plain
from tango_desktop.display.readers import Screens


class Backup(NamedTuple):
    shop: str
    path: Path
    saved: datetime
    megabytes: float


_SHOPS: list[Column[ListedShop]] = [
    Column("Shop", "name", instead=lambda shop: f"{shop.name} (active)" * shop.active),
    Column(
        "Kind",
        lambda shop: shop.kind or "unreadable",
        "words",
        tone=lambda shop: "bad" if shop.problem else "",
    ),
    Column("Currency", "currency", "words", optional=1, instead=lambda shop: shop.currency or ""),
    Column("Orders", "orders", "count"),
    Column("Products", "products", "count"),
    Column("Data as of", "as_of", "day"),
]
_BACKUPS: list[Column[Backup]] = [
    Column("File", "path.name"),
    Column("Saved", "saved", "moment"),
    Column("MB", "megabytes", "number"),
]


class DataPage(Page):
    SECTION = "data"
    NEEDS_A_SHOP = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("i", "app.import", "Import", tooltip="Import your shop's files"),
        Binding("l", "link", "Link", tooltip="Link Shopify, WooCommerce or Stripe, to need no exports"),
        Binding("y", "sync", "Sync", tooltip="Catch up with this shop's platform"),
        Binding("z", "unlink", "Unlink", show=False, tooltip="Stop syncing this shop"),
        Binding("u", "use", "Use", tooltip="Make this the active shop, for clients too"),
        Binding("b", "back_up", "Back up"),
        Binding("r", "restore", "Restore", tooltip="Restore the backup that the cursor is on"),
        Binding("c", "copy", "Sandbox", show=False, tooltip="Copy this shop as a sandbox to try things in"),
        Binding("w", "app.checklist", "What is missing", show=False),
    ]

    def body(self) -> ComposeResult:
        with Horizontal(classes="toolbar"):
            yield Button("i  Import files", "primary", compact=True, action="app.import")
            yield Button("l  Link a platform", compact=True, action="screen.link")
            yield Static("or drop files on this window", classes="hint")
            yield Button("w  What is missing", compact=True, action="app.checklist")
        yield Table("Shops", _SHOPS, lambda shop: shop.name, id="shops")
        yield Static(id="about", classes="paragraph")
        yield Table(
            "Backups", _BACKUPS, lambda backup: backup.path, id="backups", empty="None yet. b makes one."
        )

    def reload(self) -> None:
        table = self.table("shops")
        self.load(
            "shops",
            list_shops,
            lambda found: table.show(sorted(found.shops, key=lambda shop: not shop.active)),
            table.say,
        )

    @on(Table.Chosen, "#shops")
    def action_use(self) -> None:
        if shop := self.table("shops").row:
            self.load(
                "use",
                partial(registry.use_shop, shop.name),
                lambda _: self.app.call_later(self.run_action, "app.follow_the_active_shop"),
            )

    def action_link(self) -> None:
        start_linking(self.app, self._synced)

    def action_sync(self) -> None:
        if shop := self._linked_shop():
            self.open(SyncForm(shop.name, [link.title for link in shop.links], self._synced))

    def action_unlink(self) -> None:
        if shop := self._linked_shop():

            def unlink(platform: str) -> str:
                return f"Unlinked {tango_core.unlink_shop(platform, shop=shop.name, actor=ACTOR).title}."

            field = ChoiceField(
                "platform", "Platform", choices={each.platform: each.title for each in shop.links}
            )
            about = "Syncing stops and the credentials are forgotten. The data stays."
            self.open(Form(f"Unlink {shop.name}", [field], unlink, "Unlink", self._done, about))

    def _linked_shop(self) -> ListedShop | None:
        shop: ListedShop | None = self.table("shops").row
        if shop and shop.links:
            return shop
        self.tell("This shop is not linked to a platform. l links it.")
        return None

    def _synced(self, summaries: list[SyncSummary]) -> None:
        self.reload()
        self.app.push_screen(sync_notice(summaries))

    def action_back_up(self) -> None:
        if shop := self.table("shops").row:
            about = "Saves the whole shop as one file in Tango's data folder."
            self.open(
                Form(
                    f"Back up {shop.name}",
                    [],
                    lambda: f"Saved {back_up(shop.name)}",
                    "Back up",
                    self._done,
                    about,
                )
            )

    @on(Table.Chosen, "#backups")
    def action_restore(self) -> None:
        if not (backup := self.table("backups").row):
            self.tell("This shop has no backup to restore.")
            return

        def bring_back() -> str:
            return f"Restored {restore(backup.path, backup.shop, ACTOR).shop}."

        about = f"The shop goes back to {formats.moment(backup.saved)}. What it holds now is backed up first."
        self.open(Form(f"Restore {backup.shop}", [], bring_back, "Restore", self._done, about))

    def action_copy(self) -> None:
        if shop := self.table("shops").row:

            def copy(name: str) -> str:
                return f"Made {copy_shop(shop.name, name, sandbox=True, actor=ACTOR)}."

            field = Field("name", "Name", f"{shop.name}-sandbox", required=True)
            about = "A sandbox stores simulated orders, and leaves the original alone."
            self.open(Form(f"Copy {shop.name}", [field], copy, "Copy", self._done, about))

    @on(Table.Highlighted, "#shops")
    def _describe(self, event: Table.Highlighted) -> None:
        if shop := event.row:
            usual = (
                "Clients answer about this shop."
                if shop.active
                else "Enter makes it the active shop, for clients too."
            )
            said = (plain(shop.problem), "$text-error") if shop.problem else usual
            self.write("about", said, *(part for link in shop.links for part in _link_state(shop.name, link)))
            self.load("backups", partial(_backups, shop.name), partial(self._show_backups, shop.name))

    def _show_backups(self, name: str, backups: list[Backup]) -> None:
        self.table("backups").retitle(f"Backups of {formats.plain(name)}")
        self.table("backups").show(backups)

    def _done(self, message: str) -> None:
        self.tell(message)
        self.reload()


def _link_state(shop: str, link: LinkedPlatform) -> Iterator[str | tuple[str, str]]:
    last = f"synced {formats.moment(link.synced_at)}" if link.synced_at else "not synced yet"
    yield formats.plain(f" Linked to {link.title} ({link.account}), {last}.")
    with read_by(Screens()):
        fault = last_fault(shop, link.platform)
    if fault:
        yield f" The last try failed: {plain(fault)}", "$text-error"


def _backups(shop: str) -> list[Backup]:
    return [
        Backup(shop, path, datetime.fromtimestamp(path.stat().st_mtime), round(path.stat().st_size / 1e6, 1))
        for path in backups_of(shop)
    ]
