"""Random filters against a row-by-row evaluation, and the tables against the records and the reports."""

import operator
import random
from collections import defaultdict
from datetime import date
from decimal import Decimal
from itertools import pairwise

import pytest

from tango_core.workspace.filters.periods import periods_of
from tango_core.workspace.filters.tables import SHOP_TABLES
from tests.calls import ask, every_row
from tests.core.reports.random_shop import RandomShop
from tests.core.workspace.steps import filtered, rows, sums, where

SALES = {
    "units": "units",
    "gross_sales": "grossSales",
    "discounts": "discounts",
    "returns": "returns",
    "net_sales": "netSales",
}
CHARGES = {"shipping": "shipping", "tax": "tax", "adjustments": "adjustments", "total_sales": "totalSales"}
ON_ANY = {"equals": operator.eq, "not_equals": operator.ne}
ON_LISTS = {"in": lambda cell, given: cell in given, "not_in": lambda cell, given: cell not in given}
ON_TEXT = {
    "contains": operator.contains,
    "not_contains": lambda cell, given: given not in cell,
    "starts_with": str.startswith,
    "ends_with": str.endswith,
}
ON_NUMBERS = {
    "greater_than": operator.gt,
    "greater_than_or_equal": operator.ge,
    "less_than": operator.lt,
    "less_than_or_equal": operator.le,
    "between": lambda cell, given: given[0] <= cell <= given[1],
}


class RandomFilters:
    """Each condition comes with a function that tests one row for it."""

    def __init__(self, chance, table):
        self._chance, self._table = chance, table
        self.fields = ask("filter_init", table=table)["fields"]
        self.rows = rows(table, columns=list(self.fields))

    def filter(self, depth=0):
        steps = [
            [self._condition(depth) for _ in range(self._chance.randint(1, 3))]
            for _ in range(self._chance.randint(1, 2))
        ]
        tip = filtered(self._table, *([condition for condition, _ in step] for step in steps))
        return tip, lambda row: all(any(holds(row) for _, holds in step) for step in steps)

    def _condition(self, depth):
        chance = self._chance
        if depth < 2 and chance.random() < 0.15:
            tip, holds = self.filter(depth + 1)
            return {"filter_id": tip}, holds
        field, kind = chance.choice(list(self.fields.items()))
        known = [row[field] for row in self.rows if row[field] is not None]
        if not known or chance.random() < 0.1:
            name = chance.choice(["is_null", "is_not_null"])
            return where(field, name), lambda row: (row[field] is None) == (name == "is_null")
        tests = ON_ANY | ({} if kind == "boolean" else ON_LISTS | (ON_TEXT if kind == "text" else ON_NUMBERS))
        name, some = chance.choice(list(tests)), sorted(chance.choices(known, k=2))
        value = some if name in ("in", "not_in", "between") else some[0][:2] if name in ON_TEXT else some[0]
        if kind != "text":
            return where(
                field, name, value
            ), lambda row: row[field] is not None and tests[name](row[field], value)
        lower = [each.lower() for each in value] if isinstance(value, list) else value.lower().strip()
        shouted = value if isinstance(value, list) else value.upper()
        return where(field, name, shouted), lambda row: tests[name]((row[field] or "").lower(), lower)


@pytest.mark.parametrize("seed", range(4))
def test_filters_equal_a_naive_evaluation(seed):
    chance = random.Random(seed)
    shop = RandomShop(chance)
    for _ in range(4):
        shop.change()
    check_the_tables(shop)
    for table in SHOP_TABLES:
        filters = RandomFilters(chance, table)
        for _ in range(6):
            tip, holds = filters.filter()
            expected = list(filter(holds, filters.rows))
            by = chance.choice(
                [field for field in filters.fields if field not in SHOP_TABLES[table].identities]
            )
            found = every_row("filter_execute", "rows", filter_id=tip, columns=list(filters.fields))
            words = ask("filter_inspect", filter_id=tip)["description"]
            assert found == expected, words
            assert ask("filter_inspect", filter_id=ask("filter_compress", filter_id=tip)["filterId"])[
                "matchCount"
            ] == len(expected)
            check_groups(tip, expected, by, table in ("orders", "order_lines") and "date" in by + words)


def check_groups(tip, matches, by, is_by_day):
    """By day, a sum has refunds apart from their rows. It is compared with the report's elsewhere."""
    groups = defaultdict(list)
    for row in matches:
        groups[row[by]].append(row["net_sales"])
    functions = ("count", "count_distinct", "sum", "min", "max", "avg")
    aggregates = [{"function": each, "field": "net_sales", "name": each} for each in functions]
    found = every_row(
        "filter_execute",
        "rows",
        filter_id=tip,
        group_by=[by],
        aggregates=aggregates,
        sort=[{"field": "sum", "direction": "desc"}],
    )
    assert {row[by] for row in found if row["count"] or row[by] in groups} == set(groups)
    assert is_by_day or len(found) == len(groups)
    for row in found:
        known = [Decimal(str(each)) for each in groups[row[by]] if each is not None]
        figures = [sum(known), min(known), max(known), sum(known) / len(known)] if known else [None] * 4
        expected = [len(known), len(set(known)), *(each and float(each) for each in figures)]
        # As in a report, credit notes give no sum where all the orders lack prices.
        is_unpriced = row["sum"] is None and None in groups[row[by]] and max(known, default=0) <= 0
        if is_by_day or is_unpriced or (row["sum"] == 0 and not known):
            expected[functions.index("sum")] = row["sum"]
        assert [row[each] for each in functions] == pytest.approx(expected, abs=1e-4)
    totals = [row["sum"] for row in found]
    known = [each for each in totals if each is not None]
    assert totals[: len(known)] == sorted(known, reverse=True)


def check_the_tables(shop):
    written = [
        (number, str(order.placed_at.date()), each.item.sku, float(each.quantity))
        for number, order in shop.orders.items()
        for each in order.lines
    ]
    lines = rows(
        "order_lines",
        where("order_id", "not_contains", "pad"),
        columns=["order_id", "date", "sku", "quantity"],
    )
    assert sorted(tuple(row.values()) for row in lines) == sorted(written)
    assert {row["sku"]: row["stock"] for row in rows("products")} == {
        sku: shop.stock(sku) for sku in shop.products
    }

    totals = ask("sales_report")["totals"]
    assert rows("orders", aggregates=sums(*SALES, *CHARGES)) == [
        {name: totals[as_reported] for name, as_reported in (SALES | CHARGES).items()}
    ]
    assert len(rows("orders", where("counted", value=True))) == totals["orders"]
    for table, field, by in (
        ("order_lines", "product_id", "product"),
        ("order_lines", "category", "category"),
        ("orders", "channel", "channel"),
        ("products", "product_id", "product"),
        ("customers", "customer_id", "customer"),
    ):
        reported = {row["key"]: row["netSales"] for row in every_row("sales_report", "rows", group_by=by)}
        found = {
            row[field]: row["net_sales"]
            for row in rows(table, group_by=[field], aggregates=sums("net_sales"))
        }
        assert {key: net for key, net in found.items() if key and net} == {
            key: net for key, net in reported.items() if key and net
        }


@pytest.mark.one_engine
def test_a_filters_periods_hold_exactly_the_days_that_can_match():
    chance, days = random.Random(0), [date(2025, 1, number) for number in range(1, 13)]
    tests = ON_NUMBERS | {"equals": operator.eq, "in": ON_LISTS["in"]}

    def condition(depth):
        if depth and chance.random() < 0.7:
            word, parts = chance.choice(["anyOf", "allOf"]), [condition(depth - 1) for _ in range(3)]
            combine = set.union if word == "anyOf" else set.intersection
            return {word: [each for each, _ in parts]}, combine(*(some for _, some in parts))
        name, some = chance.choice(list(tests)), sorted(map(str, chance.choices(days, k=2)))
        value = some if name in ("in", "between") else some[0]
        return where("date", name, value), {day for day in days if tests[name](str(day), value)}

    for stored, expected in (condition(3) for _ in range(200)):
        periods = periods_of(stored, "date")
        assert {day for day in days if any(day in each for each in periods)} == expected
        assert all(one.end < other.start for one, other in pairwise(periods))
