"""The tables that a filter can be about."""

from pathlib import Path

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, some_of
from tango_core.workspace.config import BadConfig, Config, plain_name
from tango_core.workspace.desk import Desk
from tango_core.workspace.filters.customers import Customers
from tango_core.workspace.filters.files import SUFFIXES, file_table
from tango_core.workspace.filters.orders import OrderLines, Orders
from tango_core.workspace.filters.products import Products
from tango_core.workspace.filters.shop_table import ShopTable
from tango_core.workspace.filters.table import Table

SHOP_TABLES: dict[str, type[ShopTable]] = {
    each.name: each for each in (Products, Orders, OrderLines, Customers)
}


def registered_files(config: Config) -> dict[str, Path]:
    files = config.files("tables", (".json", *SUFFIXES))
    for name in files.keys() & SHOP_TABLES:
        raise BadConfig(
            files[name], "", f"`{name}` is one of the shop's tables, so give the file another name"
        )
    return files


def table_named(desk: Desk, given: str) -> Table:
    if (name := plain_name(given)) in SHOP_TABLES:
        return SHOP_TABLES[name](desk.snapshot)
    if name not in (files := registered_files(desk.config)):
        raise BadRequest(
            f"There is no table '{clip(given, 60)}'. Choose from: {some_of([*SHOP_TABLES, *files], 30)}."
        )
    return file_table(name, files[name])
