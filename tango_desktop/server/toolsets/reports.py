"""Reports over the whole history."""

from tango_core.briefing.models import Briefing
from tango_core.customers.models import CustomerQuery, CustomerReport
from tango_core.domain.replies import Query
from tango_core.planning.models.inventory import Inventory, InventoryQuery
from tango_core.profit.models import ProfitQuery, ProfitReport
from tango_core.sales.models import ChangeQuery, SalesChange, SalesReport, SalesReportQuery, ShopStatus
from tango_desktop.server.tool import Tool

TOOLS = [
    Tool(
        "get_shop_status",
        "Shop status",
        "Call this first: what data there is, its date range, freshness and gaps, and today's date.",
        Query,
        ShopStatus,
        lambda shop, _: shop.status(),
    ),
    Tool(
        "get_briefing",
        "Briefing",
        "What matters today, by money at stake: sales against expected, what to order, stuck orders, "
        "products that changed.",
        Query,
        Briefing,
        lambda shop, _: shop.briefing(),
    ),
    Tool(
        "sales_report",
        "Sales report",
        "Exact sales and margin for any period (default: all time), with optional rows, "
        "filters and a comparison. Net sales are gross less discounts and "
        "returns; total sales add shipping and tax. Gift cards sold are apart.",
        SalesReportQuery,
        SalesReport,
        lambda shop, query: shop.sales_report(query),
    ),
    Tool(
        "profit_report",
        "Profit report",
        "Profit after cost of goods, postage, fees, ads and other expenses, and how much of each is actual, "
        "estimated or missing. Takes sales_report's arguments. What loses money: group_by, with order asc.",
        ProfitQuery,
        ProfitReport,
        lambda shop, query: shop.profit_report(query),
    ),
    Tool(
        "explain_sales_change",
        "Why sales changed",
        "Split the change in net sales or profit between two periods into orders, basket size, price, "
        "discounts, returns and costs, and name the products, countries and customers behind it. "
        "Default: the latest 30 days.",
        ChangeQuery,
        SalesChange,
        lambda shop, query: shop.explain_change(query),
    ),
    Tool(
        "inventory_report",
        "Inventory report",
        "Stock value at cost and retail, days of cover, sell-through, ABC class and dead stock.",
        InventoryQuery,
        Inventory,
        lambda shop, query: shop.inventory_report(query),
    ),
    Tool(
        "customer_report",
        "Customer report",
        "New against returning customers, repeat rate, monthly cohorts, value per customer against ad spend, "
        "lapsed best customers and products bought together.",
        CustomerQuery,
        CustomerReport,
        lambda shop, query: shop.customer_report(query),
    ),
]
