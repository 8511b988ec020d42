"""The other reports equal DuckDB's answers after random imports, re-imports, orders, refunds and undos."""

import random
from collections import Counter
from datetime import date, timedelta

import pytest

from tango_core.customers import baskets
from tango_core.store.ledger import blocks
from tests.calls import ask, every_row
from tests.core.reports.books import Books
from tests.core.reports.random_shop import SKUS, RandomShop

ALL_TIME = date(2000, 1, 1), date(2100, 1, 1)
GOODS = [{"field": "kind", "op": "in", "values": ["goods"]}]


@pytest.mark.parametrize("seed", range(4))
def test_reports_equal_duckdb(seed, monkeypatch):
    # So that these few orders fill many blocks and batches.
    monkeypatch.setattr(blocks, "BLOCK_ORDERS", 16)
    monkeypatch.setattr(blocks, "TAIL_ORDERS", 3)
    monkeypatch.setattr(baskets, "_PAIRS_AT_ONCE", 20)
    chance = random.Random(seed)
    shop = RandomShop(chance)
    for _ in range(7):
        shop.change()
        books = Books(shop.orders.values(), shop.products.values())
        start = shop.day()
        days = start, start + timedelta(chance.randint(1, 400))
        check_change(books, days)
        check_filters(books)
        check_rankings(books, days)
        check_customers(books, *days)
        check_inventory(books, shop)
        check_countries(shop)


def dates(start, end):
    return {"from": start.isoformat(), "to": end.isoformat()}


def during(start, end):
    return f"date >= '{start}' AND date < '{end}'"


def days_of(period):
    return date.fromisoformat(period["from"]), date.fromisoformat(period["to"])


def check_change(books, days):
    change = ask("explain_sales_change", **dates(*days), limit=2)
    now, before = during(*days), during(*days_of(change["previous"]["period"]))
    last = date.fromisoformat(ask("get_shop_status")["asOf"][:10])
    awaits = (last - days[1]).days < 59 and books.rows(f"FROM facts WHERE undated AND ({now} OR {before})")
    assert change["measuredOn"] == ("sales_before_returns" if awaits else "net_sales")
    [sold] = books.rows(
        "SELECT sum(greatest(units, 0))::DOUBLE AS units,"
        " count(DISTINCT counted) FILTER (is_sale = 1) AS orders,"
        f" sum(gross_sales) FILTER (is_goods) / 100 AS gross FROM facts WHERE {now} AND is_priced"
    )
    if sold["units"]:
        assert change["current"]["unitsSold"] == sold["units"]
        assert change["current"]["basketSize"] == pytest.approx(sold["units"] / sold["orders"], abs=0.0051)
        assert change["current"]["averagePrice"] == pytest.approx(sold["gross"] / sold["units"], abs=0.0051)
    moved = f"coalesce(sum(net_sales * (({now})::INT - ({before})::INT)), 0) / 100 AS change"
    measured = f"FROM facts WHERE {'counted IS NOT NULL' if awaits else 'true'}"
    assert change["change"] == books.rows(f"SELECT {moved} {measured}")[0]["change"]
    assert round(sum(change["parts"].values()), 2) == change["change"]
    assert round(sum(change["priceParts"].values()), 2) == change["parts"]["price"]
    for kind, key in {
        "products": "if(is_goods, product, NULL)",
        "countries": "country",
        "customers": "customer",
    }.items():
        drivers = change[kind]
        named = sum(driver["change"] for driver in drivers["top"])
        assert round(named + drivers["others"] + drivers["unranked"], 2) == change["change"]
        assert [{"key": each["key"], "change": each["change"]} for each in drivers["top"]] == books.rows(
            f"FROM (SELECT {key} AS key, {moved} {measured} GROUP BY key) "
            "WHERE key IS NOT NULL AND change <> 0 ORDER BY abs(change) DESC, change DESC, key LIMIT 2"
        )


def check_filters(books):
    """The workspace's tables, added up."""
    of_both = ["units", "returns", "net_sales", "gift_card_sales"]
    for table, field, dimension, measures in [
        ("orders", "channel", "channel", [*of_both, "adjustments", "total_sales"]),
        ("order_lines", "sku", "product", of_both),
    ]:
        sums = [{"function": "sum", "field": name, "name": name} for name in measures]
        made, groups = ask("filter_init", table=table)["filterId"], books.figures(*ALL_TIME, by=[dimension])
        for row in ask("filter_execute", filter_id=made, group_by=[field], aggregates=sums)["rows"]:
            expected = groups.get((row[field],), {})
            assert [row[name] or 0 for name in measures] == [expected.get(name) or 0 for name in measures]


def best(groups, *measures):
    """Keys by those measures, highest first, among those whose first is above zero."""
    scores = {key: [-(figures[name] or 0) for name in measures] for (key,), figures in groups.items() if key}
    return sorted((key for key in scores if scores[key][0] < 0), key=lambda key: (scores[key], key))


def check_rankings(books, days):
    period, customers = dates(*days), books.figures(*days, by=["customer"])
    goods, categories = books.figures(*days, GOODS, ["product"]), books.figures(*days, by=["category"])
    for tool, field, expected in [
        ("get_top_customers_by_spend", "customerId", best(customers, "net_sales", "orders")),
        ("get_top_customers_by_orders", "customerId", best(customers, "orders", "net_sales")),
        ("get_top_selling_products", "sku", best(goods, "units", "net_sales")),
        ("get_top_categories_by_revenue", "category", best(categories, "net_sales", "units")),
    ]:
        assert [row[field] for row in every_row(tool, "data", **period)] == expected
    totals = books.figures(*days).get((), Counter())
    assert ask("get_revenue_for_period", **period)["data"][0]["revenue"] == totals["net_sales"]
    metrics = ask("analyze_sales_metrics", **period)
    assert (metrics["orderCount"], metrics["totalSales"]) == (totals["orders"], totals["total_sales"])
    points = metrics["trend"]["points"]
    assert round(sum(point["revenue"] or 0 for point in points), 2) == (totals["net_sales"] or 0)


def check_customers(books, start, end):
    report = ask("customer_report", **dates(start, end), limit=4, lapsed_days=60)
    overview = report["overview"]
    people = books.rows(
        "SELECT customer, list(date) FILTER (counted IS NOT NULL) AS days, sum(net_sales) AS ever,"
        f" count(DISTINCT counted) AS all_orders,"
        f" count(DISTINCT counted) FILTER (date >= '{start}') AS orders,"
        f" coalesce(sum(net_sales) FILTER (date >= '{start}'), 0) AS spent"
        f" FROM facts WHERE date < '{end}' GROUP BY customer ORDER BY ever DESC, all_orders DESC, customer"
    )
    known = [each for each in people if each["customer"]]
    new = [each for each in known if each["days"] and min(each["days"]) >= start]
    for name, members in {"new": new, "returning": [each for each in known if each not in new]}.items():
        orders, spent = ([each[figure] for each in members] for figure in ("orders", "spent"))
        assert tuple(overview[name].values()) == (sum(map(bool, orders)), sum(orders), sum(spent) / 100)
    of_guests = sum(each["spent"] for each in people if each not in known)
    assert (overview["guests"]["netSales"] or 0) == of_guests / 100
    assert overview["repeatCustomers"] == sum(each["orders"] > 1 for each in known)

    months = [{day.year * 12 + day.month for day in each["days"]} for each in new]
    sizes = Counter(min(each["days"]).isoformat()[:7] for each in new)
    assert {row["month"]: row["customers"] for row in report["cohorts"]["rows"]} == sizes
    for row in report["cohorts"]["rows"]:
        first = int(row["month"][:4]) * 12 + int(row["month"][5:])
        for later, active in enumerate(row["activeInLaterMonths"], 1):
            assert active == sum(min(each) == first and first + later in each for each in months)

    cutoff = date.fromisoformat(report["lapsed"]["countedTo"]) - timedelta(60)
    lapsed = [each["customer"] for each in known if each["all_orders"] > 1 and max(each["days"]) <= cutoff]
    assert [row["customerId"] for row in report["lapsed"]["rows"]] == lapsed[:4]
    assert [
        {"pair": [product["productId"] for product in each["products"]], "orders": each["orders"]}
        for each in report["boughtTogether"]
    ] == books.rows(
        f"WITH bought AS (SELECT DISTINCT counted, product FROM facts WHERE {during(start, end)} AND is_goods"
        " AND moved > 0) SELECT [a.product, b.product] AS pair, count(*) AS orders"
        " FROM bought a JOIN bought b ON a.counted = b.counted AND a.product < b.product"
        " GROUP BY pair HAVING orders > 1 ORDER BY orders DESC, pair LIMIT 4"
    )


def check_inventory(books, shop):
    report = ask("inventory_report", days=60)
    sold = books.figures(*days_of(report["window"]), by=["product"])
    assert {row["sku"] for row in report["rows"]} == {
        sku for sku in SKUS if shop.products[sku].kind == "goods"
    }
    for row in report["rows"]:
        stock, listed, its = (
            shop.stock(row["sku"]),
            shop.products[row["sku"]],
            sold.get((row["sku"],), Counter()),
        )
        units = its["units"]
        assert (row["stock"], row["unitsSold"], row["netSales"] or 0) == (stock, units, its["net_sales"] or 0)
        assert row["valueAtCost"] == (listed.cost and float(listed.cost * stock))
        assert row["valueAtRetail"] == float(listed.price * stock)
        assert row["daysOfCover"] == (pytest.approx(stock * 60 / units, abs=0.051) if units > 0 else None)
        assert row["dead"] == (units + its["units_returned"] < 1e-9)


def check_countries(shop):
    everyone = [order for order in shop.orders.values() if order.buyer.id and order.buyer.country]
    homes = {
        order.buyer.id: order.buyer.country for order in sorted(everyone, key=lambda order: order.placed_at)
    }
    found = every_row("get_top_countries_by_customers", "data")
    assert {row["code"]: row["customers"] for row in found} == Counter(homes.values())
    in_germany = every_row("get_customers_by_country", "data", country="germany")
    assert [row["customerId"] for row in in_germany] == sorted(key for key in homes if homes[key] == "DE")
