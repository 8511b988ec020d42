"""On real shops' files, the sales report, the inventory report and the plan give the same figures."""

from datetime import date, timedelta

import pytest

from tests.calls import every_row
from tests.desktop.server.real_shops import FILES
from tests.support import tango_here, tango_json

# The stock is dated before the last orders, so that sales must come off it.
SHOPS = {
    "denim": (FILES["denim"], "2026-02-01"),
    "shoes": (
        ["shopify-orders/shoes_orders_export_excel.csv", "shopify-products/shoes_products_export.csv"],
        "2020-01-01",
    ),
    "watersports": (FILES["watersports"], "2020-01-01"),
}


@pytest.mark.parametrize("name", SHOPS)
def test_report_inventory_and_plan_agree(real_files, name):
    files, counted_on = SHOPS[name]
    tango_here("import", *(real_files / each for each in files), "--as-of", counted_on)
    inventory = tango_json("report", "inventory", "--json")
    held = {row["productId"]: row for row in inventory["rows"]}
    window = ("--from", inventory["window"]["from"], "--to", inventory["window"]["to"])
    report = tango_json("report", "--group-by", "product", *window, "--json")
    goods = {row["key"]: row for row in report["rows"] if row["key"] in held}
    assert inventory["totals"]["unitsSold"] == report["totals"]["units"] > 0
    for key, row in goods.items():
        assert (row["units"], row["netSales"]) == (held[key]["unitsSold"], held[key]["netSales"])

    stock = {key: row["stock"] for key, row in held.items()}
    plan = tango_json("plan", "--json")["lines"]
    shown = [(line["productId"], line["stock"]) for line in plan]
    shown += [(row["productId"], row["currentStock"]) for row in every_row("get_low_stock_alerts", "alerts")]
    assert all(stock[key] == units for key, units in shown)
    assert inventory["totals"]["stockUnits"] in (None, sum(max(units or 0, 0) for units in stock.values()))
    if name == "denim":
        since = str(date.fromisoformat(counted_on) + timedelta(1))
        sold = {
            row["key"]: row
            for row in tango_json("report", "--group-by", "product", "--from", since, "--json")["rows"]
        }
        taken = {line["productId"]: line["soldSinceCount"] for line in plan if "soldSinceCount" in line}
        assert taken and all(units >= sold[key]["units"] for key, units in taken.items())
        assert inventory["totals"]["stockUnits"] < 1_960
