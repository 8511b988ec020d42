"""Tango's public Python API: open a shop, ask it questions, feed it from a source of your own."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tango_core.domain.errors import (
    BadRequest,
    NotAllowed,
    OutOfStock,
    ShopBusy,
    ShopDamaged,
    ShopNotFound,
    ShopTooNew,
    TangoError,
    UnreadableFile,
)
from tango_core.domain.records import (
    Buyer,
    Customer,
    Fulfilment,
    Item,
    Line,
    Order,
    Payment,
    Product,
    Refund,
    Source,
    SourceLog,
    StockCount,
    Supplier,
)

if TYPE_CHECKING:
    from tango_core.shop import Shop
    from tango_core.shops.importing import import_files, import_sources
    from tango_core.shops.opening import open_shop

__version__ = "0.1.0"

__all__ = [
    "BadRequest",
    "Buyer",
    "Customer",
    "Fulfilment",
    "Item",
    "Line",
    "NotAllowed",
    "Order",
    "OutOfStock",
    "Payment",
    "Product",
    "Refund",
    "Shop",
    "ShopBusy",
    "ShopDamaged",
    "ShopNotFound",
    "ShopTooNew",
    "Source",
    "SourceLog",
    "StockCount",
    "Supplier",
    "TangoError",
    "UnreadableFile",
    "import_files",
    "import_sources",
    "open_shop",
]

# These load SQLAlchemy and NumPy, which the MCP handshake must not wait for.
_ON_FIRST_USE = {
    "Shop": "tango_core.shop",
    "import_files": "tango_core.shops.importing",
    "import_sources": "tango_core.shops.importing",
    "open_shop": "tango_core.shops.opening",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name]), name)
