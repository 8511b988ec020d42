"""The resources. Each is a whole list of products, as JSON."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from mcp import types
from pydantic import BaseModel

from tango_desktop.server.toolsets import STOREFRONT

if TYPE_CHECKING:
    from tango_core import Shop

JSON = "application/json"


class Resource(NamedTuple):
    listed: types.Resource
    rows: Callable[["Shop"], Sequence[BaseModel]]


_CATALOG = Resource(
    types.Resource(
        uri="tango://catalog",
        name="catalog",
        title="Product catalogue",
        description="Every product with its price and stock.",
        mime_type=JSON,
    ),
    lambda shop: shop.catalogue(),
)
_ON_SALE = Resource(
    types.Resource(
        uri="catalog://products",
        name="products",
        title="Products on sale",
        description="Every product that a shopper can see, with its price and availability.",
        mime_type=JSON,
    ),
    lambda shop: shop.products_on_sale(),
)


def resources_for(toolsets: list[str]) -> dict[str, Resource]:
    """By URI. The whole catalogue has drafts, so a storefront alone does not get it."""
    offered = [_CATALOG] * (toolsets != [STOREFRONT]) + [_ON_SALE] * (STOREFRONT in toolsets)
    return {resource.listed.uri: resource for resource in offered}
