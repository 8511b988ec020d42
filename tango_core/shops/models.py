"""What listing, linking, restoring and removing shops report back."""

from collections.abc import Sequence
from pathlib import Path

from tango_core.domain.records import ShopKind
from tango_core.domain.replies import Model
from tango_core.sales.models.status import LinkedPlatform


class ListedShop(Model):
    name: str
    active: bool
    on_server: bool = False
    kind: ShopKind | None = None
    currency: str | None = None
    as_of: str | None = None
    orders: int | None = None
    products: int | None = None
    links: Sequence[LinkedPlatform] = ()
    # Why it cannot be opened, in which case the figures are null.
    problem: str | None = None


class ShopList(Model):
    active: str
    shops: list[ListedShop]


class Linked(Model):
    shop: str
    title: str
    account: str
    notes: list[str]


class RemovedShop(Model):
    shop: str
    # Its last backup, or a folder with its files if they could not be copied.
    backup: Path | None
    kept_files: list[Path]
    # A phrase for each.
    kept_elsewhere: list[str]


class Restored(Model):
    shop: str
    backup: Path
    # Where the shop as it was just before can be found.
    replaced: Path | None
    # Where its workspace can be, if not there.
    replaced_workspace: Path | None = None
