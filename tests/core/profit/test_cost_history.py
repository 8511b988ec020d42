import time
from datetime import date, timedelta

import pytest

import tango_core
from tango_core import UnreadableFile
from tests.calls import ask
from tests.core.profit.shops import bring, by, profit

TODAY = date.today()
HEADER = "order_id,date,sku,quantity,unit_price,restocked\n"
DAYS = ("2026-01-10", "2026-03-10", "2026-06-10", str(TODAY))


@pytest.fixture(autouse=True)
def one_unit_on_each_day():
    bring("orders.csv", HEADER + "".join(f"{at},{day},MUG,1,10,\n" for at, day in enumerate(DAYS)))


def costs():
    return [profit("costOfGoods", from_=day, to=str(date.fromisoformat(day) + timedelta(1))) for day in DAYS]


def edit(**values):
    return ask("update_products", products=[{"sku": "MUG", **values}])


def test_a_table_gives_a_history_and_its_first_cost_covers_earlier_sales():
    bring("products.csv", "sku,name,cost,cost_from,stock\nMUG,Mug,5,2026-06-01,3\nMUG,,4,2026-02-01,\n")
    assert costs() == [4, 4, 5, 5]
    assert ask("sales_report")["totals"]["margin"] == 22
    assert ask("inventory_report")["totals"]["valueAtCost"] in (10, 15)


def test_two_costs_from_one_day_are_refused():
    with pytest.raises(UnreadableFile, match=r"row 3.*another cost from that day"):
        bring("products.csv", "sku,cost,cost_from\nMUG,5,2026-06-01\nMUG,4,2026-06-01\n")


def test_an_edit_holds_from_today_unless_dated_and_can_be_undone():
    bring("products.csv", "sku,cost\nMUG,4\n")
    edit(cost=6)
    assert costs() == [4, 4, 4, 6]
    dated = edit(cost=5, cost_from="2026-03-10")
    assert costs() == [4, 5, 5, 5]
    ask("undo_change", change_id=dated["changeId"])
    assert costs() == [4, 4, 4, 6]
    edit(clear=["cost"])
    assert costs() == [4] * 4


def test_a_first_edit_covers_the_past_and_a_second_does_not():
    edit(cost=4)
    edit(cost=7)
    assert costs() == [4, 4, 4, 7]


@pytest.mark.parametrize("step", [1, -1])
def test_a_newer_file_does_not_rewrite_the_past_in_any_order_of_imports(step):
    days = ((4, "2026-01-01"), (5, "2026-03-01"), (4, "2026-06-01"))
    for cost, day in days[::step]:
        bring("products.csv", f"sku,cost\nMUG,{cost}\n", time.mktime(date.fromisoformat(day).timetuple()))
    assert costs() == [4, 5, 4, 4]


def test_a_delivery_moves_the_average_with_its_freight_and_duty_but_not_the_suppliers_price():
    bring("products.csv", "sku,name,cost\nMUG,Mug,4\n")
    edit(stock=30)
    ask("create_purchase_order", lines=[{"sku": "MUG", "quantity": 10, "unit_cost": 5}])
    received = ask("receive_purchase_order", purchase_order_id="1", freight=20, duty=10)
    assert costs() == [4, 4, 4, (30 * 4 + 10 * 8) / 40]
    again = ask("create_purchase_order", lines=[{"sku": "MUG", "quantity": 2}])
    assert again["purchaseOrder"]["cost"] == 10
    bring("products.csv", "sku,name,cost\nMUG,Mug,4\n")
    assert tango_core.open_shop().product("MUG").product.cost == 5
    ask("undo_change", change_id=received["changeId"])
    assert costs() == [4] * 4


@pytest.mark.parametrize(("restocked", "given_back"), [("", -4), ("yes", -4), ("No", 0)])
def test_a_return_gives_back_what_it_cost_when_sold_if_it_is_restocked(restocked, given_back):
    bring("products.csv", "sku,cost,cost_from\nMUG,4,2026-01-01\nMUG,9,2026-04-01\n")
    bring("returns.csv", f"{HEADER}1,2026-04-05,MUG,-1,10,{restocked}\n")
    assert by("month", "costOfGoods")["2026-04"] == given_back


def test_a_history_with_a_corrected_date_replaces_the_earlier_one():
    for month in ("02", "04"):
        bring("products.csv", f"sku,cost,cost_from\nMUG,4,2025-01-01\nMUG,6,2026-{month}-01\n")
    assert costs() == [4, 4, 6, 6]
