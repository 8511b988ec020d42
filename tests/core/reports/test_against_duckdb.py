"""Random queries of a shop that changes at random equal DuckDB's answers, to the cent."""

import random
from datetime import date, timedelta
from itertools import cycle, groupby

import pytest
from pydantic.alias_generators import to_camel

from tango_core.domain.fields import DIMENSIONS, PUBLIC_MEASURES
from tango_core.store.ledger import blocks, tally
from tests.calls import ask, every_row
from tests.core.reports.books import MEASURES, Books
from tests.core.reports.random_shop import RandomShop

PERIODS = ["day", "week", "month", "quarter", "year"]
FILTERS = [
    "product",
    "product_family",
    "category",
    "vendor",
    "country",
    "channel",
    "discount_code",
    "customer",
]
TIMES = {
    "weekday": ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"].index,
    "hour": int,
    **dict.fromkeys(PERIODS, str),
}


def test_the_books_know_every_measure():
    assert MEASURES.keys() == PUBLIC_MEASURES.keys()


@pytest.mark.parametrize("seed", range(2))
def test_queries_equal_duckdb(seed, monkeypatch):
    # So that these few orders fill many blocks, and most pairs of groupings keep only some cells.
    monkeypatch.setattr(blocks, "BLOCK_ORDERS", 32)
    monkeypatch.setattr(blocks, "TAIL_ORDERS", 3)
    monkeypatch.setattr(tally, "_MOST_KEPT_WHOLE", 30)
    chance = random.Random(seed)
    shop = RandomShop(chance, orders=150)
    # Each seed groups by every dimension, and tries every op on each.
    groupings = cycle(chance.sample(list(DIMENSIONS), len(DIMENSIONS)))
    pairs = [(name, op) for name in DIMENSIONS for op in ("in", "not_in", "contains")]
    conditions = cycle(chance.sample(pairs, len(pairs)))
    for _ in range(3):
        shop.change()
        books = Books(shop.orders.values(), shop.products.values())
        for turn in range(26):
            start = shop.day() - timedelta(250)
            days = chance.choice([(date(2000, 1, 1), date(2100, 1, 1)), (start, start + timedelta(400))])
            where = [condition(chance, books, *next(conditions)) for _ in range(turn % 3)]
            by = list(dict.fromkeys([next(groupings), chance.choice(list(DIMENSIONS))]))
            check(chance, books, days, where, by[: chance.choice([0, 1, 1, 1, 2, 2, 2, 2])])
            if turn % 4 == 0 and len({*by} & {*PERIODS}) < 2:
                check_comparison(chance, books, shop.day(), by[: chance.randint(1, 2)])


def condition(chance, books, field, op):
    keys = books.keys(field)
    values = chance.sample(keys, chance.randint(1, min(len(keys) // 2 + 1, 20)))
    if op == "contains":
        # A customer is searched by name and email, which only the simulated one has.
        values = ["sa"] if field == "customer" else [max(values or keys)[-3:].swapcase() or max(keys)]
    return {"field": field, "op": op, "values": values}


def figures_in(row, measures):
    return {name: row.get(to_camel(name)) for name in measures}


def only(figures, measures):
    return {name: figures[name] for name in measures}


def check(chance, books, days, where, by):
    measures = chance.sample(list(MEASURES), chance.choice([1, 3, len(MEASURES)]))
    groups, totals = books.figures(*days, where, by), books.figures(*days, where)
    period = {"from": str(days[0]), "to": str(days[1])}
    query = (
        period | {"where": where, "measures": measures} | dict(zip(["group_by", "then_by"], by, strict=False))
    )
    report = ask("sales_report", **query)
    if not totals:
        assert not any(report["totals"].values()), query
        return
    assert figures_in(report["totals"], measures) == only(totals[()], measures), query
    if not by:
        return

    tested = chance.choice(list(MEASURES))
    bounds = sorted(each[tested] for each in groups.values() if each[tested])
    passing = groups
    if bounds and chance.random() < 0.4:
        op, bound = chance.choice(["gte", "lte"]), chance.choice(bounds)
        query["where"] = [*where, {"field": tested, "op": op, "values": [bound]}]
        passing = {
            keys: each
            for keys, each in groups.items()
            if each[tested] is not None and (each[tested] >= bound if op == "gte" else each[tested] <= bound)
        }
    if chance.random() < 0.5:
        query |= {"sort_by": chance.choice(measures), "order": chance.choice(["asc", "desc"])}
    rows = every_row("sales_report", "rows", **query, limit=len(groups) // chance.randint(1, 3) + 3)
    found = {tuple(row[key] for key in ["key", "thenKey"][: len(by)]): row for row in rows}
    assert len(found) == len(rows), query
    assert {keys for keys, each in passing.items() if any(only(each, measures).values())} <= found.keys(), (
        query
    )
    for keys, row in found.items():
        if keys in groups:
            assert keys in passing, (query, keys)
            assert figures_in(row, measures) == only(groups[keys], measures), (query, keys)
        else:
            assert by[0] in TIMES and not any(figures_in(row, measures).values()), (query, keys)
    check_order(books, query, by, found, groups)
    if leading := [keys for keys in found if keys in groups]:
        keys = chance.choice(leading)
        own = [{"field": name, "op": "in", "values": [key or ""]} for name, key in zip(by, keys, strict=True)]
        orders = every_row("find_orders", "orders", **period, where=where + own)
        assert sorted(order["id"] for order in orders) == sorted(groups[keys]["numbers"]), (query, keys)


def check_order(books, query, by, found, groups):
    """Of the rows that are ranked: not those without a key, nor what is not goods."""
    apart = books.rows("FROM products WHERE kind <> 'goods'")
    unranked = {None, *(each[name] for each in apart for name in ("sku", "title"))}
    if "sort_by" in query and not {*by} & {"category", "vendor", "supplier", "size", "color", "kind"}:
        values = [
            row.get(to_camel(query["sort_by"])) for keys, row in found.items() if not unranked & {*keys}
        ]
        known = [value for value in values if value is not None]
        assert known == sorted(known, reverse=query["order"] == "desc"), query
    elif "sort_by" not in query:
        firsts = [key for key, _ in groupby(keys[0] for keys in found)]
        assert len(firsts) == len({*firsts}), query
        if by[0] in TIMES:
            assert (dated := [key for key in firsts if key]) == sorted(dated, key=TIMES[by[0]]), query
        elif len(by) == 1 and by[0] in ("product", "customer", "country", "tag"):
            sales = [groups[key,]["net_sales"] or 0 for key in firsts if key not in unranked]
            assert sales == sorted(sales, reverse=True), query


def check_comparison(chance, books, start, by):
    """With a filter that is an argument of its own."""
    field = chance.choice(FILTERS)
    value = chance.choice([key for key in books.keys(field) if key])
    where, days = [{"field": field, "op": "in", "values": [value]}], (start, start + timedelta(90))
    query = {"from": str(days[0]), "to": str(days[1]), field: value, "compare": "previous_period"}
    query |= dict(zip(["group_by", "then_by"], by, strict=False)) | {"measures": ["net_sales"], "limit": 30}
    report = ask("sales_report", **query)

    def net_sales(period, groups, measured_on=None):
        """`groups` has a key for each dimension."""
        as_placed = measured_on == "sales_before_returns"
        found = books.figures(period["from"], period["to"], where, list(groups), as_placed)
        return found.get(tuple(groups.values()), {"net_sales": 0})["net_sales"]

    comparison, rows = report["comparison"], [row for row in report["rows"] if "change" in row]
    assert comparison["totals"]["netSales"] == net_sales(comparison["period"], {}), query
    if comparison["change"] is not None:
        now, before = (
            net_sales(each, {}, comparison["measuredOn"]) for each in (query, comparison["period"])
        )
        assert comparison["change"] == round(now - before, 2), query
    for row in chance.sample(rows, min(len(rows), 2)):
        groups = dict(zip(by, [row["key"], row.get("thenKey")], strict=False))
        alike = {name: key for name, key in groups.items() if name not in PERIODS}
        sides = [(query, groups), (row.get("comparedWith", comparison["period"]), alike)]
        assert [row["netSales"], row["previous"]["netSales"]] == [net_sales(*each) for each in sides], query
        now, before = (net_sales(*each, row.get("measuredOn")) for each in sides)
        assert row["change"] == round(now - before, 2), query
