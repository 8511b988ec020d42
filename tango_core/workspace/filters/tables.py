"""The tables that a filter can be about."""

from pathlib import Path

from tango_core.domain.errors import BadRequest
from tango_core.domain.text import clip, some_of
from tango_core.workspace.call_context import CallContext
from tango_core.workspace.config import BadConfig, Config, plain_name
from tango_core.workspace.filters.customers import Customers
from tango_core.workspace.filters.files import SUFFIXES, file_table
from tango_core.workspace.filters.order_lines import OrderLines
from tango_core.workspace.filters.orders import Orders
from tango_core.workspace.filters.products import Products
from tango_core.workspace.filters.shop_table import ShopTable
from tango_core.workspace.filters.table import FilterTable

SHOP_TABLES: dict[str, type[ShopTable]] = {
    each.name: each for each in (Products, Orders, OrderLines, Customers)
}


_REGISTERING = (".json", *SUFFIXES)


def table_names(config: Config) -> list[str]:
    return list(dict.fromkeys([*SHOP_TABLES, *config.names("tables", _REGISTERING)]))


def registering_file(config: Config, name: str) -> Path | None:
    """None for one of the shop's tables."""
    if name not in config.names("tables", _REGISTERING):
        return None
    file = config.file("tables", name, _REGISTERING)
    if name in SHOP_TABLES:
        raise BadConfig(file, "", f"`{name}` is one of the shop's tables, so give the file another name")
    return file


def table_named(call: CallContext, given: str) -> FilterTable:
    if (name := plain_name(given)) not in (names := table_names(call.config)):
        raise BadRequest(f"There is no table '{clip(given, 60)}'. Choose from: {some_of(names, 30)}.")
    file = registering_file(call.config, name)
    return file_table(name, file) if file else SHOP_TABLES[name](call.snapshot)
