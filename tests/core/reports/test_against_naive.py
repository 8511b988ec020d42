"""Every report equals a naive recomputation after random imports, re-imports, orders, refunds and undos."""

import random
from collections import Counter
from datetime import date, timedelta

import pytest

from tango_core.customers import baskets
from tango_core.store.ledger import blocks
from tests.asking import ask, every_row
from tests.core.reports import naive
from tests.core.reports.random_shop import SKUS, RandomShop

FILTERS = {
    "product": SKUS,
    "product_family": ["Article A", "Article B"],
    "category": ["toys", "tools"],
    "vendor": ["North", "South"],
    "country": ["DE", "US"],
    "channel": ["web", "pos"],
    "discount_code": ["TEN"],
    "customer": ["c1", "c2"],
}
GROUPS = ["day", "week", "month", "year", *FILTERS]


def net(some):
    return naive.total(some, "net")


def units(some):
    return naive.total(some, "units")


def change_in(now, before, measured_on):
    return float(net(naive.as_measured(now, measured_on)) - net(naive.as_measured(before, measured_on)))


def only(row, names):
    return {name: row.get(name) for name in names}


@pytest.mark.parametrize("seed", range(6))
def test_reports_match_a_naive_recomputation(seed, monkeypatch):
    # So that these few orders fill many blocks and batches.
    monkeypatch.setattr(blocks, "BLOCK_ORDERS", 16)
    monkeypatch.setattr(blocks, "TAIL_ORDERS", 3)
    monkeypatch.setattr(baskets, "_PAIRS_AT_ONCE", 20)
    chance = random.Random(seed)
    shop = RandomShop(chance)
    for _ in range(7):
        shop.change()
        facts = list(naive.facts(shop.orders.values(), shop.products))
        start = shop.day()
        end = start + timedelta(chance.randint(1, 400))
        for group_by in chance.sample(GROUPS, 5):
            filters = {
                name: chance.choice(FILTERS[name])
                for name in chance.sample(list(FILTERS), chance.randint(0, 2))
            }
            check_sales(facts, start, end, group_by, filters)
        check_change(facts, start, end)
        check_filters(facts)
        check_rankings(facts, start, end)
        check_customers(facts, start, end)
        check_inventory(facts, shop)
        check_countries(shop)


def dates(start, end):
    return {"from": start.isoformat(), "to": end.isoformat()}


def days_of(period):
    return date.fromisoformat(period["from"]), date.fromisoformat(period["to"])


def check_sales(facts, start, end, group_by, filters):
    facts = [fact for fact in facts if all(getattr(fact, name) == value for name, value in filters.items())]
    chosen, arguments = naive.within(facts, start, end), dates(start, end) | filters
    expected = naive.figures(chosen)
    report = ask("sales_report", **arguments, group_by=group_by, compare="previous_period")
    assert only(report["totals"], expected) == expected
    assert ask("sales_report", **arguments)["totals"] == report["totals"]
    earlier = naive.within(facts, *days_of(report["comparison"]["period"]))
    assert only(report["comparison"]["totals"], naive.figures(earlier)) == naive.figures(earlier)
    groups = naive.grouped(chosen, group_by)
    for row in report["rows"]:
        if "previous" not in row:
            continue
        before = naive.grouped(earlier, group_by)[row["key"]]
        if "comparedWith" in row:
            before = naive.within(facts, *days_of(row["comparedWith"]))
        assert row["previous"]["netSales"] == float(net(before))
        assert row["change"] == change_in(groups[row["key"]], before, row.get("measuredOn"))
    if (comparison := report["comparison"])["change"] is not None:
        assert comparison["change"] == change_in(chosen, earlier, comparison["measuredOn"])

    rows = every_row("sales_report", "rows", **arguments, group_by=group_by)
    assert {key for key, group in groups.items() if any(naive.figures(group).values())} <= {
        row["key"] for row in rows
    }
    assert len({row["key"] for row in rows}) == len(rows)
    for row in rows:
        expected = naive.figures(groups[row["key"]])
        assert only(row, expected) == expected, (group_by, row["key"])


def check_change(facts, start, end):
    change = ask("explain_sales_change", **dates(start, end), limit=2)
    now, before = naive.within(facts, start, end), naive.within(facts, *days_of(change["previous"]["period"]))
    last = date.fromisoformat(ask("get_shop_status")["asOf"][:10])
    awaits_returns = (last - end).days < 59 and any(fact.undated for fact in now + before)
    assert change["measuredOn"] == ("sales_before_returns" if awaits_returns else "net_sales")
    if sold := naive.total(now, "sold"):
        assert change["current"]["unitsSold"] == float(sold)
        assert change["current"]["basketSize"] == pytest.approx(
            float(sold / naive.selling_orders_in(now)), abs=0.0051
        )
        goods = naive.total([fact for fact in now if fact.is_goods], "grossSales")
        assert change["current"]["averagePrice"] == pytest.approx(float(goods / sold), abs=0.0051)
    now, before = (naive.as_measured(some, change["measuredOn"]) for some in (now, before))
    assert change["change"] == float(net(now) - net(before))
    assert round(sum(change["parts"].values()), 2) == change["change"]
    assert round(sum(change["priceParts"].values()), 2) == change["parts"]["price"]
    for kind, name in {"products": "product", "countries": "country", "customers": "customer"}.items():
        drivers = change[kind]
        named = sum(driver["change"] for driver in drivers["top"])
        assert round(named + drivers["others"] + drivers["unranked"], 2) == change["change"]
        moves = {
            key: net(naive.grouped(now, name)[key]) - net(naive.grouped(before, name)[key])
            for key in {getattr(f, name) for f in now + before if f.is_goods or name != "product"} - {None}
        }
        largest = sorted(
            (key for key in moves if moves[key]), key=lambda key: (-abs(moves[key]), -moves[key], key)
        )
        assert [(each["key"], each["change"]) for each in drivers["top"]] == [
            (key, float(moves[key])) for key in largest[:2]
        ]


def check_filters(facts):
    """The workspace's tables, added up."""
    fields = {
        "units": "units",
        "returns": "returns",
        "net_sales": "netSales",
        "gift_card_sales": "giftCardSales",
    }
    for table, by, name, more in [
        ("orders", "channel", "channel", {"adjustments": "adjustments", "total_sales": "totalSales"}),
        ("order_lines", "sku", "product", {}),
    ]:
        sums = [{"function": "sum", "field": field, "name": field} for field in fields | more]
        made = ask("filter_init", table=table)["filterId"]
        for row in ask("filter_execute", filter_id=made, group_by=[by], aggregates=sums)["rows"]:
            expected = naive.figures(naive.grouped(facts, name)[row[by]])
            found = {figure: row[field] or 0 for field, figure in (fields | more).items()}
            assert found == only(expected, found), row[by]


def check_rankings(facts, start, end):
    chosen, period = naive.within(facts, start, end), dates(start, end)
    goods = [fact for fact in chosen if fact.is_goods]
    for tool, field, expected in [
        ("get_top_customers_by_spend", "customerId", naive.best(chosen, "customer", net, naive.orders_in)),
        ("get_top_customers_by_orders", "customerId", naive.best(chosen, "customer", naive.orders_in, net)),
        ("get_top_selling_products", "sku", naive.best(goods, "product", units, net)),
        ("get_top_categories_by_revenue", "category", naive.best(chosen, "category", net, units)),
    ]:
        assert [row[field] for row in every_row(tool, "data", **period)] == expected
    assert ask("get_revenue_for_period", **period)["data"][0]["revenue"] == float(net(chosen))
    metrics, expected = ask("analyze_sales_metrics", **period), naive.figures(chosen)
    assert (metrics["orderCount"], metrics["totalSales"]) == (expected["orders"], expected["totalSales"])
    assert round(sum(point["revenue"] for point in metrics["trend"]["points"]), 2) == expected["netSales"]


def check_customers(facts, start, end):
    report = ask("customer_report", **dates(start, end), limit=4, lapsed_days=60)
    chosen, so_far = naive.within(facts, start, end), naive.within(facts, date.min, end)
    history, overview = naive.order_days(so_far), report["overview"]
    new = {customer for customer, days in history.items() if min(days) >= start}
    for name, members in {"new": new, "returning": {fact.customer for fact in chosen} - new - {None}}.items():
        theirs = [fact for fact in chosen if fact.customer in members]
        expected = len(naive.order_days(theirs)), naive.orders_in(theirs), float(net(theirs))
        assert tuple(overview[name].values()) == expected
    assert overview["guests"]["netSales"] == float(net(naive.grouped(chosen, "customer")[None]))
    assert overview["repeatCustomers"] == sum(len(days) > 1 for days in naive.order_days(chosen).values())

    months = {customer: {day.year * 12 + day.month for day in history[customer]} for customer in new}
    sizes = Counter(min(history[customer]).isoformat()[:7] for customer in new)
    assert {row["month"]: row["customers"] for row in report["cohorts"]["rows"]} == sizes
    for row in report["cohorts"]["rows"]:
        first = int(row["month"][:4]) * 12 + int(row["month"][5:])
        for later, active in enumerate(row["activeInLaterMonths"], 1):
            assert active == sum(min(each) == first and first + later in each for each in months.values())

    cutoff = date.fromisoformat(report["lapsed"]["countedTo"]) - timedelta(60)
    spent = naive.grouped(so_far, "customer")
    lapsed = [customer for customer, days in history.items() if len(days) > 1 and max(days) <= cutoff]
    lapsed.sort(key=lambda customer: (-net(spent[customer]), -len(history[customer]), customer))
    assert [row["customerId"] for row in report["lapsed"]["rows"]] == lapsed[:4]
    together = [
        (each["orders"], tuple(p["productId"] for p in each["products"])) for each in report["boughtTogether"]
    ]
    assert together == naive.pairs(chosen)[:4]


def check_inventory(facts, shop):
    report = ask("inventory_report", days=60)
    sold = naive.grouped(naive.within(facts, *days_of(report["window"])), "product")
    assert {row["sku"] for row in report["rows"]} == {
        sku for sku in SKUS if shop.products[sku].kind == "goods"
    }
    for row in report["rows"]:
        stock, listed, its = shop.stock(row["sku"]), shop.products[row["sku"]], sold[row["sku"]]
        assert (row["stock"], row["unitsSold"], row["netSales"]) == (
            stock,
            float(units(its)),
            float(net(its)),
        )
        assert row["valueAtCost"] == (listed.cost and float(listed.cost * stock))
        assert row["valueAtRetail"] == float(listed.price * stock)
        assert row["daysOfCover"] == (
            pytest.approx(stock * 60 / float(units(its)), abs=0.051) if units(its) > 0 else None
        )
        assert row["dead"] == (naive.total(its, "sold") == 0)


def check_countries(shop):
    everyone = [order for order in shop.orders.values() if order.buyer.id and order.buyer.country]
    homes = {
        order.buyer.id: order.buyer.country for order in sorted(everyone, key=lambda order: order.placed_at)
    }
    found = every_row("get_top_countries_by_customers", "data")
    assert {row["code"]: row["customers"] for row in found} == Counter(homes.values())
    in_germany = every_row("get_customers_by_country", "data", country="germany")
    assert [row["customerId"] for row in in_germany] == sorted(key for key in homes if homes[key] == "DE")
