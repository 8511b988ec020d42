"""For an assistant that faces shoppers."""

from tango_core.storefront.models import (
    FoundProducts,
    OneProduct,
    PlacedOrder,
    ProductAvailability,
    SearchQuery,
    ShopperOrder,
)
from tango_desktop.server.tool import Tool

TOOLS = [
    Tool(
        "search_products",
        "Search the shop",
        "Search or browse the products on sale, with price and availability. Best matches come first.",
        SearchQuery,
        FoundProducts,
        lambda shop, query: shop.search_products(query),
    ),
    Tool(
        "check_availability",
        "Check availability",
        "Whether a product is in_stock, low_stock or out_of_stock, with the quantity.",
        OneProduct,
        ProductAvailability,
        lambda shop, query: shop.check_availability(query),
    ),
    Tool(
        "place_order",
        "Place a simulated order",
        "Order a product in a sandbox shop, which lowers its stock. Nothing is charged or shipped, and a "
        "real shop refuses. Confirm the product and quantity with the shopper first.",
        ShopperOrder,
        PlacedOrder,
        lambda shop, query: shop.place_shopper_order(query),
        effect="adds",
    ),
]
