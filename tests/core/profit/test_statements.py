import json
from itertools import permutations

import pytest

import tango_core
from tango_core import UnreadableFile
from tests.calls import ask
from tests.core.profit.shops import ORDERS, SAMPLES, bring, by, profit, rules, small_shop
from tests.support import SHARED_DATA, require

COSTS = "fees shippingCost adSpend otherExpenses"
META = "Day,Campaign name,Amount spent (USD)\n"
ETSY_ORDERS = """Sale Date,Item Name,Quantity,Price,Currency,Transaction ID,Listing ID,Order ID
03/02/26,Mug,2,10.00,USD,1,5,9001
"""


@pytest.mark.parametrize(
    ("name", "costs"),
    [
        ("etsy-statement.csv", [1.15, 4.1, 5, None]),
        ("shopify-payments.csv", [17.05, None, None, 30]),
        ("paypal.csv", [16.19, None, None, None]),
        ("square-transactions.csv", [0.67, None, None, None]),
        ("stripe-balance.csv", [2.88, None, None, None]),
        ("meta-ads.csv", [None, None, 35.5, None]),
        ("google-ads.csv", [None, None, 1000.05, None]),
        ("costs.csv", [1.5, 4, 20, 524]),
    ],
)
def test_a_statement_without_its_orders_gives_its_costs_once_and_no_sale(name, costs):
    bring(name)
    assert bring(name).costs.new == 0
    assert profit(COSTS) == costs
    assert (profit("netSales netProfit"), ask("get_shop_status")["orders"]) == ([0, None], 0)


@pytest.mark.parametrize("turn", list(permutations(range(3))))
def test_etsys_statement_joins_its_orders_in_any_order(turn):
    files = [("items.csv", ETSY_ORDERS), ("etsy-statement.csv", None), ("other.csv", ORDERS)]
    for at in turn:
        bring(*files[at])
    rules({"category": "shipping", "per_order": 99})
    assert profit("netSales fees shippingCost adSpend", channel="etsy") == [10, 1.15, 4.1, 5]
    assert profit("fees", channel="etsy", product_family="Mug") == 0.75
    assert ask("sales_report", channel="etsy", from_="2026-03-20")["totals"]["returns"] == 10


def test_undoing_a_statement_takes_its_costs_and_refunds_back():
    bring("items.csv", ETSY_ORDERS)
    bring("etsy-statement.csv")
    tango_core.open_shop().undo()
    assert profit(f"netSales {COSTS}") == [20, None, None, None, None]


def test_fees_stay_with_an_order_that_is_imported_again():
    bring("shopify-payments.csv")
    bring("orders.csv", ORDERS)
    bring("orders.csv", ORDERS.replace("MUG,2,10", "MUG,3,10"))
    assert by("discount_code", "fees") == {"HALF": 16.17, "No discount code": 0.88}


def test_paypals_fee_finds_its_order_by_the_amount_and_replaces_the_rule():
    small_shop()
    rules({"category": "fees", "per_order": 1})
    bring("paypal.csv")
    assert by("payment_method", "fees") == {"PayPal": 1.19, "card": 1, "cash": 0, "Costs of no order": 15}


def test_stripes_two_exports_and_the_shops_order_give_one_fee_and_one_sale():
    bring("orders.csv", ORDERS)
    payments = "id,Description,Created (UTC),Amount,Amount Refunded,Currency,Fee,Status\n"
    bring("payments.csv", f"{payments}ch_A1,Order 1,2026-03-02 10:00,20.00,0,usd,0.88,Paid\n")
    bring("stripe-balance.csv")
    assert profit("netSales fees") == [60, 2.88]
    assert profit("fees", channel="web") == 0.88


def test_a_table_that_repeats_a_statements_fee_adds_nothing():
    small_shop()
    bring("shopify-payments.csv")
    bring("costs.csv", "date,category,amount,order_id\n2026-03-04,fees,0.88,1\n")
    assert profit("fees") == 17.05


def test_overlapping_tables_count_a_cost_once_and_two_equal_charges_twice():
    header, *rows = (SAMPLES / "costs.csv").read_text().splitlines()
    bring("first.csv", "\n".join([header, *rows[:5]]))
    bring("second.csv", "\n".join([header, *rows[3:], "2026-03-15,tools,500.00,,,"]))
    assert profit("otherExpenses") == 1024


def test_a_corrected_sheet_replaces_its_rows():
    text = (SAMPLES / "costs.csv").read_text()
    bring("sheet.csv", text)
    bring("sheet.csv", text.replace("500.00", "550.00"))
    assert profit("otherExpenses") == 574
    tango_core.open_shop().undo()
    assert profit("otherExpenses") == 524


@pytest.mark.parametrize("step", [1, -1])
def test_the_newer_ad_export_restates_a_day_and_may_rename_a_campaign(step):
    old = "".join(f"2026-03-0{day},Spring,{day}\n" for day in range(1, 6))
    new = "".join(f"2026-03-0{day},Easter,{day + (day == 5)}\n" for day in range(2, 8))
    for at, rows in [(1.7e9, old), (1.71e9, f"{new}2026-03-02,Other,2\n")][::step]:
        bring("meta.csv", META + rows, at)
    assert profit("adSpend") == sum(range(1, 8)) + 1 + 2


def test_daily_spend_takes_its_place_inside_a_total():
    bring("google-ads.csv")
    assert profit("adSpend", from_="2026-03-01", to="2026-03-02") == 100.01
    bring("daily.csv", "Day,Campaign,Currency code,Cost\n2026-03-01,Brand,USD,550\n")
    assert (profit("adSpend"), by("day", "adSpend")["2026-03-02"]) == (1000.05, 50)


def test_costs_in_another_currency_are_converted_or_declared():
    small_shop()
    bring(
        "costs.csv",
        "date,category,amount,currency,order_id\n2026-03-02,ads,100,AED,\n2026-03-02,fees,8,AED,1\n",
    )
    assert profit("adSpend fees") == [None, None] and "Costs in AED" in " ".join(
        ask("profit_report")["notes"]
    )
    tango_core.open_shop().give_rate("AED", 0.25)
    assert profit("adSpend fees") == [25, 2]


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        ("date,category,amount\n2026-03-01,rent,-5\n2026-03-02,ads,-6\n", "without a minus sign"),
        ("date,category,amount\n2026-03-01,Sales,5\n", "row 2.*is no cost"),
        ("date,category,amount\n2026-03-01,rent,\n", "row 2.*amount is missing"),
        ("Campaign,Cost,Clicks\nBrand,5,1\n", "without its dates"),
        ("Day,Search term,Campaign,Cost,Clicks\n2026-03-01,mug,Brand,5,1\n", "only a part"),
        ("Date,Time,TimeZone,Name,Type,Currency,Amount,Balance\n", "without its fees"),
    ],
)
def test_what_would_give_a_wrong_cost_is_refused(text, refusal):
    with pytest.raises(UnreadableFile, match=refusal):
        bring("file.csv", text)


@pytest.mark.one_engine
@pytest.mark.parametrize(
    "folder",
    [
        "amazon-transactions",
        "ebay-transactions",
        "etsy-statement",
        "shopify-payments",
        "paypal",
        "meta-ads",
        "google-ads",
    ],
)
def test_each_real_statement_is_accounted_for_to_the_cent(folder):
    require(SHARED_DATA.is_dir(), "needs the real files in ../shared/data")
    stated = json.loads((SHARED_DATA / "expected-channels.json").read_text())
    [(name, expected)] = (each for each in stated.items() if each[0].startswith(f"{folder}/"))
    tango_core.import_files([SHARED_DATA / name])
    fees, postage, ads, other = (each or 0 for each in profit(COSTS))
    by_type = {kind: float(each["sum"]) for kind, each in expected.get("by_type", {}).items()}
    left = round(ask("sales_report")["totals"]["totalSales"] - fees - postage - ads - other, 2)
    assert ask("profit_report")["currency"] == expected["currency"]
    if folder == "ebay-transactions":
        # 33 payouts say that 2.00 was deducted from each.
        assert (postage, other) == (-by_type["Shipping label"], 66)
        assert fees == round(float(expected["fees"]) - by_type["Other fee"], 2)
        assert left == round(sum(by_type.values()) - by_type["Payout"] - by_type["Charge"] - other, 2)
        return
    assert ads == float(expected.get("ad_spend", 0))
    if folder == "amazon-transactions":
        assert (postage, left) == (-by_type["Shipping Services"], float(expected["net"]))
    else:
        # Etsy's tax on its own fees is a cost too.
        assert round(fees - 0.52 * (folder == "etsy-statement"), 2) == float(expected.get("fees", 0))
        assert (postage, other) == (float(expected.get("labels", 0)), 0)


@pytest.mark.parametrize(
    ("again", "name", "total"),
    [
        ("2026-03-05,rent,550,", "sheet.csv", 580),
        ("2026-03-05,rent,500,\n2026-03-25,tools,30,", "sheet.csv", 530),
        ("2026-04-05,rent,500,", "sheet.csv", 1030),
        ("2026-03-31,tools,30,\n2026-04-05,rent,500,", "sheet.csv", 1030),
        ("2026-03-05,Rent,500,For March", "other.csv", 530),
    ],
)
def test_a_later_table_corrects_continues_or_repeats(again, name, total):
    header = "date,category,amount,description\n"
    bring("sheet.csv", f"{header}2026-03-05,rent,500,\n2026-03-31,tools,30,")
    for _ in range(2):
        bring(name, header + again)
        assert profit("otherExpenses") == total


def test_a_credit_or_a_disputes_fee_leaves_the_rules_fee_standing():
    small_shop()
    rules({"category": "fees", "percent": 10})
    header, chargeback, *_ = (SAMPLES / "shopify-payments.csv").read_text().splitlines()
    bring("april.csv", f"{header}\n{chargeback}\n2026-03-21,refund,#1,visa,paid,-5,-0.15,-4.85,USD\n")
    assert profit("fees") == 2 + 3 + 15 - 0.15


def test_an_export_keeps_a_fee_with_the_order_that_its_payment_was_for(home):
    bring("orders.csv", ORDERS)
    payments = "id,Description,Created (UTC),Amount,Amount Refunded,Currency,Fee,Status\n"
    bring("payments.csv", f"{payments}ch_A1,Order 1,2026-03-02 10:00,20.00,0,usd,0.88,Paid\n")
    rules({"category": "fees", "percent": 10})
    tango_core.open_shop().export(home / "export", "csv")
    tango_core.import_files([home / "export"], shop="again")
    assert ask("profit_report", "again")["totals"]["fees"] == profit("fees") == 3.88
