"""The main flows, each checked in the database afterwards."""

import csv

import pytest

import tango_core
from tango_core.planning.models.plan import PlanQuery
from tango_core.planning.models.purchases import PurchaseQuery
from tango_core.shops import registry
from tango_core.shops.settings import read_settings
from tests.calls import ask
from tests.desktop.clients.scene import config_path, entry, install, state
from tests.desktop.dashboard.pilot import SMALL, dashboard, settle

pytestmark = pytest.mark.anyio
EARBUDS = "TCH-AB-001"
ORDERS = "order_id,date,sku,quantity,unit_price\n1,01/02/2026,MUG,2,10\n2,03/02/2026,MUG,1,10\n"


async def test_the_overview_agrees_with_the_tools_and_leads_to_details():
    report = ask("sales_report", period="last_30_days", compare="previous_period")
    async with dashboard() as merchant:
        for figure in ("netSales", "averageOrderValue", "margin"):
            assert f"${report['totals'][figure]:,.2f}" in merchant.text
        assert "DEMO DATA" in merchant.text and "Bring your own data" in merchant.text
        briefing = ask("get_briefing")
        assert f"${briefing['day']['sales']:,.2f} against" in merchant.text
        assert all(item["title"] in merchant.text for item in briefing["items"])
        assert briefing["items"][0]["nextStep"] in merchant.text
        await merchant.click("orders are stuck")
        await merchant.click("ord_pick_002")
        await merchant.click("ord_pick_002")
        assert "Item not found on its shelf" in merchant.text and "DEMO DATA" in merchant.text
        await merchant.press("escape", "1")
        await merchant.click("products to order")
        assert merchant.app.screen.SECTION == "restock"


async def test_sales_for_typed_dates_by_country():
    report = ask("sales_report", from_="2026-01-01", to="2026-02-01", group_by="country")
    async with dashboard("sales") as merchant:
        await merchant.press("p", "end", "enter")
        await merchant.submit(first="2026-01-31", last="2026-01-01")
        assert "before the first" in merchant.text
        await merchant.submit(first="2026-01-01", last="2026-01-31")
        await merchant.press("g", "end")
        await merchant.click("By country")
        assert merchant.row.model_dump(mode="json").items() >= report["rows"][0].items()
        assert "1 Jan – 31 Jan 2026" in merchant.text


async def test_a_pivot_is_narrowed_exported_by_pair_and_leads_to_its_orders(home):
    where = [{"field": "country", "op": "not_in", "values": ["DE", "GB"]}]
    report = ask("sales_report", group_by="country", then_by="month", where=where, measures=["orders"])
    async with dashboard("sales", SMALL) as merchant:
        await merchant.press("slash")
        await merchant.type("contry=DE")
        await merchant.press("enter")
        assert "Try country" in merchant.text
        merchant.app.screen.query_one("#where").value = "country!=DE,GB"
        await merchant.press("slash", "enter")
        picks = {"group": "country", "then": "month", "measure": "orders", "period": "all_time"}
        for name, value in picks.items():
            merchant.app.screen.query_one(f"#{name}").value = value
        await merchant.sees("Not shown: the earliest")
        assert "Orders by country and month" in merchant.text
        row = merchant.row
        await merchant.press("x")
        await merchant.submit(path=home / "pairs.csv")
        saved = (home / "pairs.csv").read_text(encoding="utf-8-sig").splitlines()
        pairs = [f"{each['label']},{each['thenLabel']},{each['orders']}" for each in report["rows"]]
        assert saved == ["Country,Month,Orders", *pairs]
        await merchant.press("enter")
        assert f"Orders of {row.label}" in merchant.text and merchant.app.focused.total == row.total.orders


async def test_a_product_is_found_and_edited_and_the_edit_undone(demo):
    before = demo.product(EARBUDS).product
    async with dashboard("products", SMALL) as merchant:
        await merchant.press("slash")
        await merchant.type("buds")
        await merchant.press("enter", "e")
        await merchant.submit(cost="1,250", supplier="Kiln")
        assert "without thousands marks" in merchant.text and demo.product(EARBUDS).product == before
        await merchant.submit(cost="12,50", lead_time_days=9)
        edited = demo.product(EARBUDS).product
        assert (edited.cost, edited.supplier, edited.lead_time_days) == (12.5, "Kiln", 9)
        assert edited.stock_as_of == before.stock_as_of and merchant.row == edited

        await merchant.press("7", "u", "u")
        await merchant.submit()
    assert demo.product(EARBUDS).product == before
    assert demo.journal(1).changes[0].actor == "dashboard"


async def test_from_the_buy_list_to_a_partial_delivery(demo, home):
    plan = demo.plan_purchases(PlanQuery(budget=900))
    first = plan.lines[0]
    async with dashboard("restock") as merchant:
        await merchant.press("b")
        await merchant.submit(budget=900)
        assert f"for ${plan.totals.cost:,.2f}" in merchant.text
        await merchant.press("e")
        await merchant.submit(quantity=first.quantity + 100)
        assert f"${plan.totals.cost + 100 * first.unit_cost - 900:,.2f} over" in merchant.text
        await merchant.press("c")
        await merchant.submit(note="Back door")
        await merchant.press("d")
        await merchant.submit()
        await merchant.press("e")
        await merchant.submit(units=5)
        await merchant.press("r")
        await merchant.submit(reference="D1")
        await merchant.press("escape")
        assert "with $0.00 left to spend" in merchant.text
    [order] = demo.purchase_orders(PurchaseQuery(purchase_order_id="1")).purchase_orders
    wanted = [
        first.sku,
        *(line.sku for line in plan.lines[1:] if line.supplier == first.supplier and line.quantity),
    ]
    assert [line.sku for line in order.lines] == wanted and order.outstanding_units == first.quantity + 95
    assert demo.product(first.product_id).product.stock == first.stock + 5
    assert "Back door" in (home / "PO-0001.html").read_text()


async def test_an_order_is_escalated_resolved_and_simulated(demo):
    async with dashboard("orders", SMALL) as merchant:
        await merchant.press("e")
        await merchant.submit(reason="Rang twice")
        assert (merchant.row.order_id, merchant.row.escalated) == ("ord_carrier_004", True)
        await merchant.press("enter", "r")
        await merchant.submit()
        assert "Note is needed" in merchant.text
        await merchant.submit(note="Collected")
        await merchant.press("escape", "l")
        await merchant.submit(picking_hours=24)
        assert "4 flagged orders" in merchant.text
        await merchant.press("o")
        await merchant.submit(wanted=EARBUDS, quantity=10**5)
        assert "insufficient stock" in merchant.text
        await merchant.submit(quantity=2, customer="Ada Lovelace")
        await merchant.press("escape", "slash")
        await merchant.type("lovel")
        assert "$179.98" in merchant.text
    resolved = demo.escalations().escalations[-1]
    assert (resolved.reason, resolved.resolution) == ("Rang twice", "Collected")
    assert demo.status().simulated_orders == 1


async def test_customers_lead_to_their_orders():
    lapsed = ask("customer_report", section="lapsed")["lapsed"]["rows"][0]
    async with dashboard("customers") as merchant:
        await merchant.press("left", "left")
        assert merchant.row.month == "2026-03"
        await merchant.press("left", "enter")
        assert (
            f"Orders of {lapsed['name']}" in merchant.text and merchant.app.focused.total >= lapsed["orders"]
        )
        await merchant.press("escape")
        assert "Orders of" not in merchant.text
        await merchant.press("5", "escape")
        assert "Hours late" in merchant.text and "Back" not in merchant.lines[-1]


async def test_a_client_is_connected_repaired_and_disconnected():
    install("claude-desktop")
    async with dashboard() as merchant:
        await merchant.click("Connect Claude")
        await merchant.press("c")
        await merchant.submit(read_only=True, analytics=False, planning=False, fulfillment=False)
        assert "It starts and offers" in merchant.text
        options = entry("claude-desktop")["args"]
        assert options[-3:] == ["--toolsets", "core,reports", "--read-only"]

        config_path("claude-desktop").write_text("{}")
        await merchant.press("escape")
        await merchant.sees("Erased")
        await merchant.press("r")
        await merchant.submit()
        assert entry("claude-desktop")["args"] == options
        await merchant.press("escape", "d")
        await merchant.submit()
        assert not state("claude-desktop").connected

        await merchant.press("escape")
        ask("get_shop_status")
        await merchant.sees("get_shop_status")


async def test_picked_files_are_imported_backed_up_and_restored(home):
    (home / "orders.csv").write_text(ORDERS)
    (home / "stock.csv").write_text("sku,name,stock\nMUG,Mug,4\n")
    async with dashboard(size=SMALL) as merchant:
        await merchant.press("i", "down", "space", "down", "enter")
        await merchant.submit(currency="eur")
        assert "Is the day or the month first?" in merchant.text and registry.shop_names() == ["demo"]
        await merchant.press("1")
        assert "Orders: 2 new" in merchant.text
        await merchant.press("escape")
        assert "my-shop" in merchant.lines[0] and "DEMO" not in merchant.text and "€30.00" in merchant.text

        await merchant.press("8", "b")
        await merchant.submit()
        ask("update_products", products=[{"sku": "MUG", "stock": 99}])
        await merchant.press("r")
        await merchant.submit()
        assert tango_core.open_shop().status().stock_units == 4
        await merchant.press("down", "enter")
        assert read_settings().active_shop == "demo" and "DEMO DATA" in merchant.lines[0]


async def test_a_dropped_file_opens_the_import(home):
    (path := home / "my orders.csv").write_text(ORDERS)
    async with dashboard() as merchant:
        await merchant.drop(f"'{path}' ")
        await merchant.submit(shop="stall", date_order="mdy", currency="usd")
    assert str(tango_core.open_shop("stall").status().last_order_date) == "2026-03-02"


async def test_an_export_has_every_row_and_never_replaces_a_file(home):
    async with dashboard("orders", SMALL) as merchant:
        await merchant.press("right", "x")
        (home / "taken.csv").write_text("mine")
        await merchant.submit(path=home / "taken.csv")
        assert "File exists" in merchant.outcome and (home / "taken.csv").read_text() == "mine"
        await merchant.submit(path="~/orders.csv")
    rows = list(csv.DictReader((home / "orders.csv").open(encoding="utf-8-sig")))
    assert len({row["Order"] for row in rows}) == 4000 and rows[0]["Currency"] == "USD"
    assert float(rows[0]["Total"]) == ask("get_order", order_id=rows[0]["Order"])["order"]["totalAmount"]


async def test_help_the_palette_and_the_theme():
    async with dashboard() as merchant:
        await merchant.press("ctrl+p")
        await merchant.type("go to rest")
        await merchant.sees("Go to Restock")
        await merchant.press("enter", "question_mark")
        assert "Change how many to buy" in merchant.text
        await merchant.press("escape", "t")
        await settle(merchant.pilot)
    async with dashboard() as merchant:
        assert not merchant.app.current_theme.dark


async def test_unknown_columns_are_mapped_with_a_preview(home):
    (path := home / "verkauf.csv").write_text("Beleg;Tag;Artikel;Menge;Preis\n1;31.01.2026;Tasse;2;10,50\n")
    async with dashboard("products", SMALL) as merchant:
        await merchant.press("slash")
        await merchant.drop(str(path))
        await merchant.click("Map columns")
        await merchant.submit(order_id="Beleg", date="Tag", name="Artikel", quantity="Menge", price="Preis")
        assert "Net sales: 21.00" in merchant.text and registry.shop_names() == ["demo"]
        await merchant.press("escape")
        await merchant.submit(currency="eur")
    assert ask("sales_report")["totals"]["netSales"] == 21


async def test_a_rule_is_added_and_removed_on_the_profit_screen(demo):
    before = demo.cost_rules().rules
    async with dashboard("overview", SMALL) as merchant:
        await merchant.press("0", "r")
        await merchant.submit(word="Insurance", per_month=31)
        await merchant.press("l", "down", "down")
        assert "other: Insurance" in merchant.text and merchant.row.per_month == 31
        await merchant.press("d")
        await merchant.submit()
    assert demo.cost_rules().rules == before
