"""The tools that clients of Project Tango know."""

from tango_core.catalog.models import AlertQuery, Alerts, CopyQuery, ProductCopy, ProductList, ProductQuery
from tango_core.changes.models import Reset
from tango_core.domain.replies import Query
from tango_core.orders.models import FoundOrders, OrderQuery, Placement, PlacementQuery
from tango_core.planning.models.restock import Restock, RestockQuery
from tango_core.sales.models import SalesMetrics, SalesMetricsQuery
from tango_desktop.server.tool import Tool

TOOLS = [
    Tool(
        "list_all_products",
        "List products",
        "List or search the products, with price and stock. Best matches come first.",
        ProductQuery,
        ProductList,
        lambda shop, query: shop.products(query),
    ),
    Tool(
        "get_low_stock_alerts",
        "Low stock",
        "Products at or below a stock threshold, those that sell first. Below 3 is critical.",
        AlertQuery,
        Alerts,
        lambda shop, query: shop.low_stock_alerts(query),
    ),
    Tool(
        "analyze_sales_metrics",
        "Sales overview",
        "Sales totals, five best sellers by units, fulfilment counts and trend. Default: all time.",
        SalesMetricsQuery,
        SalesMetrics,
        lambda shop, query: shop.sales_metrics(query),
    ),
    Tool(
        "smart_restock_predictor",
        "Restock",
        "How much to reorder of each product at risk of running out, by the demand forecast.",
        RestockQuery,
        Restock,
        lambda shop, query: shop.restock(query),
    ),
    Tool(
        "draft_product_copy",
        "Draft product copy",
        "Draft a page, search title and meta description from a product's own facts. Saves nothing.",
        CopyQuery,
        ProductCopy,
        lambda shop, query: shop.draft_copy(query),
    ),
    Tool(
        "find_orders",
        "Find orders",
        "Look up orders with their lines, newest first. Needs at least one filter. Not for totals.",
        OrderQuery,
        FoundOrders,
        lambda shop, query: shop.find_orders(query),
    ),
    Tool(
        "simulate_order_placement",
        "Simulate an order",
        "Price a made-up order. A sandbox shop stores it and lowers stock; a real shop does not, "
        "and says how it would move stock-out dates. It never reaches the shop's platform.",
        PlacementQuery,
        Placement,
        lambda shop, query: shop.place_order(query),
        effect="adds",
    ),
    Tool(
        "reset_demo_state",
        "Remove simulated orders",
        "Remove every simulated order from a sandbox shop and give their stock back. A real shop refuses.",
        Query,
        Reset,
        lambda shop, _: shop.reset(),
        effect="removes",
    ),
]
