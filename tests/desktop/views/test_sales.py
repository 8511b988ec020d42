"""The sales report's view: it draws the reply's own figures, and asks the tool for any others."""

import pytest
from playwright.sync_api import expect

from tango_core.domain.fields import DIMENSIONS
from tests.calls import every_row
from tests.desktop.views.reading import IN_A_BROWSER, boxes, dollars, notes, said, spots, table, tiles
from tests.support import tango_here

pytestmark = IN_A_BROWSER
HEAD = "order_id,date,sku,name,quantity,unit_price,country,currency\n"
TWO_YEARS = (
    HEAD
    + "1,2024-01-01,A,Mug,1,100,DE,USD\n2,2024-02-10,A,Mug,2,100,DE,USD\n3,2024-03-31,B,Cap,1,50,FR,USD\n"
    "4,2025-01-01,A,Mug,3,100,DE,USD\n5,2025-02-10,B,Cap,1,50,,USD\n6,2025-03-15,B,Cap,3,50,FR,USD\n"
)
SPRING = {"from": "2025-01-01", "to": "2025-04-01"}


def test_time_is_a_line_with_the_earlier_period_behind_it(chat, imports):
    imports(TWO_YEARS)
    chat.show("sales_report", {"group_by": "month", "compare": "previous_year", **SPRING})
    assert said(chat.view) == [
        "Jan 2025. Net sales: $300.00. 1 – 31 Jan 2024: $100.00. Change: +$200.00 ▲ 200.0%",
        "Feb 2025. Net sales: $50.00. 1 – 29 Feb 2024: $200.00. Change: −$150.00 ▼ 75.0%",
        "Mar 2025 (part). Net sales: $150.00. 1 – 15 Mar 2024: $0.00. Change: +$150.00",
    ]
    assert tiles(chat.view)["Net sales"] == ["$500.00", "▲ 66.7%", "was $300.00"]
    heights = "line => line.getAttribute('d').match(/,[\\d.]+/g).map(y => -y.slice(1))"
    january, february, march = chat.view.locator('[stroke="var(--earlier)"] path').first.evaluate(heights)
    assert february - march == pytest.approx(2 * (january - march), abs=0.01)
    assert chat.calls == []


def test_a_ranking_is_bars_as_long_as_their_figures_and_says_how_many_it_lacks(chat):
    reply = chat.show("sales_report", {"group_by": "product", "limit": 5})
    sales = [row["netSales"] for row in reply["rows"]]
    lengths = [right - left for left, right in boxes(chat.view)]
    assert [each / lengths[0] for each in lengths] == pytest.approx(
        [each / sales[0] for each in sales], abs=0.001
    )
    assert [row["Net sales"] for row in table(chat.view)] == [*map(dollars, sales)]
    expect(chat.view.get_by_role("status")).to_contain_text(f"Showing only 5 of {reply['totalMatches']} rows")

    chat.press("Load more")
    whole = every_row("sales_report", "rows", group_by="product")
    assert [row["Net sales"] for row in table(chat.view)] == [dollars(row["netSales"]) for row in whole[:30]]
    assert not any("Rows 1 to" in note for note in notes(chat.view))

    chat.choose("Measure", "Units")
    assert chat.calls[-1][1]["sort_by"] == "units"
    assert said(chat.view)[0].endswith(f"Units: {max(row['units'] for row in whole):,}")


def test_two_groupings_are_a_heat_map_with_each_figure_in_its_place(chat, imports):
    imports(TWO_YEARS)
    chat.show("sales_report", {"group_by": "product", "then_by": "year"})
    assert said(chat.view) == [
        "Mug · 2024. Net sales: $300.00",
        "Mug · 2025 (part). Net sales: $300.00",
        "Cap · 2024. Net sales: $50.00",
        "Cap · 2025 (part). Net sales: $200.00",
    ]
    shades = chat.view.locator("svg [fill-opacity]").evaluate_all(
        "all => all.map(each => +each.getAttribute('fill-opacity'))"
    )
    assert shades[0] == shades[1] > shades[3] > shades[2]
    spots(chat.view).last.click()
    chat.settle()
    assert tiles(chat.view)["Net sales"] == ["$200.00"]


def test_a_long_line_fetches_its_other_pages(chat):
    reply = chat.show("sales_report", {"group_by": "day", "period": "last_12_months"})
    whole = every_row("sales_report", "rows", group_by="day", period="last_12_months")
    assert reply["count"] < len(whole)
    assert [row["Net sales"] for row in table(chat.view)] == [dollars(row["netSales"]) for row in whole]
    expect(chat.view.get_by_text("Showing only")).to_have_count(0)


def test_an_old_replys_rows_are_never_joined_to_newer_ones(chat, imports):
    imports(TWO_YEARS)
    arguments = {"group_by": "day", "from": "2024-01-01", "to": "2024-06-01"}
    old = chat.server.call_tool("sales_report", arguments)
    # The totals stay as they were.
    imports(TWO_YEARS.replace("2024-02-10", "2024-05-10"))
    chat.open("sales_report")
    chat.deliver(arguments, old)
    sold = {row["Day"]: row["Net sales"] for row in table(chat.view) if row["Orders"] != "0"}
    assert sold == {"1 Jan 2024": "$100.00", "31 Mar 2024": "$50.00", "10 May 2024": "$200.00"}


def test_changing_the_period_or_grouping_asks_the_tool_and_tells_the_model(chat, imports):
    imports(TWO_YEARS)
    chat.show("sales_report", {"group_by": "month", "country": "DE"})
    chat.choose("Period", "Choose days…")
    chat.view.get_by_label("First day").fill("2024-01-01")
    chat.view.get_by_label("Last day").fill("2024-02-10")
    chat.press("Apply")
    chat.choose("Group by", "Product")
    asked = {"group_by": "product", "country": "DE", "from": "2024-01-01", "to": "2024-02-11"}
    assert chat.calls[-1] == ("sales_report", asked)
    assert said(chat.view) == ["Mug. Net sales: $300.00"]
    sentence, facts = chat.told
    assert "`sales_report`" in sentence and (facts["arguments"], facts["totals"]["netSales"]) == (asked, 300)

    chat.press("Remove Country: DE")
    chat.choose("Period", "All time")
    assert tiles(chat.view)["Net sales"] == ["$850.00"]
    for _ in range(4):
        chat.press("Back")
    assert chat.told[1]["arguments"] == {"group_by": "month", "country": "DE"}
    expect(chat.view.get_by_role("button", name="Back")).to_have_count(0)


def test_drilling_into_a_row_of_any_grouping_gives_that_rows_total(chat):
    drilled = 0
    chat.show("sales_report", {"period": "last_30_days"})
    for dimension in DIMENSIONS.values():
        chat.choose("Group by", dimension.title)
        # The first week is cut by the period, and the last group may be that of no key.
        for place in (0, -1) if said(chat.view) else ():
            net_sales = table(chat.view)[place]["Net sales"]
            spots(chat.view).nth(place).dispatch_event("click")
            chat.settle()
            assert tiles(chat.view)["Net sales"] == [net_sales], dimension.name
            chat.press("Back")
            drilled += 1
    assert drilled > len(DIMENSIONS)


def test_a_refused_question_keeps_the_last_answer_and_can_be_tried_again(chat, imports):
    imports(TWO_YEARS)
    chat.show("sales_report", {"group_by": "year", "product": "Mug"})
    imports(TWO_YEARS.replace("Mug", "Bowl"), shop="other")
    chat.choose("Group by", "Country")
    expect(chat.view.get_by_role("alert")).to_contain_text("Mug")
    expect(chat.view.get_by_label("Group by")).to_have_value("year")
    assert tiles(chat.view)["Net sales"] == ["$600.00"]
    tango_here("shop", "use", "own")
    chat.press("Try again")
    assert said(chat.view) == ["Germany. Net sales: $600.00"]


def test_a_slow_reply_does_not_replace_a_later_one(chat):
    chat.show("sales_report", {"group_by": "category"})
    chat.page.evaluate("void chat.delays.push(new Promise(go => window.release = go))")
    chat.view.get_by_label("Period").select_option(label="Last month")
    expect(chat.view.get_by_label("Period")).to_have_value("last_month")
    chat.choose("Group by", "Country")
    chat.page.evaluate("release()")
    chat.settle()
    assert chat.calls[-1][1] == {"group_by": "country", "period": "last_month"}
    expect(chat.view.get_by_role("heading", level=2)).to_have_text("Net sales by country")


def test_unknown_figures_are_not_zeros_and_each_currency_has_its_decimals(chat, imports):
    imports("order_id,date,sku,quantity\n1,2025-01-01,A,3\n", shop="unpriced")
    chat.show("sales_report", {"group_by": "product"})
    assert (tiles(chat.view)["Net sales"], said(chat.view)) == (["unknown"], ["A. Units: 3"])
    for currency, price, shown in [("JPY", "1200", "¥1,200"), ("KWD", "0.205", "KWD\xa00.205")]:
        imports(f"{HEAD}1,2025-01-01,A,Mug,1,{price},DE,{currency}\n", shop=currency.lower())
        chat.show("sales_report", {"group_by": "day"})
        assert said(chat.view) == [f"1 Jan 2025. Net sales: {shown}"]
