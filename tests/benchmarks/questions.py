"""Typical questions, each as a tool call and as SQL that gives the same figures.

The peers get tables made for these questions: each line carries its day, and each order its sums and
whether it is its customer's first.
"""

from typing import Any, NamedTuple

MONTH = {"from": "2025-10-17", "to": "2025-11-16"}
QUARTER = {"from": "2025-06-11", "to": "2025-09-09"}
YEAR = {"from": "2024-09-14", "to": "2025-09-14"}

# From `raw` and `listed`, which hold the two files as they are.
PEER_TABLES = """
CREATE TABLE products AS SELECT CAST(substr(sku, 2) AS INTEGER) AS id, sku, name, category, size,
    CAST(round(cost * 100) AS INTEGER) AS cost FROM listed;
CREATE TABLE lines AS SELECT CAST(order_id AS INTEGER) AS order_id, date AS day,
    CAST(substr(sku, 2) AS INTEGER) AS product, CAST(quantity AS INTEGER) AS units,
    CAST(round(quantity * unit_price * 100) AS INTEGER) AS net FROM raw
    WHERE status <> 'cancelled' ORDER BY 1;
CREATE TABLE orders AS SELECT CAST(order_id AS INTEGER) AS id, min(date) AS day,
    CAST(substr(min(customer), 2) AS INTEGER) AS customer, min(country) AS country,
    CAST(max(quantity) > 0 AS INTEGER) AS counted, CAST(sum(quantity) AS INTEGER) AS units,
    CAST(sum(round(quantity * unit_price * 100)) AS INTEGER) AS net,
    CAST(substr(CAST(min(time) AS TEXT), 1, 2) AS INTEGER) AS hour, min(region) AS region,
    min(channel) AS channel, 'returning' AS customer_type
    FROM raw WHERE status <> 'cancelled' GROUP BY 1 ORDER BY 1;
UPDATE orders SET customer_type = 'new'
    WHERE id IN (SELECT min(id) FROM orders WHERE counted = 1 GROUP BY customer);
CREATE TABLE customers AS SELECT CAST(substr(customer, 2) AS INTEGER) AS id, min(country) AS country
    FROM raw GROUP BY 1 ORDER BY 1;
DROP TABLE raw
"""
SQLITE_INDEXES = """
CREATE INDEX lines_day ON lines (day); CREATE INDEX lines_product ON lines (product);
CREATE UNIQUE INDEX orders_id ON orders (id);
CREATE INDEX orders_day ON orders (day); CREATE INDEX orders_customer ON orders (customer);
CREATE UNIQUE INDEX products_id ON products (id); CREATE INDEX customers_country ON customers (country);
ANALYZE
"""
_GROSS = "sum(CASE WHEN net > 0 THEN net ELSE 0 END)"
_REPORT = f"sum(net), count(DISTINCT CASE WHEN net > 0 THEN order_id END), sum(units), {_GROSS}"
_COST = (
    "(SELECT {key} AS grp, sum(lines.units * cost) AS cost FROM lines JOIN products ON products.id = product"
)


class Question(NamedTuple):
    name: str
    tool: str
    arguments: dict[str, Any]
    sql: str
    # The reply's fields that the SQL's columns hold, after the first.
    fields: tuple[str, ...]


def _within(period, column="day"):
    return f"{column} >= '{period['from']}' AND {column} < '{period['to']}'" if period else "1 = 1"


def _revenue(name, period):
    sql = f"SELECT 0, sum(net), sum(counted), {_GROSS} FROM orders WHERE {_within(period)}"
    return Question(name, "get_revenue_for_period", period, sql, ("revenue", "orders", "grossSales"))


_REPORT_FIELDS = ("netSales", "orders", "units", "grossSales", "costOfGoods")


def _over_time(name, group_by, key, period):
    sql = f"""SELECT grp, net, counted, units, gross, cost FROM
        (SELECT {key} AS grp, sum(net) AS net, sum(counted) AS counted, sum(units) AS units, {_GROSS} AS gross
            FROM orders WHERE {_within(period)} GROUP BY 1) AS sales
        JOIN {_COST.format(key=key)} WHERE {_within(period)} GROUP BY 1) AS costs USING (grp) ORDER BY 1"""
    return Question(name, "sales_report", period | {"group_by": group_by}, sql, _REPORT_FIELDS)


def _top_customers(name, tool, period, order):
    sql = f"""SELECT customer, sum(net), sum(counted) FROM orders WHERE {_within(period)}
        GROUP BY 1 ORDER BY {order}, 1 LIMIT 5"""
    return Question(name, tool, period, sql, ("spend", "orders"))


_OF_LINES = """sum(net), count(DISTINCT CASE WHEN net > 0 THEN order_id END), sum(units)
    FROM lines JOIN products ON products.id = product"""
_OF_ORDERS = "sum(net), sum(counted), sum(units) FROM orders"


def _open(name, arguments, sql, **where):
    """The 50 best rows, with three measures on both sides."""
    conditions = [{"field": field, "op": op, "values": values} for field, (op, *values) in where.items()]
    arguments |= {
        "measures": ["net_sales", "orders", "units"],
        "sort_by": "net_sales",
        "limit": 50,
        "where": conditions,
    }
    return Question(name, "sales_report", arguments, f"{sql} ORDER BY 2 DESC LIMIT 50", _REPORT_FIELDS[:3])


QUESTIONS = [
    _revenue("Revenue, 30 days", MONTH),
    _revenue("Revenue, a year", YEAR),
    _over_time("Sales by day, 30 days", "day", "day", MONTH),
    _over_time("Sales by month, all time", "month", "{month}", {}),
    Question(
        "Best sellers, a year",
        "get_top_selling_products",
        YEAR,
        f"""SELECT name, units, net FROM (SELECT product, sum(units) AS units, sum(net) AS net FROM lines
            WHERE {_within(YEAR)} GROUP BY 1 ORDER BY 2 DESC, 3 DESC, 1 LIMIT 5) AS top
            JOIN products ON id = product ORDER BY 2 DESC, 3 DESC""",
        ("unitsSold", "revenue"),
    ),
    Question(
        "Sales by product, a quarter",
        "sales_report",
        QUARTER | {"group_by": "product", "limit": 10},
        f"""SELECT min(name), {_REPORT}, sum(units * cost) FROM lines JOIN products ON id = product
            WHERE {_within(QUARTER)} GROUP BY product ORDER BY 2 DESC LIMIT 10""",
        _REPORT_FIELDS,
    ),
    Question(
        "Top categories, a year",
        "get_top_categories_by_revenue",
        YEAR,
        f"""SELECT category, sum(net), sum(units) FROM lines JOIN products ON id = product
            WHERE {_within(YEAR)} GROUP BY 1 ORDER BY 2 DESC LIMIT 3""",
        ("revenue", "unitsSold"),
    ),
    Question(
        "Sales by country, a year",
        "sales_report",
        YEAR | {"group_by": "country"},
        f"""SELECT grp, net, counted, units, gross, cost FROM
            (SELECT country AS grp, sum(net) AS net, sum(counted) AS counted, sum(units) AS units,
                {_GROSS} AS gross FROM orders WHERE {_within(YEAR)} GROUP BY 1) AS sales
            JOIN {_COST.format(key="country")} JOIN orders ON orders.id = order_id
                WHERE {_within(YEAR, "lines.day")} AND {_within(YEAR, "orders.day")} GROUP BY 1) AS costs
            USING (grp) ORDER BY 2 DESC""",
        _REPORT_FIELDS,
    ),
    _top_customers("Top customers by spend, a year", "get_top_customers_by_spend", YEAR, "2 DESC, 3 DESC"),
    _top_customers("Top customers by orders, all time", "get_top_customers_by_orders", {}, "3 DESC, 2 DESC"),
    Question(
        "One product by month, all time",
        "sales_report",
        {"product": "S00003", "group_by": "month"},
        f"""SELECT {{month}}, {_REPORT}, sum(units * cost) FROM lines JOIN products ON id = product
            WHERE sku = 'S00003' GROUP BY 1 ORDER BY 1""",
        _REPORT_FIELDS,
    ),
    Question(
        "Top countries by customers",
        "get_top_countries_by_customers",
        {"limit": 5},
        "SELECT country, count(*) FROM customers GROUP BY 1 ORDER BY 2 DESC, 1 LIMIT 5",
        ("customers",),
    ),
    _open(
        "Size by month, all time",
        {"group_by": "size", "then_by": "month"},
        f"SELECT size, {_OF_LINES} GROUP BY size, {{month}}",
    ),
    _open(
        "Weekday by hour, a year",
        YEAR | {"group_by": "weekday", "then_by": "hour"},
        f"SELECT hour, {_OF_ORDERS} WHERE {_within(YEAR)} GROUP BY {{weekday}}, hour",
    ),
    _open(
        "New or returning by channel, a year",
        YEAR | {"group_by": "customer_type", "then_by": "channel"},
        f"SELECT channel, {_OF_ORDERS} WHERE {_within(YEAR)} GROUP BY customer_type, channel",
    ),
    _open(
        "Regions of two countries, all time",
        {"group_by": "region"},
        f"SELECT region, {_OF_ORDERS} WHERE country IN ('US', 'CA') GROUP BY 1",
        country=("in", "US", "CA"),
    ),
    _open(
        "Category by country off the web, a year",
        YEAR | {"group_by": "category", "then_by": "country"},
        f"""SELECT category, {_OF_LINES} JOIN (SELECT id AS own, country FROM orders WHERE channel <> 'web'
            AND {_within(YEAR)}) AS chosen ON own = order_id WHERE {_within(YEAR)}
            GROUP BY category, country""",
        channel=("not_in", "web"),
    ),
    _open(
        "Products much returned, all time",
        {"group_by": "product"},
        f"""SELECT product, {_OF_LINES} GROUP BY 1 HAVING 1000.0 * ({_GROSS} - sum(net)) >= 49.5 * {_GROSS}
            AND count(DISTINCT CASE WHEN net > 0 THEN order_id END) >= 30""",
        return_rate_percent=("gte", "5"),
        orders=("gte", "30"),
    ),
]
