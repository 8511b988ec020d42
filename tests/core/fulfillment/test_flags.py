"""Which orders are stuck. In the shops written here, the newest order sets the clock to NOW."""

from datetime import datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tango_core
from tango_core import BadRequest, Fulfilment, Item, Line, Order, Payment, Refund
from tango_core.fulfillment.clock import WEEKDAYS, hours_between
from tango_core.fulfillment.models import NewThresholds
from tests.calls import ask, every_row, notes
from tests.records import line, order, shop_with

NOW = datetime(2026, 3, 16, 12)  # A Monday.


def ago(hours):
    return NOW - timedelta(hours=hours)


def placed(number, hours, *lines, **fields):
    fields = {"status": "pending", "payment_status": "paid"} | fields
    return order(number, ago(hours).isoformat(), *lines, **fields)


def shop_at_now(*orders):
    return shop_with(placed("latest", 0, status="delivered"), *orders)


def flagged(**arguments):
    rows = every_row("list_flagged_orders", "orders", **arguments)
    return {row["orderId"]: (row["cause"], row["hoursOverdue"]) for row in rows}


def test_the_demos_cases():
    assert {number: cause for number, (cause, _) in flagged().items()} == {
        "ord_pick_002": "stuck_in_picking",
        "ord_pack_003": "stuck_in_packing",
        "ord_carrier_004": "stuck_in_carrier_handoff",
        "ord_payfail_005": "payment_failed",
        "ord_escalated_006": "stuck_in_picking",
    }
    for number, hours, allowed in [
        ("ord_pick_002", 12, 8),
        ("ord_pack_003", 7, 4),
        ("ord_carrier_004", 60, 48),
    ]:
        status = ask("get_fulfillment_status", order_id=number)
        assert (status["hoursInStage"], status["thresholdHours"], status["stuck"]) == (hours, allowed, True)
        assert status["errorReason"] and status["flag"]["hoursOverdue"] == hours - allowed
    clean = ask("get_order", order_id="ORD_CLEAN_001")
    assert (clean["flag"], clean["timeline"][-1]["event"]) == (None, "delivered")
    failed = ask("get_payment_status", order_id="ord_payfail_005")
    assert (failed["status"], failed["capturedAmount"]) == ("failed", 0)
    assert [row["escalated"] for row in ask("list_flagged_orders")["orders"]] == [False] * 4 + [True]

    before = flagged()
    ask("simulate_order_placement", customer_name="Ada", items=[{"product_id": "prod_001", "quantity": 1}])
    assert flagged() == before


def test_what_is_flagged_and_what_is_not():
    cash = [Payment("pending", method="Cash on Delivery (COD)")]
    shop_at_now(
        placed("late", 73),
        placed("at the limit", 72),
        placed("paid later", 200, payments=[Payment("paid", at=ago(10))]),
        placed("picking", 30, fulfilments=[Fulfilment("picking", ago(9))]),
        placed("moved on", 30, fulfilments=[Fulfilment("picking", ago(20)), Fulfilment("packing", ago(3))]),
        placed("failed", 5, payment_status="failed"),
        placed("not captured", 9, status="shipped", payment_status="authorized"),
        placed("awaiting payment", 200, payment_status="pending"),
        placed("cash, unsent", 80, payment_status="pending", payments=cash),
        placed("cash, sent", 80, status="shipped", payment_status="pending", payments=cash),
        placed("cancelled", 200, status="cancelled", payment_status="voided"),
        placed("refunded", 200, refunds=[Refund(Decimal(10))]),
        placed("download", 200, Line(Item("PDF", "Pattern", ships=False), 1, Decimal(5))),
        placed("scheduled", 200, fulfilments=[Fulfilment("scheduled")]),
        placed("no status", 200, status="unknown"),
    )
    assert flagged() == {
        "late": ("not_shipped", 1),
        "picking": ("stuck_in_picking", 1),
        "failed": ("payment_failed", 5),
        "not captured": ("shipped_not_captured", 9),
        "cash, unsent": ("not_shipped", 8),
    }
    assert "not flagged: 1 order" in notes(ask("list_flagged_orders"))
    assert ask("get_fulfillment_status", order_id="late")["stage"] == "unshipped"
    assert "cannot tell" in ask("get_order", order_id="no status")["diagnosis"]


def test_orders_rank_by_money_in_the_shops_currency():
    shop_at_now(
        placed("small", 500, line("A", price=5)),
        placed("large", 80, line("A", price=90), refunds=[Refund(Decimal(20))]),
        placed("yen", 80, line("A", price=9000), currency="JPY", rate=(0.005, "USD")),
        placed("dirham", 80, line("A", price=900), currency="AED"),
    )
    reply = ask("list_flagged_orders")
    at_risk = [(row["orderId"], row["moneyAtRisk"]) for row in reply["orders"]]
    assert at_risk == [("large", 70), ("yen", 9000), ("small", 5), ("dirham", 900)]
    assert reply["moneyAtRisk"] == 120 and "leaves out 1 order" in notes(reply)


def test_old_orders_are_mentioned_and_not_raised():
    shop_at_now(placed("old", 24 * 800), placed("new", 100))
    assert list(flagged()) == ["new"] and "Over 180 days old" in notes(ask("list_flagged_orders"))
    assert set(flagged(include_old=True)) == {"old", "new"}


def test_a_shop_that_never_marks_orders_shipped_gets_no_alarms():
    shop_with(*(placed(number, 24 * number) for number in range(40)))
    reply = ask("list_flagged_orders")
    assert (reply["count"], reply["canTell"], reply["moneyAtRisk"]) == (0, False, None)
    assert "never marks orders shipped" in notes(reply)


def test_thresholds_and_working_days_belong_to_the_shop_and_undo():
    shop = shop_at_now(placed("friday", 74))
    shop.set_thresholds(NewThresholds(working_days=["mon", "tue", "wed", "thu", "fri"]))
    assert flagged() == {}
    shop.set_thresholds(NewThresholds(unshipped_hours=24))
    assert flagged() == {"friday": ("not_shipped", 2)}
    assert ask("list_flagged_orders")["thresholds"]["unshippedHours"] == 24
    shop.undo()
    assert shop.thresholds().thresholds.unshipped_hours == 72 and flagged() == {}


@given(st.integers(0, 200), st.integers(0, 1000), st.sets(st.sampled_from(WEEKDAYS), min_size=1))
def test_working_hours_are_those_counted_one_by_one(offset, hours, days):
    each = [ago(offset + back + 1) for back in range(hours)]
    worked = sum(WEEKDAYS[hour.weekday()] in days for hour in each)
    assert hours_between(ago(offset + hours), ago(offset), days) == worked


def test_an_order_is_found_by_what_the_merchant_sees():
    shop_at_now(placed("#1042", 1, source_id="555000111"), placed("SO-2077", 1))
    for name, number in [("#1042", "#1042"), (1042, "#1042"), ("555000111", "#1042"), ("2077", "SO-2077")]:
        assert ask("get_order", order_id=name)["orderId"] == number
    with pytest.raises(BadRequest, match="find_orders"):
        ask("get_order", order_id="104")

    shop_with(Order("till", "#1042", NOW, [line("B", price=7)]))
    with pytest.raises(BadRequest, match="till:#1042"):
        ask("get_order", order_id="1042")
    assert ask("get_fulfillment_status", order_id="till:#1042")["stage"] == "unknown"


def test_payment_amounts():
    shop_at_now(
        placed("part back", 1, line("A", price=50), refunds=[Refund(Decimal(20))]),
        placed("all back", 1, line("A", price=50), refunds=[Refund(Decimal(50))]),
        placed("held", 1, line("A", price=50), payment_status="authorized"),
        placed("part paid", 1, line("A", price=50), payment_status="partially_paid"),
    )
    fields = "status", "capturedAmount", "refundedAmount", "outstandingAmount"
    for number, expected in {
        "part back": ["captured", 50, 20, 0],
        "all back": ["refunded", 50, 50, 0],
        "held": ["authorized", 0, 0, 50],
        "part paid": ["pending", None, 0, None],
    }.items():
        reply = ask("get_payment_status", order_id=number)
        assert [reply[field] for field in fields] == expected


def test_shopifys_own_stages_are_kept(tmp_path):
    rows = [
        "Name,Financial Status,Fulfillment Status,Currency,Total,Created at,Lineitem quantity,Lineitem name,"
        "Lineitem price",
        *(
            f"#{stage},paid,{stage},USD,5.00,2026-03-{day} 10:00:00 +0000,1,Mug,5.00"
            for stage, day in [("partial", 10), ("on_hold", 10), ("scheduled", 10), ("fulfilled", 20)]
        ),
    ]
    (path := tmp_path / "orders_export.csv").write_text("\n".join(rows))
    tango_core.import_files([path])
    stages = {row["orderId"]: row["stage"] for row in ask("list_flagged_orders")["orders"]}
    assert stages == {"#partial": "partly_shipped", "#on_hold": "on_hold"}


def test_a_plain_tables_payment_column_is_read(tmp_path):
    states = ["Not shipped,Paid", "unfulfilled,failed", "packing,refunded", "open,pending", "shipped,unpaid"]
    rows = [f"{number},2026-03-01,MUG,1,5,{state}" for number, state in enumerate(states, 1)]
    header = "order_id,date,sku,quantity,unit_price,status,payment_status"
    (path := tmp_path / "orders.csv").write_text("\n".join([header, *rows, "6,2026-03-20,MUG,1,5,shipped,"]))
    tango_core.import_files([path])
    assert {number: cause for number, (cause, _) in flagged().items()} == {
        "1": "not_shipped",
        "2": "payment_failed",
        "5": "shipped_not_captured",
    }
    assert ask("sales_report")["totals"]["netSales"] == 20


def test_one_shipped_order_among_many_without_a_status_is_no_all_clear():
    shop_at_now(*(placed(number, 400, status="unknown") for number in range(30)))
    reply = ask("list_flagged_orders")
    assert not reply["canTell"] and "no status of shipping for 30 orders" in notes(reply)
