"""Real shops' files, imported by the command and asked through a real server."""

import json

import pytest

import tango_core
from tango_core.sales.models import SalesReportQuery
from tests.calls import ERAS, ask, notes, serving
from tests.desktop.server.real_shops import FILES, ON_REAL_SHOPS
from tests.support import tango_here, tango_json

pytestmark = ON_REAL_SHOPS


@pytest.fixture
def expected(real_files):
    return json.loads((real_files / "expected.json").read_text())["files"]


def with_gift_cards(metrics, name):
    return round(metrics[name] + metrics["giftCardSales"], 2)


@pytest.mark.parametrize("era", ERAS)
def test_online_retail(era, expected):
    with serving("--shop", "retail", era=era) as server:
        status, metrics = server.ask("get_shop_status"), server.ask("analyze_sales_metrics")
        stated = expected[FILES["retail"][0]]
        assert (status["orderLines"], status["orders"]) == (541_909, stated["orders"])
        assert (status["products"], status["customers"]) == (
            stated["stock_codes_ignoring_case"],
            stated["customers"],
        )
        assert (status["cancelledOrders"], status["stockUnits"]) == (0, None)
        assert metrics["orderCount"] == 19_960
        assert with_gift_cards(metrics, "grossRevenue") == 10_666_684.54
        assert (with_gift_cards(metrics, "totalSales"), metrics["returns"]) == (9_747_747.93, 478_694.18)

        november = server.ask("get_revenue_for_period", from_="2011-11-01", to="2011-12-01")
        assert november["data"][0]["totalSales"] == 1_461_756.25
        best = server.ask("get_top_customers_by_spend")["data"][0]
        assert (best["customerId"], best["spend"]) == ("14646", 279_846.02)
        assert len(server.ask("get_customers_by_country", country="gERMANY")["data"]) == 95
        assert server.ask("get_customers_by_country", country="de")["meta"]["totalMatches"] == 95
        by_revenue = server.ask("sales_report", group_by="product")["rows"][0]
        assert (by_revenue["sku"], by_revenue["netSales"]) == ("22423", 164_762.19)
        by_units = server.ask("get_top_selling_products")["data"][0]
        assert (by_units["sku"], by_units["unitsSold"]) == ("22197", 56_450)
        assert "outside the data" in notes(server.ask("sales_report", period="last_month"))


@pytest.mark.parametrize("era", ERAS)
def test_denim(era, expected):
    with serving("--shop", "denim", era=era) as server:
        status, metrics = server.ask("get_shop_status"), server.ask("analyze_sales_metrics")
    assert (status["orders"], metrics["orderCount"]) == (14_729, 14_220)
    assert with_gift_cards(metrics, "totalSales") == 3_110_451.34
    stock = expected[FILES["denim"][1]]
    assert (status["products"], status["stockUnits"]) == (stock["variants"], stock["stock"])
    best = [(each["productName"], each["unitsSold"]) for each in metrics["topSellingProducts"][:2]]
    assert best == [("Greyson Noir - Noir / 32", 89), ("Dann Blanc - Blanc / M", 89)]


@pytest.mark.parametrize("era", ERAS)
def test_small_shopify_shops(era, expected):
    with serving(era=era) as server:
        for shop, total, tax in [
            ("kids", 135_714.00, 17_317.67),
            ("watersports", 14_351.83, 2_584.67),
            ("jewellery", 4_464_080.00, None),
        ]:
            tango_here("shop", "use", shop)
            status, metrics = server.ask("get_shop_status"), server.ask("analyze_sales_metrics")
            stated = expected[FILES[shop][0]]
            assert (status["orders"], status["orderLines"]) == (stated["orders"], stated["order_lines"])
            assert (status["cancelledOrders"], [status["currency"]]) == (
                stated["cancelled_orders"],
                stated["currencies"],
            )
            assert with_gift_cards(metrics, "totalSales") == total
            if tax:
                assert (metrics["adjustments"], round(metrics["tax"] + metrics["taxRefunded"], 2)) == (0, tax)


@pytest.mark.parametrize(
    "group_by", ["month", "product", "product_family", "vendor", "country", "discount_code", "customer"]
)
def test_rows_add_up_to_the_totals_to_the_cent(group_by):
    report = tango_core.open_shop("denim").sales_report(SalesReportQuery(group_by=group_by))
    for figure in ("units", "gross_sales", "discounts", "returns", "shipping", "tax", "total_sales"):
        assert round(sum(getattr(row, figure) for row in report.rows), 2) == getattr(report.totals, figure)


def test_no_email_reaches_the_model_until_the_merchant_allows_it():
    def replies():
        tools = {
            "get_top_customers_by_spend": {},
            "find_orders": {"status": "shipped"},
            "customer_report": {},
        }
        return json.dumps([ask(tool, "kids", **arguments) for tool, arguments in tools.items()])

    assert "@" not in replies()
    tango_here("shop", "emails", "on")
    assert "@" in replies()
    tango_here("shop", "emails", "off")


@pytest.mark.parametrize(("shop", "most_loss"), [("retail", 0.82), ("denim", 0.70)])
def test_the_forecast_is_calibrated_and_beats_the_rule(shop, most_loss):
    backtest = tango_json("forecast", "--backtest", "--shop", shop, "--json")
    forecast, rule = backtest["scores"]
    assert len(backtest["origins"]) == 12 and 93 <= forecast["coveragePercent"] <= 97
    assert backtest["pinballRatio"] <= most_loss
    assert all(forecast[error] <= rule[error] for error in ("meanAbsoluteError", "meanSquaredError"))


@pytest.mark.parametrize(
    ("shop", "flagged", "said"),
    [
        ("jewellery", {"#1121": "shipped_not_captured"}, ""),
        ("denim", {}, "not flagged: 16 orders"),
        ("kids", {"#13527": "shipped_not_captured"}, "customer's payment, and not flagged: 12 orders"),
        ("streetwear", {}, "never marks orders shipped"),
        ("retail", {}, "gives no status"),
    ],
)
def test_stuck_orders(shop, flagged, said):
    reply = ask("list_flagged_orders", shop)
    assert {row["orderId"]: row["cause"] for row in reply["orders"]} == flagged and said in notes(reply)


def test_payments_allow_for_shopifys_outstanding_balance():
    replies = [ask("get_payment_status", "denim", order_id=number) for number in (13537, 10839, 10755, 5402)]
    assert [reply["capturedAmount"] for reply in replies] == [0, 3.98, 149.40, 253.30]
    assert replies[2]["outstandingAmount"] is None and "149.40" in notes(replies[2])
    part_paid = ask("get_payment_status", "denim", order_id=5658)
    assert part_paid["outstandingAmount"] == part_paid["flag"]["moneyAtRisk"] == 693.15


def test_a_partial_order_whose_goods_have_all_gone_is_not_stuck():
    assert ask("get_order", "denim", order_id=9328)["flag"] is None
