"""The forecast's view, and the buy list's: editing it and ordering from it."""

from datetime import date, timedelta
from itertools import product

import pytest
from playwright.sync_api import expect

from tests.calls import ask
from tests.desktop.server.real_shops import FILES
from tests.desktop.views.chat import Chat, serving_views
from tests.desktop.views.reading import IN_A_BROWSER, dollars, said, spots, table, tiles
from tests.support import tango_here

pytestmark = IN_A_BROWSER
PRODUCTS = (
    "sku,name,stock,cost,price,supplier,case_pack\n"
    "MUG,Mug,3,0.335,10,Potter,\nJUG,Jug,2,7,30,Potter,6\nCAP,Cap,1,4,20,Hatter,\n"
)


def orders(skus=("MUG", "JUG", "CAP"), paused=()):
    """Three of each a day for half a year, but no mug on the days that are `paused` ago."""
    sold = product(range(180), skus)
    days = [(date.today() - timedelta(ago), sku) for ago, sku in sold if sku != "MUG" or ago not in paused]
    lines = (f"{day},{day},{sku},3,10,USD\n" for day, sku in days)
    return "order_id,date,sku,quantity,unit_price,currency\n" + "".join(lines)


@pytest.fixture
def shop(imports):
    imports(orders(), PRODUCTS)


def card(chat, supplier):
    return chat.view.locator(".supplier", has=chat.view.get_by_role("heading", name=supplier))


def type_in(chat, **quantities):
    for name, quantity in quantities.items():
        chat.view.get_by_label(f"Quantity of {name}").fill(str(quantity))
    chat.settle()


def review(chat, supplier):
    card(chat, supplier).get_by_role("button", name="Create purchase order").click()
    chat.settle()
    return chat.view.get_by_role("region", name="Confirm the order")


def purchase_orders(shop=None):
    return ask("list_purchase_orders", shop)["purchaseOrders"]


def as_day(text):
    day = date.fromisoformat(text)
    return f"{day.day} {day:%b %Y}"


def test_a_forecast_shows_the_past_the_band_the_days_sold_out_and_when_stock_ends(chat, imports):
    imports(orders(paused=range(60, 90)), PRODUCTS.replace("Mug,3", "Mug,40"))
    chat.show("forecast_demand")
    chat.press("Mug. Expected")
    [mug] = ask("forecast_demand", **chat.calls[-1][1])["forecasts"]
    detail, weeks = mug["detail"], table(chat.view)
    past, coming = weeks[: len(detail["history"])], weeks[len(detail["history"]) :]

    assert [float(week["Sold"]) for week in past] == [week["units"] for week in detail["history"]]
    assert [[*map(float, week["Likely range"].split(" to "))] for week in coming] == [
        [week["lowUnits"], week["highUnits"]] for week in detail["weeks"]
    ]
    sold_out = [week for week in past if week["Days likely sold out"]]
    assert len(sold_out) >= 4
    expect(chat.view.locator('svg [aria-label="rect"][fill="var(--fall)"] > *')).to_have_count(len(sold_out))

    assert tiles(chat.view)["Runs out"][0] == as_day(detail["runsOutOn"])
    expect(chat.view.locator("svg")).to_contain_text(f"Runs out {as_day(detail['runsOutOn'])}")
    rule = chat.view.locator('svg [stroke="var(--fall)"] line').evaluate(
        "line => line.getBoundingClientRect().x"
    )
    week = (
        len(past)
        + (date.fromisoformat(detail["runsOutOn"]) - date.fromisoformat(detail["weeks"][0]["start"])).days
        // 7
    )
    box = spots(chat.view).nth(week).bounding_box()
    assert box["x"] - 1 <= rule <= box["x"] + box["width"] + 1


def test_a_product_without_a_count_or_sales_has_no_day_of_running_out(chat, imports):
    imports(orders(["MUG"]), "sku,name,stock\nCAP,Cap,5\n")
    chat.show("forecast_demand", {"sku": "MUG"})
    assert (tiles(chat.view)["In stock"], tiles(chat.view)["Runs out"]) == (["unknown"], ["unknown"])
    assert said(chat.view)
    chat.show("forecast_demand", {"sku": "CAP"})
    expect(chat.view.locator(".empty")).to_contain_text("no recent sales")


def test_edits_are_priced_by_the_tool_against_the_budget_and_the_model_is_told(chat, shop):
    plan = chat.show("plan_purchases", {"budget": 1000})
    assert tiles(chat.view)["Cost"] == [dollars(plan["totals"]["cost"])]
    assert chat.calls == []

    type_in(chat, Mug=3, Jug=12, Cap=100)
    # Three mugs at 0.335 come to 1.01.
    assert tiles(chat.view)["Cost"] == ["$485.01"]
    expect(card(chat, "Potter").locator("summary")).to_contain_text("15 units · $85.01")
    expect(chat.view.locator(".budget")).to_contain_text("$514.99 left of the budget")
    type_in(chat, Cap=250)
    expect(chat.view.locator(".budget.over")).to_contain_text("$85.01 over the budget")
    facts = chat.told[1]
    assert {each["name"]: each["quantity"] for each in facts["edits"]} == {"Mug": 3, "Jug": 12, "Cap": 250}
    assert (facts["totalsAsEdited"]["cost"], facts["leftInBudget"], facts["purchaseOrdersMade"]) == (
        1085.01,
        -85.01,
        [],
    )

    chat.view.get_by_label("Budget").fill("2000")
    chat.press("Plan again")
    expect(chat.view.locator(".budget")).to_contain_text("$914.99 left of the budget")

    for _ in range(2):
        chat.press("Undo changes")
    assert tiles(chat.view)["Cost"] == [dollars(ask("plan_purchases", budget=2000)["totals"]["cost"])]
    assert chat.told[1]["edits"] == []
    assert purchase_orders() == []


def test_a_total_that_leaves_out_an_unknown_cost_says_so(chat, imports):
    imports(orders(), PRODUCTS.replace("0.335", ""))
    chat.show("plan_purchases", {"supplier": "Potter"})
    assert tiles(chat.view)["Cost"][1] == "and more that is unknown"
    type_in(chat, Jug=6)
    expect(chat.view.locator(".supplier > summary")).to_contain_text("$42.00 + unknown")
    expect(review(chat, "Potter")).to_contain_text("That leaves out 1 product whose cost is unknown")


def test_a_quantity_that_is_no_number_has_no_total_and_cannot_be_ordered(chat, shop):
    chat.show("plan_purchases")
    for typed in ("-2", "1e", "99999999"):
        field = chat.view.get_by_label("Quantity of Mug")
        field.fill("")
        field.press_sequentially(typed)
        expect(field).to_have_attribute("aria-invalid", "true")
        assert tiles(chat.view)["Cost"] == ["…"]
        expect(card(chat, "Potter").get_by_role("button", name="Create purchase order")).to_be_disabled()


def test_an_order_is_made_only_once_confirmed_and_with_the_edited_quantities(chat, shop):
    chat.show("plan_purchases", {"budget": 100})
    type_in(chat, Mug=0, Jug=20)
    confirmation = review(chat, "Potter")
    for words in (
        "20 units of 1 product from Potter for $140.00?",
        "over the budget",
        "Not whole packs: Jug",
    ):
        expect(confirmation).to_contain_text(words)
    chat.page.keyboard.press("Enter")
    chat.press("Cancel")
    assert purchase_orders() == []

    review(chat, "Potter").get_by_role("button", name="Confirm order").dblclick()
    expect(card(chat, "Potter").get_by_role("status")).to_contain_text(
        "PO-0001 is recorded: 20 units, $140.00"
    )
    [made] = ask("list_purchase_orders", purchase_order_id="PO-0001")["purchaseOrders"]
    assert (made["supplier"], [(line["sku"], line["quantity"]) for line in made["lines"]]) == (
        "Potter",
        [("JUG", 20)],
    )
    assert [tool for tool, _ in chat.calls].count("create_purchase_order") == 1
    assert [each["id"] for each in chat.told[1]["purchaseOrdersMade"]] == ["PO-0001"]
    expect(chat.view.get_by_label("Quantity of Jug")).not_to_be_editable()
    # What was ordered has been spent.
    expect(chat.view.locator(".budget")).to_contain_text("over the budget")

    chat.view.get_by_label("Budget").fill("101")
    chat.press("Plan again")
    expect(chat.view.get_by_text("This budget is on top of PO-0001 ($140.00)")).to_be_visible()
    expect(chat.view.locator("input.own")).to_have_count(0)


def test_a_reopened_list_does_not_order_twice_unawares(chat, shop):
    old = chat.server.call_tool("plan_purchases", {})
    ask("create_purchase_order", supplier="Hatter")
    chat.open("plan_purchases")
    chat.deliver({}, old)
    expect(review(chat, "Hatter")).to_contain_text("PO-0001 of today has exactly these lines")
    expect(chat.view.get_by_role("button", name="Confirm order")).to_have_count(0)
    chat.press("Cancel")
    type_in(chat, Cap=1)
    expect(review(chat, "Hatter")).to_contain_text("Still to come from this supplier: PO-0001")


def test_nothing_is_ordered_at_another_cost_or_in_another_shop_than_was_confirmed(chat, shop, imports):
    chat.show("plan_purchases")
    type_in(chat, Cap=10)
    confirmation = review(chat, "Hatter")
    ask("update_products", products=[{"sku": "CAP", "cost": 9}])
    chat.press("Confirm order")
    expect(chat.view.get_by_role("alert")).to_contain_text("has changed")
    expect(confirmation).to_contain_text("for $90.00?")

    imports(orders(), PRODUCTS, shop="other")
    chat.press("Confirm order")
    expect(chat.view.get_by_role("alert")).to_contain_text("the active shop is now 'other'")
    assert purchase_orders("own") == purchase_orders("other") == []


def test_a_part_of_the_list_cannot_be_ordered_until_the_rest_has_come(chat, shop):
    chat.show("plan_purchases", {"limit": 1})
    expect(chat.view.get_by_role("status")).to_contain_text("Showing only 1 of 3")
    expect(chat.view.get_by_role("button", name="Create purchase order")).to_have_count(0)
    chat.press("Load more")
    expect(chat.view.get_by_role("button", name="Create purchase order")).to_have_count(2)


def test_a_read_only_server_shows_nothing_that_orders(page, script, shop):
    with serving_views("--read-only") as server:
        chat = Chat(page, server, script)
        chat.show("plan_purchases")
        type_in(chat, Mug=0, Jug=0, Cap=5)
        assert tiles(chat.view)["Cost"] == ["$20.00"]
        assert set(chat.view.get_by_role("button").all_inner_texts()) == {"Undo changes"}


def test_the_plans_other_lists_are_a_choice_away(chat):
    chat.show("plan_purchases")
    chat.choose("Show", "Overstock")
    rows = ask("plan_purchases", show="overstock")["overstock"]
    assert rows and [row["Product"] for row in table(chat.view, "Overstock")] == [
        row["productName"] for row in rows
    ]


def test_a_real_shops_size_grids_are_whole_and_order_any_size(chat, real_files):
    tango_here("import", *(real_files / name for name in FILES["denim"]), "--shop", "denim")
    plan = chat.show("plan_purchases", {"supplier": "BRANDO"})
    style = plan["styles"][0]
    grid = chat.view.locator(".line").first
    expect(grid.locator(".sizes bdi")).to_have_text([size["size"] for size in style["sizes"]])
    unplanned = next(size for size in style["sizes"] if not size["quantity"])
    grid.get_by_label(f"Quantity of {style['style']} {unplanned['size']}").fill("7")
    chat.settle()
    confirmation = review(chat, "BRANDO")
    expect(confirmation).to_contain_text("The plan is out of date")
    expect(confirmation).to_contain_text("at an unknown cost?")
    chat.press("Confirm order")
    [made] = purchase_orders()
    assert plan["count"] < plan["totalMatches"]
    assert (made["units"], made["lineCount"]) == (
        plan["totals"]["units"] + 7,
        plan["totals"]["productsToOrder"] + 1,
    )
