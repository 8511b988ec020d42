from decimal import Decimal

import pytest

import tango_core
from tests.calls import ask

USUAL = {
    "id": "ch_1",
    "Created date (UTC)": "2026-03-14 20:18:00",
    "Amount": "100.00",
    "Amount Refunded": "0.00",
    "Currency": "usd",
    "Status": "Paid",
}
IN_EUROS = {"Currency": "eur", "Converted Currency": "usd", "Converted Amount Refunded": "0.00"}


def export(columns):
    row = USUAL | columns
    return f"{','.join(row)}\n{','.join(row.values())}\n"


@pytest.mark.parametrize(
    ("columns", "more"),
    [
        ({"PaymentIntent ID": "pi_1", "Invoice ID": "in_1"}, ["pi_1", "in_1"]),
        ({"Checkout Session ID": "cs_live_a1"}, ["cs_live_a1"]),
        ({"PaymentIntent ID": "pi_1_secret_2"}, []),
        ({"order_id (metadata)": "1234", "Description": "Kiln - Order 1234"}, ["order:1234"]),
        ({"Order Number (metadata)": "#K-17"}, ["order:K-17"]),
        ({"Description": "Order #1001 from Kiln"}, ["order:1001"]),
        ({"Description": "Kiln – Bestellung Nr. 55"}, ["order:55"]),
        ({"Description": "Pre-order 2026"}, []),
        ({"Description": "Custom order 3 mugs"}, []),
        ({"Description": "order " + "1" * 5000}, []),
    ],
)
def test_references(read, columns, more):
    assert read(export(columns))[0].references == ["ch_1", *more]


@pytest.mark.parametrize(
    ("columns", "payment"),
    [
        ({"Status": "Uncaptured"}, "authorized"),
        ({"Captured": "false"}, "authorized"),
        ({"Status": "Pending"}, "pending"),
        ({"Status": "Incomplete"}, "pending"),
        ({"Status": "Refunded", "Captured": "false", "Amount Refunded": "100.00"}, "voided"),
        ({"Status": "Failed", "id": "py_1"}, "failed"),
    ],
)
def test_money_that_was_never_captured_is_no_sale(read, columns, payment):
    [order] = read(export(columns))
    assert (order.status, order.payment_status, order.refunds) == ("not_paid", payment, ())


@pytest.mark.parametrize("columns", [{"Status": "Blocked"}, {"Status": "requires_payment_method", "id": ""}])
def test_a_mere_attempt_is_not_kept(read, columns):
    assert not read(export(columns))


@pytest.mark.parametrize(
    ("columns", "total", "refunded"),
    [
        ({}, 60, 0),
        ({"Amount Refunded": "10.00"}, 60, 10),
        ({"Amount Refunded": "40.00"}, 60, 0),
        ({"Amount Refunded": "100.00", "Status": "Refunded"}, 60, 60),
        ({"Amount Refunded": "60.00", "Status": "Refunded"}, 60, 60),
        (IN_EUROS | {"Converted Amount": "66.00"}, 66, 0),
        (IN_EUROS | {"Converted Amount": "110.00", "Amount Refunded": "40.00"}, 66, 0),
    ],
)
def test_a_partial_capture_counts_what_was_captured(read, columns, total, refunded):
    [order] = read(export({"Amount Captured": "60.00"} | columns))
    assert (order.total, sum(each.amount for each in order.refunds)) == (total, refunded)


@pytest.mark.parametrize(("outcome", "lost"), [("lost", [Decimal(30)]), ("won", []), ("under_review", [])])
def test_a_dispute_takes_the_money_once_it_is_lost(read, outcome, lost):
    found = read(export({"Status": "Disputed", "Dispute Status": outcome, "Disputed Amount": "30.00"}))
    assert [each.amount for each in found[0].refunds] == lost and "dispute" not in found.notes


@pytest.mark.parametrize("statuses", [("Uncaptured", "Paid"), ("Paid", "Uncaptured")])
def test_a_capture_counts_whichever_export_comes_first(tmp_path, statuses):
    for status in statuses:
        (path := tmp_path / f"{status}.csv").write_text(export({"Status": status}))
        tango_core.import_files([path])
    assert ask("sales_report")["totals"]["totalSales"] == 100


def test_an_unknown_status_is_asked_about(read, refusal):
    content = export({"Status": "Held"})
    assert "'Held' (1 row)" in refusal(content)
    statuses = [read(content, statuses={"Held": each})[0].status for each in ("sale", "cancelled", "quote")]
    assert statuses == ["unknown", "not_paid", "not_paid"]


def test_a_payment_in_test_mode_is_no_sale(read):
    assert [read(export({"Mode": mode}))[0].status for mode in ("Live", "Test")] == ["unknown", "test"]
