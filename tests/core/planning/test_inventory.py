import pytest

from tests.calls import ask, notes
from tests.records import line, order, product, shop_with


def test_inventory_values_classes_and_dead_stock():
    shop_with(
        product("A", 10, stock=20, cost=4),
        product("B", 10, stock=-3, cost=4),
        product("C", 10, stock=5),
        product("DEAD", 8, stock=10, cost=2.5),
        order(1, "2024-01-01", line("DEAD")),
        order(2, "2025-03-31", line("A", 80), line("B", 15), line("C", 5)),
    )
    report = ask("inventory_report", sort_by="net_sales")
    fields = "sku", "abcClass", "valueAtCost", "daysOfCover", "sellThroughPercent", "dead"
    assert [[row[name] for name in fields] for row in report["rows"]] == [
        ["A", "A", 80, 22.5, 80, False],
        ["B", "B", 0, 0, 100, False],
        ["C", "C", None, 90, 50, False],
        ["DEAD", "C", 25, None, 0, True],
    ]
    assert (report["totals"]["valueAtCost"], report["totals"]["valueAtRetail"]) == (105, 330)
    assert report["deadStock"]["valueAtCost"] == 25 and "No cost is known for 1 product" in notes(report)
    assert [row["sku"] for row in ask("inventory_report", show="dead")["rows"]] == ["DEAD"]


@pytest.mark.parametrize(("hours", "ends"), [(1, "2025-03-31"), (6, "2025-04-01")])
def test_a_last_day_that_was_cut_off_is_no_day_of_demand(hours, ends):
    times = [f"2025-03-{day:02}T{10 + hour}:00" for day in range(1, 32) for hour in range(6)]
    placed = times[: 30 * 6 + hours]
    shop_with(product("A", stock=600), *(order(number, at, line("A")) for number, at in enumerate(placed)))
    report = ask("inventory_report")
    assert (report["window"]["to"], report["totals"]["daysOfCover"]) == (ends, 100)


def test_a_short_history_sets_the_pace_and_calls_nothing_dead():
    shop_with(
        product("A", stock=20),
        product("B", stock=1),
        order(1, "2025-03-22", line("A", 9)),
        order(2, "2025-03-31"),
    )
    report = ask("inventory_report")
    assert [(row["daysOfCover"], row["dead"]) for row in report["rows"]] == [(20, None), (None, None)]
    assert (report["deadStock"], report["totals"]["valueAtCost"]) == (None, None)


def test_unknown_stock_has_no_value_rather_than_none():
    shop_with(order(1, "2024-01-01"), order(2, "2025-01-01"))
    report = ask("inventory_report")
    assert [report["totals"][name] for name in ("stockUnits", "valueAtRetail", "daysOfCover")] == [None] * 3
    assert report["deadStock"] is None
