"""Tango's public Python API: open a shop, ask it questions, feed it from a source of your own."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tango_core.domain.errors import (
    AccessRefused,
    BadRequest,
    NotAllowed,
    OutOfStock,
    PlatformFault,
    ShopBusy,
    ShopDamaged,
    ShopNotFound,
    ShopTooNew,
    ShopUnreachable,
    TangoError,
    UnreadableFile,
)
from tango_core.domain.links import (
    Access,
    Account,
    Checkpoint,
    Fees,
    Held,
    LinkedSource,
    Platform,
    Removed,
    SyncLog,
)
from tango_core.domain.records import (
    Buyer,
    Cost,
    Customer,
    Fulfilment,
    Item,
    Line,
    Order,
    Payment,
    Product,
    Refund,
    RefundedLine,
    Source,
    SourceLog,
    StockCount,
    Supplier,
)
from tango_core.sources.addresses import secure_address

if TYPE_CHECKING:
    from tango_core.shop import Shop
    from tango_core.shops.access import open_shop
    from tango_core.shops.imports import import_files, import_sources
    from tango_core.shops.links import link_shop, unlink_shop
    from tango_core.shops.syncs import sync_shop

__version__ = "0.1.0"

__all__ = [
    "Access",
    "AccessRefused",
    "Account",
    "BadRequest",
    "Buyer",
    "Checkpoint",
    "Cost",
    "Customer",
    "Fees",
    "Fulfilment",
    "Held",
    "Item",
    "Line",
    "LinkedSource",
    "NotAllowed",
    "Order",
    "OutOfStock",
    "Payment",
    "Platform",
    "PlatformFault",
    "Product",
    "Refund",
    "RefundedLine",
    "Removed",
    "Shop",
    "ShopBusy",
    "ShopDamaged",
    "ShopNotFound",
    "ShopTooNew",
    "ShopUnreachable",
    "Source",
    "SourceLog",
    "StockCount",
    "Supplier",
    "SyncLog",
    "TangoError",
    "UnreadableFile",
    "import_files",
    "import_sources",
    "link_shop",
    "open_shop",
    "secure_address",
    "sync_shop",
    "unlink_shop",
]

# These load SQLAlchemy and NumPy, which the MCP handshake must not wait for.
_ON_FIRST_USE = {
    "Shop": "tango_core.shop",
    "import_files": "tango_core.shops.imports",
    "import_sources": "tango_core.shops.imports",
    "link_shop": "tango_core.shops.links",
    "open_shop": "tango_core.shops.access",
    "sync_shop": "tango_core.shops.syncs",
    "unlink_shop": "tango_core.shops.links",
}


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_ON_FIRST_USE[name]), name)
