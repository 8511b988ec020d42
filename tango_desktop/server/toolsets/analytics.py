"""Single-purpose questions that reply `{data, meta}`."""

from tango_core.analytics import models
from tango_core.analytics.models import Data
from tango_core.domain.replies import PeriodQuery, Query
from tango_core.sales.models.metrics import BestSeller
from tango_desktop.server.tool import Tool

TOOLS = [
    Tool(
        "get_database_schema",
        "Database schema",
        "The tables and columns that hold the shop. For orientation only: no tool takes SQL.",
        Query,
        Data[models.StoredTable],
        lambda shop, _: shop.database_schema(),
    ),
    Tool(
        "get_customers_by_country",
        "Customers in a country",
        "The customers in one country, by id. `meta.totalMatches` is how many there are.",
        models.CountryQuery,
        Data[models.Resident],
        lambda shop, query: shop.customers_in_country(query),
    ),
    Tool(
        "get_top_countries_by_customers",
        "Top countries",
        "Countries by number of customers. Ties: by country code.",
        models.TopCountriesQuery,
        Data[models.TopCountry],
        lambda shop, query: shop.top_countries(query),
    ),
    Tool(
        "get_top_customers_by_spend",
        "Top customers by spend",
        "Customers by net sales, without guests. Ties: more orders, then id.",
        models.TopFiveQuery,
        Data[models.TopCustomer],
        lambda shop, query: shop.top_customers(query, "spend"),
    ),
    Tool(
        "get_top_customers_by_orders",
        "Top customers by orders",
        "Customers by number of orders, without guests. Ties: higher spend, then id.",
        models.TopFiveQuery,
        Data[models.TopCustomer],
        lambda shop, query: shop.top_customers(query, "orders"),
    ),
    Tool(
        "get_top_selling_products",
        "Best sellers",
        "Goods by units sold less returned. Ties: higher revenue, then id.",
        models.TopFiveQuery,
        Data[BestSeller],
        lambda shop, query: shop.top_products(query),
    ),
    Tool(
        "get_top_categories_by_revenue",
        "Top categories",
        "Categories by net sales. Ties: more units, then name.",
        models.TopThreeQuery,
        Data[models.TopCategory],
        lambda shop, query: shop.top_categories(query),
    ),
    Tool(
        "get_revenue_for_period",
        "Revenue for a period",
        "Net sales (gross less discounts and returns, without tax and shipping). Default: all time.",
        PeriodQuery,
        Data[models.Revenue],
        lambda shop, query: shop.revenue(query),
    ),
]
