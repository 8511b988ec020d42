import random
from datetime import datetime
from decimal import Decimal

import pytest

import tango_core
from tango_core import BadRequest, Refund
from tango_core.domain.fields import DIMENSIONS
from tests.calls import ask, every_row, notes
from tests.core.profit.shops import ORDERS, bring, by, profit, rules, small_shop
from tests.records import line, order, product, shop_with

LINES = (
    "netSales costOfGoods grossProfit shipping shippingCost fees adSpend contribution otherExpenses netProfit"
)


def test_the_lines_lead_from_sales_to_net_profit_and_tax_is_in_none():
    bring("orders.csv", "order_id,date,sku,quantity,unit_price,shipping,tax\n1,2026-03-02,MUG,100,10,6,70\n")
    bring("products.csv", "sku,cost\nMUG,4\n")
    bring("costs.csv")
    assert profit(LINES) == [1000, 400, 600, 6, 4, 1.5, 20, 580.5, 524, 56.5]
    assert ask("profit_report")["complete"] is True


def test_an_orders_costs_go_to_its_lines_and_the_rest_to_a_row_of_their_own():
    small_shop()
    bring("costs.csv", "date,category,amount,order_id\n2026-04-09,fees,3,#2\n2026-03-05,ads,7,\n")
    assert by("product", "contribution") == {"Pen": 22, "Mug": 17, "Costs of no order": -7}
    assert by("discount_code", "contribution") == {
        "HALF": 19,
        "No discount code": 20,
        "Costs of no order": -7,
    }
    assert by("month", "fees") == {"2026-03": 3}
    filtered = ask("profit_report", product="MUG")
    assert (filtered["totals"]["fees"], filtered["totals"]["contribution"]) == (1, 17)
    assert "filters leave out 7.00 USD" in notes(filtered)


def test_what_loses_money_is_one_call():
    small_shop()
    rules({"category": "shipping", "per_order": 25, "channel": "web"})
    losing = {"where": [{"field": "contribution", "op": "lte", "values": [0]}]}
    assert by("product", "contribution", **losing) == {"Mug": -15.33}
    assert next(iter(by("discount_code", "contribution", order="asc").items())) == ("HALF", -3)


def test_sales_without_a_cost_are_not_pure_profit():
    bring("orders.csv", ORDERS)
    assert profit("costOfGoods grossProfit fees adSpend netProfit") == [None] * 5
    bring("products.csv", "sku,cost\nMUG,4\n")
    report = ask("profit_report")
    assert profit("costOfGoods grossProfit netProfit salesWithoutCost knownGrossProfit") == [
        12,
        None,
        None,
        30,
        18,
    ]
    assert report["costCoverage"]["costOfGoods"]["missingPercent"] == 50
    assert '"category": "goods", "percent": 40' in report["nextStep"] and "about 36.00 USD" in notes(report)
    assert by("product", "grossProfit") == {"MUG": 18, "PEN": None}

    rules({"category": "goods", "percent": 30})
    known = ask("profit_report")["costCoverage"]
    assert [known["costOfGoods"][name] for name in ("actual", "estimated", "missingSales")] == [12, 9, 0]
    # Cash has no fee.
    assert (profit("grossProfit fees"), known["fees"]["missingSales"]) == ([39, None], 50)


def test_money_paid_back_comes_off_the_sales_without_a_cost():
    refund = Refund(Decimal(8), datetime(2025, 1, 3))
    shop_with(
        product("MUG", cost=4),
        order(1, "2025-01-01", line("MUG", 1, 10)),
        order(2, "2025-01-02", line("PEN", 1, 50), refunds=[refund]),
    )
    assert profit("netSales salesWithoutCost knownGrossProfit") == [52, 42, 6]
    assert ask("profit_report")["costCoverage"]["costOfGoods"]["missingPercent"] == 80.8


def test_the_share_without_a_cost_is_never_more_than_all_or_less_than_none():
    shop_with(
        product("MUG", cost=4),
        order(1, "2025-01-01", line("PEN", 1, 50), line("MUG", -1, 10)),
        order(2, "2025-02-01", line("PEN", -1, 50), line("MUG", 9, 10)),
    )
    for days, share in (({"to": "2025-02-01"}, 100), ({"from": "2025-02-01"}, 0)):
        assert ask("profit_report", **days)["costCoverage"]["costOfGoods"]["missingPercent"] == share


def test_only_the_rows_asked_for_are_counted_as_lacking_a_profit():
    bring("orders.csv", ORDERS)
    bring("products.csv", 'sku,tags\nMUG,"gift, kitchen"\nPEN,desk\n')
    where = [
        {"field": "tag", "op": "in", "values": ["gift"]},
        {"field": "contribution", "op": "lte", "values": [0]},
    ]
    assert "The profit of 1 row is unknown" in notes(ask("profit_report", group_by="tag", where=where))


def test_costs_far_from_the_sales_name_the_days_that_have_a_profit():
    small_shop()
    bring("costs.csv", "date,category,amount\n2025-06-01,rent,900\n")
    assert profit("netProfit") is None
    assert "from 2026-03-02 through 2026-03-31" in notes(ask("profit_report"))
    assert profit("netProfit", from_="2026-03-02", to="2026-04-01") == 42


def test_a_payment_for_nothing_in_particular_still_had_a_cost():
    bring("stripe.csv")
    assert profit("grossProfit") is None


def test_a_month_without_an_ad_export_has_no_ad_spend_of_zero():
    small_shop()
    bring("april.csv", "order_id,date,sku,quantity,unit_price\n9,2026-04-02,MUG,4,10\n")
    bring("meta-ads.csv")
    assert by("month", "adSpend") == {"2026-03": 35.5, "2026-04": None}
    report = ask("profit_report")
    assert (report["costCoverage"]["adSpend"]["missingSales"], report["complete"]) == (40, False)
    assert "Meta's ad spend is known up to 2026-03-03" in notes(report)


def test_an_actual_amount_replaces_the_rule_for_its_order_only():
    small_shop()
    made = rules({"category": "fees", "percent": 2.9, "per_order": 0.3})
    assert profit("fees") == 0.88 + 1.17
    bring("costs.csv", "date,category,amount,order_id\n2026-03-02,fees,0,1\n")
    assert profit("fees") == 1.17
    assert ask("profit_report")["costCoverage"]["fees"]["estimated"] == 1.17
    ask("undo_change", change_id=made["changeId"])
    assert profit("fees") is None


def test_rules_hold_by_date_and_the_narrowest_wins():
    small_shop()
    rules(
        {"category": "shipping", "per_order": 4},
        {"category": "shipping", "per_unit": 1, "from": "2026-03-03"},
        {"category": "shipping", "per_order": 0, "channel": "Stall"},
        {"category": "shipping", "per_order": 0.5, "name": "box", "to": "2026-03-03"},
    )
    days = {day: cost for day, cost in by("day", "shippingCost").items() if cost}
    assert days == {"2026-03-02": 4.5, "2026-03-03": 5}
    listed = ask("set_costs")["rules"]
    assert listed[0]["days"] == {"from": None, "to": "2026-03-03"}
    ask("set_costs", remove=[each["number"] for each in listed])
    assert profit("shippingCost") is None


def test_rent_is_spread_by_day_over_the_months_that_have_sales_and_gives_way_to_the_bill():
    small_shop()
    rules({"category": "other", "name": "rent", "per_month": 1000})
    assert profit("otherExpenses", from_="2026-03-01", to="2026-03-11") == 322.58
    assert profit("otherExpenses", from_="2020-01-01", to="2030-01-01") == 1000
    assert round(sum(by("day", "otherExpenses", from_="2026-03-01", to="2026-04-01").values()), 2) == 1000
    bring("costs.csv", "date,category,amount\n2026-03-01,Rent,1100\n2026-03-01,tools,5\n")
    assert profit("otherExpenses") == 1105


def test_a_comparison_sets_as_many_days_of_rent_against_each_other():
    bring("orders.csv", "order_id,date,sku,quantity,unit_price\n1,2026-07-01,A,1,500\n2,2026-08-09,A,1,700\n")
    rules({"category": "goods", "percent": 10}, {"category": "other", "per_month": 310})
    august = {"from_": "2026-08-01", "to": "2026-09-01", "compare": "previous_period"}
    report = ask("profit_report", group_by="channel", **august)
    assert report["comparison"]["change"] == 180
    assert [row["change"] for row in report["rows"]] == [180, 0]
    assert ask("explain_sales_change", measure="profit", **august)["change"] == 180


@pytest.mark.parametrize(
    ("rule", "refusal"),
    [
        ({"category": "fees"}, "Give the rule an amount"),
        ({"category": "goods", "per_month": 5}, "takes only"),
        ({"category": "fees", "percent": 290}, "percent"),
        ({"category": "fees", "percent": 2, "from": "2026-02-01", "to": "2026-01-01"}, "must be before"),
    ],
)
def test_a_rule_that_makes_no_sense_is_refused(rule, refusal):
    small_shop()
    with pytest.raises(BadRequest, match=refusal):
        rules(rule)
    assert ask("set_costs")["rules"] == []


def test_a_change_in_profit_is_split_into_parts_that_add_up():
    change = ask("explain_sales_change", period="last_month", measure="net_profit")
    compared = ask("profit_report", period="last_month", compare="previous_period")["comparison"]
    assert change["change"] == compared["change"] == round(sum(change["parts"].values()), 2)
    products = change["products"]
    moved = sum(each["change"] for each in products["top"]) + products["others"] + products["unranked"]
    assert round(moved, 2) == change["change"]
    assert "costOfGoods" not in ask("explain_sales_change")["parts"]


@pytest.mark.parametrize("seed", range(3))
def test_rows_add_up_under_every_grouping_and_an_export_keeps_them(seed, home):
    pick = random.Random(seed)

    def day():
        return f"2026-{pick.randint(1, 4):02}-{pick.randint(1, 28):02}"

    orders = ["order_id,date,sku,quantity,unit_price,channel,country,discount_code,email,restocked"]
    for number in range(60):
        about = f"{pick.choice(['web', 'etsy', ''])},{pick.choice(['US', ''])},{pick.choice(['X', ''])}"
        about, at = f"{about},c{pick.randrange(9)}@example.com,{pick.choice(['no', ''])}", day()
        for sku in pick.sample("ABCD", pick.randint(1, 3)):
            orders.append(
                f"{number},{at},{sku},{pick.choice([1, 2, 7, -1])},{pick.randrange(1, 4000) / 100},{about}"
            )
    bring("orders.csv", "\n".join(orders))
    bring("products.csv", "sku,cost,cost_from\nA,1.2345,\nA,2.005,2026-03-01\nB,0.004,\n")
    spent = [
        f"{day()},{pick.choice(['fees', 'shipping', 'ads', 'rent'])},{pick.randrange(-99, 999) / 100},"
        f"{pick.choice(['', pick.randrange(70)])},{pick.choice(['', 'web', 'ebay'])}"
        for _ in range(80)
    ]
    bring("costs.csv", "\n".join(["date,category,amount,order_id,channel", *spent]))
    bring("meta-ads.csv")
    rules(
        {"category": "goods", "percent": 33.3},
        {"category": "fees", "percent": 2.9, "per_order": 0.3, "per_month": 39},
        {"category": "other", "per_month": 100, "channel": "tiktok"},
    )
    totals = ask("profit_report")["totals"]
    actual = ask("profit_report")["costCoverage"]
    paid = sum(each["actual"] for name, each in actual.items() if name != "costOfGoods")
    assert round(paid, 2) == round(35.5 + sum(float(row.split(",")[2]) for row in spent), 2)
    for group in DIMENSIONS.keys() - {"tag"}:
        for then in (None, "channel" if group != "channel" else "month"):
            if rows := every_row("profit_report", "rows", group_by=group, then_by=then):
                assert {name: round(sum(row[name] or 0 for row in rows), 2) for name in totals} == totals, (
                    group
                )

    tango_core.open_shop().export(home / "export", "csv")
    tango_core.import_files([home / "export"], shop="again")
    assert (
        ask("profit_report", "again", group_by="month")["rows"]
        == ask("profit_report", group_by="month")["rows"]
    )
    tango_core.import_files([home / "export"])
    assert ask("profit_report")["totals"] == totals


def test_the_demo_has_costs_of_every_kind():
    report = ask("profit_report")
    assert report["complete"] and all(report["totals"][name] > 0 for name in LINES.split())
    assert all(
        report["costCoverage"][name]["estimated"] > 0 for name in ("fees", "shippingCost", "otherExpenses")
    )


def test_costs_from_months_without_sales_data_are_no_loss():
    small_shop()
    bring("costs.csv", "date,category,amount\n2025-06-15,ads,500\n2026-03-15,ads,10\n")
    assert profit("grossProfit adSpend netProfit") == [42, 510, None]
    assert list(by("quarter", "netProfit").values()) == [None, None, None, 32]
    assert "500.00 USD of the costs are from months without" in notes(ask("profit_report"))


def test_after_a_rule_for_a_while_the_standing_one_holds_again():
    small_shop()
    rules({"category": "shipping", "per_order": 5})
    rules({"category": "shipping", "per_order": 8, "from": "2026-03-03", "to": "2026-03-04"})
    assert profit("shippingCost") == 5 + 8 + 5
