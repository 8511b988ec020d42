"""The views of profit, of a change and of customers."""

from itertools import pairwise

import pytest
from playwright.sync_api import expect

from tests.desktop.server.real_shops import FILES
from tests.desktop.views.reading import IN_A_BROWSER, boxes, dollars, said, spots, table, tiles
from tests.support import tango_here

pytestmark = IN_A_BROWSER
ORDERS = (
    "order_id,date,sku,quantity,unit_price,email,currency\n"
    "1,2025-01-05,A,1,100,ann@example.com,USD\n2,2025-01-06,A,1,100,bo@example.com,USD\n"
    "3,2025-02-07,A,2,100,ann@example.com,USD\n4,2025-02-08,A,1,100,cy@example.com,USD\n"
    "5,2025-03-09,A,1,100,ann@example.com,USD\n6,2025-03-10,A,1,100,bo@example.com,USD\n"
)


def amounts(view):
    return {row["Line"]: row["Amount"] for row in table(view)}


def test_profit_steps_down_from_net_sales_to_the_replys_totals(chat):
    totals = chat.show("profit_report", {"period": "last_month"})["totals"]
    lines = amounts(chat.view)
    assert lines["Cost of goods"] == dollars(-totals["costOfGoods"])
    assert lines["Shipping"] == dollars(totals["shipping"], signed=True)
    assert lines["Other expenses (part estimated)"] == dollars(-totals["otherExpenses"])
    assert lines["Net profit"] == dollars(totals["netProfit"])

    sales, goods, gross, *_, ads, contribution, other, net = bars = boxes(chat.view)
    assert len(bars) == len(lines) == 10
    assert (goods[1], goods[0], ads[0], other[0]) == pytest.approx(
        (sales[1], gross[1], contribution[1], net[1]), abs=0.01
    )


def test_a_cost_that_is_missing_is_unknown_and_marks_the_profit(chat, imports):
    imports(ORDERS)
    chat.show("profit_report")
    assert tiles(chat.view)["Net profit"] == ["unknown"]
    assert [name for name, amount in amounts(chat.view).items() if amount != "unknown"] == [
        "Net sales",
        "Shipping",
    ]

    tango_here("cost", "goods", "--percent", "40")
    chat.show("profit_report")
    assert tiles(chat.view)["Net profit"] == ["$420.00", "before missing costs"]
    lines = amounts(chat.view)
    assert (lines["Cost of goods (estimated)"], lines["Fees"]) == ("−$280.00", "unknown")


def test_profit_with_only_some_lines_draws_no_steps_that_lead_nowhere(chat):
    reply = chat.show("profit_report", {"measures": ["net_sales", "net_profit"]})
    assert tiles(chat.view) == {
        "Net sales": [dollars(reply["totals"]["netSales"])],
        "Net profit": [dollars(reply["totals"]["netProfit"])],
    }
    expect(chat.view.locator("figure")).to_have_count(0)


def test_a_changes_parts_lead_from_zero_to_it_and_a_driver_narrows_it(chat):
    reply = chat.show("explain_sales_change")
    wanted = [*reply["parts"].values(), reply["change"]]
    assert list(amounts(chat.view).values()) == [dollars(each, signed=True) for each in wanted]
    *steps, total = boxes(chat.view)
    for one, other in pairwise([total, *steps, total]):
        assert min(abs(a - b) for a in one for b in other) < 0.01

    chat.choose("Show", "Countries")
    spots(chat.view, 1).first.click()
    chat.settle()
    first = reply["countries"]["top"][0]
    assert tiles(chat.view)["Change"][0] == dollars(first["change"], signed=True)
    assert chat.told[1]["arguments"] == {"country": first["key"]}


def test_on_a_shop_with_undated_refunds_a_change_says_that_it_is_before_returns(chat, real_files):
    tango_here("import", *(real_files / name for name in FILES["denim"]), "--shop", "denim")
    chat.show("explain_sales_change")
    assert tiles(chat.view) == {
        "Earlier net sales": ["$47,806.47"],
        "Net sales": ["$54,812.81"],
        "Change before returns": ["+$2,806.69", "▲ 5.2%"],
    }
    assert "Returns" not in amounts(chat.view)
    chat.show("sales_report", {"group_by": "month", "from": "2026-01-01", "compare": "previous_year"})
    assert tiles(chat.view)["Net sales"][1:] == ["▲ 11.8%", "before returns"]
    assert "Change before returns" in said(chat.view)[-1]
    chat.show("customer_report")
    expect(chat.view.locator("figure").get_by_role("status")).to_contain_text("36 of 73 cohorts")


def test_the_cohort_grid_leaves_months_yet_to_come_empty(chat, imports):
    imports(ORDERS)
    chat.show("customer_report")
    assert [each.split(". ")[:2] for each in said(chat.view)] == [
        ["First order in Jan 2025", "Ordered 1 month later: 1"],
        ["First order in Jan 2025", "Ordered 2 months later: 2"],
        ["First order in Feb 2025", "Ordered 1 month later: 0"],
        ["First order in Feb 2025", "Ordered 2 months later: not yet known"],
    ]
    assert chat.view.locator("svg text").all_text_contents() == ["1", "2", "0"]
    assert [row["Ordered again"] for row in table(chat.view)] == ["100.0%", "0.0%"]
    assert "@" not in chat.view.locator("main").text_content()


def test_a_part_of_the_customer_report_without_cohorts_shows_its_list(chat):
    lapsed = chat.show("customer_report", {"section": "lapsed", "limit": 3})["lapsed"]
    expect(chat.view.get_by_role("rowheader")).to_have_text([row["name"] for row in lapsed["rows"]])
    expect(chat.view.get_by_role("status")).to_contain_text(f"3 of {lapsed['totalMatches']} rows")
