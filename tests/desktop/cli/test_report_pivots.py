import csv
import io

import pytest

from tango_core import BadRequest
from tango_core.domain.fields import DIMENSIONS, PUBLIC_MEASURES
from tango_desktop.display.conditions import conditions
from tests.records import line, order, shop_with
from tests.support import tango_here

PIVOT = "report", "--group-by", "product", "--then-by", "month"


@pytest.fixture
def shop():
    shop_with(
        order(1, "2025-01-01", line("A", 1, 30, "Mug"), line("B", 1, 5, "Cup, small")),
        order(2, "2025-03-02", line("A", 2, 30, "Mug")),
        order(3, "2025-03-31", line("A", 1, 30, "Mug")),
    )


def printed(*arguments):
    return [" ".join(each.split()) for each in tango_here(*arguments).stdout.splitlines()]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("size in M, L", [("size", "in", ["M", "L"])]),
        ("size!=M", [("size", "not_in", ["M"])]),
        ("Discount code NOT IN a,b", [("discount_code", "not_in", ["a", "b"])]),
        ("size=", [("size", "in", [""])]),
        ('city = "Washington, DC",Rome', [("city", "in", ["Washington, DC", "Rome"])]),
        ("product contains salt and pepper in a=b", [("product", "contains", ["salt and pepper in a=b"])]),
        ('product="Cut and size=M"', [("product", "in", ["Cut and size=M"])]),
        (
            "returnRatePercent>=20% and orders<=3",
            [("return_rate_percent", "gte", ["20"]), ("orders", "lte", ["3"])],
        ),
        ('{"field": "size", "op": "in", "values": ["M"]}', [("size", "in", ["M"])]),
    ],
)
def test_a_typed_condition(typed, meant):
    assert [tuple(each.values()) for each in conditions(typed)] == meant


@pytest.mark.parametrize("typed", ["size", "orders>3", "sise=M", "{size"])
def test_what_is_no_condition_is_refused(typed):
    with pytest.raises(BadRequest):
        conditions(typed)


def test_the_help_names_every_field():
    words = tango_here("report", "--help").stdout.replace(",", " ").replace(".", " ").split()
    assert {*DIMENSIONS, *PUBLIC_MEASURES} <= set(words)


def test_a_pivot_has_every_month_and_counts_an_order_once_in_its_totals(shop):
    lines = printed(*PIVOT, "--measures", "net_sales,orders")
    assert "Product 2025-01 2025-02 2025-03 All" in lines
    assert {"Mug 30.00 90.00 120.00", "All 35.00 0.00 90.00 125.00", "All 1 0 2 3"} <= set(lines)


def test_a_pivot_of_chosen_pairs_has_no_totals(shop):
    lines = printed(*PIVOT, "--where", "net_sales>=50")
    assert "Mug 90.00" in lines and not any("All" in each.split() for each in lines)


def test_a_page_of_pairs_is_a_list(shop):
    assert "Mug 2025-01 1 1 30.00" in printed(*PIVOT, "--limit", 1)


def test_a_wide_pivot_keeps_the_latest_days_and_says_so():
    shop_with(*(order(n, f"2025-04-{n:02}", line(f"S{n}", 1, 5)) for n in range(4, 30)))
    text = " ".join(printed("report", "--group-by", "day", "--then-by", "product"))
    assert "2025-04-29" in text and "2025-04-04" not in text and "Not shown: the earliest" in text


def test_csv_has_a_row_for_each_pair_and_the_picked_measures(shop):
    more = "--measures", "units", "--measures", "orders", "--where", 'product="Cup, small"', "--csv"
    [row] = csv.DictReader(io.StringIO(tango_here(*PIVOT, *more).stdout))
    assert (row["label"], row["thenKey"], row["units"], row["orders"]) == ("Cup, small", "2025-01", "1", "1")
    assert "netSales" not in row
