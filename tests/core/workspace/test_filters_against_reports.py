"""A random question has the same figures as a filter and as a sales report."""

import random
from dataclasses import replace
from datetime import date, datetime, timedelta
from decimal import Decimal

import pytest
from pydantic.alias_generators import to_camel

from tango_core import Buyer, Refund, RefundedLine
from tango_core.workspace.filters.sales_table import SALES
from tests.calls import ask, every_row
from tests.core.workspace.steps import filtered, sums, where
from tests.records import line, order, product, shop_with

START = date(2025, 1, 1)
KINDS = {"A": "goods", "B": "goods", "C": "goods", "POST": "postage", "GIFT": "gift_card"}
VALUES = {
    "country": ["Germany", "France"],
    "channel": ["web", "pos"],
    "customer": ["c1", "c2", "c3"],
    "category": ["toys", "tools"],
    "product": list(KINDS),
}
# The filter's group for each of the report's, and how much of its key the report has.
GROUPS = {"month": ("date:month", 7), "product": ("product_id", None), "customer": ("customer_id", None)}
GROUPS |= {name: (f"date:{name}", None) for name in ("day", "week")}
GROUPS |= {name: (name, None) for name in ("country", "channel", "category")}


def random_order(chance, number):
    placed = datetime(2025, 1, 1) + timedelta(chance.randrange(120))
    later, choice = placed + timedelta(chance.randint(1, 50)), chance.choice
    priced = chance.random() < 0.95
    lines = [
        line(choice(list(KINDS)), chance.randint(1, 3), chance.randint(100, 5000) / 100 if priced else None)
        for _ in range(chance.randint(1, 4))
    ]
    fields = {
        "buyer": Buyer(choice(["", *VALUES["customer"]]), country=choice(["", "DE", "FR"])),
        "status": choice(["delivered"] * 6 + ["cancelled", "test"]),
        "currency": choice(["USD"] * 12 + ["AED"]),
        "channel": choice(["", *VALUES["channel"]]),
    }
    fate, price = priced and choice(["kept", "credit", "exchange", "amount", "item"]), lines[0].unit_price
    if fate == "credit":
        lines = [replace(each, quantity=-each.quantity) for each in lines]
    elif fate == "exchange":
        given = replace(line(choice("ABC"), 1, 30), stated=(Decimal(30), Decimal(0), Decimal(0)))
        lines += [replace(each, returned_at=later) for each in (replace(lines[0], quantity=-1), given)]
    elif fate:
        fields |= {name: Decimal(chance.randrange(90)) / 100 for name in ("discount", "shipping", "tax")}
        fields["refunds"] = {
            "kept": [],
            "amount": [Refund(price / 2, choice([later, None]))],
            "item": [
                Refund(price, later, [RefundedLine(0, 1, price)]),
                Refund(Decimal(1), later, [], Decimal(1)),
            ],
        }[fate]
    return order(number, str(placed), *lines, **fields)


def random_question(chance):
    """As a filter's table and conditions, and as a report's arguments."""
    by, tested = (
        chance.sample(list(GROUPS), chance.randint(0, 2)),
        chance.sample(list(VALUES), chance.randint(0, 2)),
    )
    tests = [(field, chance.choice(["in", "not_in"]), chance.sample(VALUES[field], 2)) for field in tested]
    conditions = [where(*each) for each in tests]
    arguments = dict(zip(("group_by", "then_by"), by, strict=False))
    arguments["where"] = [{"field": field, "op": op, "values": values} for field, op, values in tests] or None
    if chance.random() < 0.7:
        days = [str(START + timedelta(day)) for day in sorted(chance.sample(range(170), 2))]
        conditions += [where("date", "greater_than_or_equal", days[0]), where("date", "less_than", days[1])]
        arguments |= {"from_": days[0], "to": days[1]}
    by_line = {"product", "category"} & {*by, *tested} or chance.random() < 0.3
    return "order_lines" if by_line else "orders", conditions, by, arguments


def reported(by, arguments, names):
    arguments = arguments | {"measures": names}
    rows = (
        every_row("sales_report", "rows", **arguments) if by else [ask("sales_report", **arguments)["totals"]]
    )

    def key(row):
        both = (row.get("key"), row.get("label")), (row.get("thenKey"), row.get("thenLabel"))
        return tuple(
            key and label if name == "country" else key for name, (key, label) in zip(by, both, strict=False)
        )

    return figures({key(row): [row.get(to_camel(name)) for name in names] for row in rows})


def executed(tip, by, aggregates):
    groups = [GROUPS[name] for name in by]
    rows = every_row(
        "filter_execute",
        "rows",
        filter_id=tip,
        group_by=[field for field, _ in groups],
        aggregates=aggregates,
    )
    return figures(
        {
            tuple(row[field] and row[field][:length] for field, length in groups): [
                row[each["name"]] for each in aggregates
            ]
            for row in rows
        }
    )


def figures(by_key):
    return {key: tuple(each) for key, each in by_key.items() if any(each)}


@pytest.mark.parametrize("seed", range(3))
def test_filters_equal_the_report(seed):
    chance = random.Random(seed)
    shop_with(
        *(
            product(sku, kind=kind, category=category)
            for (sku, kind), category in zip(KINDS.items(), ["toys", "tools", "", "toys", ""], strict=True)
        ),
        *(random_order(chance, number) for number in range(120)),
    )
    counts = [
        {"function": "count_distinct", "field": field, "name": name}
        for field, name in (("order_id", "orders"), ("customer_id", "customers"))
    ]
    # Every row meets this, but no selection from the ledger says it, so the rows are tested one by one.
    anything = [where("order_id", "is_not_null"), where("channel", "is_null")]
    for _ in range(12):
        table, conditions, by, arguments = random_question(chance)
        of_orders = [{"function": "sum", "field": "counted", "name": "orders"}] if table == "orders" else []
        for more, aggregates in (([], [*sums(*SALES), *of_orders]), ([where("counted", value=True)], counts)):
            expected = reported(by, arguments, [each["name"] for each in aggregates])
            for way in ([], [anything]):
                tip = filtered(table, *conditions, *more, *way)
                found = executed(tip, by, aggregates)
                assert found.items() ^ expected.items() == set(), (table, arguments, more, way)
