import csv
import io
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta

import pytest

import tango_core
from tango_core import BadRequest, Product, StockCount
from tests.calls import ask, notes
from tests.core.planning.shops import day, lines, planned, selling, stock
from tests.records import Listed, product, shop_with


@pytest.fixture
def ordered():
    shop_with(
        product("A", stock=5, cost=2.5, vendor="Kiln"), product("B", stock=0, cost=0.125, vendor="Kiln")
    )
    return ask("create_purchase_order", lines=lines(A=10, B=20))["purchaseOrder"]


def receive(**arguments):
    return ask("receive_purchase_order", purchase_order_id="PO-0001", **arguments)


def count_of_a(units, at):
    shop_with(Product("table", at, sku="A", title="Article A", stock=[StockCount(units, at)]))


def test_an_order_has_its_supplier_costs_and_due_date(ordered):
    fields = "id", "supplier", "status", "cost", "expectedOn"
    assert [ordered[name] for name in fields] == ["PO-0001", "Kiln", "open", 27.5, day(14)]
    assert stock("A") == 5


def test_an_order_from_the_plan_takes_one_suppliers_lines_off_it():
    shop_with(
        product("A", stock=100, vendor="Kiln", lead_time_days=7),
        product("B", stock=0, vendor="Loom"),
        *selling(A=10, B=1),
    )
    wanted = planned()["A"]["quantity"]
    with pytest.raises(BadRequest, match="Kiln, Loom"):
        ask("create_purchase_order")
    assert ask("create_purchase_order", supplier="kiln")["purchaseOrder"]["units"] == wanted
    assert list(planned()) == ["B"]


def test_a_retried_order_is_made_once_and_a_reference_makes_another(ordered):
    assert ask("create_purchase_order", lines=lines(B=20, A=10))["created"] is False
    again = [ask("create_purchase_order", lines=lines(A=10, B=20), reference="R") for _ in range(2)]
    assert [(each["created"], each["purchaseOrder"]["id"]) for each in again] == [
        (True, "PO-0002"),
        (False, "PO-0002"),
    ]


def test_partial_deliveries_add_up_and_no_retry_receives_twice(ordered):
    first = [receive(lines=lines(A=4)) for _ in range(2)]
    assert [each["recorded"] for each in first] == [True, False] and stock("A") == 9
    assert first[0]["purchaseOrder"]["status"] == "partly_received" and "not your platform's" in notes(
        first[0]
    )
    assert [receive(lines=lines(A=4), reference="note 2")["unitsReceived"] for _ in range(2)] == [4, 0]
    assert [receive()["unitsReceived"] for _ in range(2)] == [22, 0]
    assert (stock("A"), stock("B")) == (15, 20)
    assert ask("list_purchase_orders", status="open")["count"] == 0


def test_retries_at_the_same_moment_receive_once(ordered):
    with ThreadPoolExecutor(4) as pool:
        replies = list(pool.map(lambda _: receive(lines=lines(A=2)), range(4)))
    assert sum(reply["recorded"] for reply in replies) == 1 and stock("A") == 7


@pytest.mark.parametrize(
    ("arrived", "fault"), [(lines(B=1, A=11), "more than the 10"), (lines(B=1, C=1), "is not on")]
)
def test_a_wrong_delivery_receives_nothing(ordered, arrived, fault):
    with pytest.raises(BadRequest, match=fault):
        receive(lines=arrived)
    assert stock("B") == 0


def test_the_next_count_replaces_a_delivery_and_an_older_one_does_not(ordered):
    receive()
    count_of_a(4, datetime.fromisoformat(day(-3)))
    assert stock("A") == 15
    count_of_a(14, datetime.now())
    assert stock("A") == 14
    ask("undo_change", change_id=5)
    assert stock("A") == 15


def test_a_delivery_that_is_already_counted_or_cancelled_adds_nothing(ordered):
    receive(lines=lines(A=10), already_counted=True)
    closed = receive(cancel_rest=True)["purchaseOrder"]
    assert (closed["status"], closed["outstandingUnits"], stock("A"), stock("B")) == ("closed", 0, 5, 0)


def test_documents_keep_a_shops_text_as_text():
    shop_with(product("=A", title="<script>x</script> & co", cost=1234.5))
    ask("create_purchase_order", supplier="@Kiln <b>", lines=[{"sku": "=A", "quantity": 2}], note="<i>")
    table, page = (
        ask("list_purchase_orders", purchase_order_id="1", export=each)["document"]
        for each in ("csv", "html")
    )
    [row] = csv.DictReader(io.StringIO(table))
    assert [row[name] for name in ("sku", "supplier", "quantity", "line_total")] == [
        "'=A",
        "'@Kiln <b>",
        "2",
        "2469.00",
    ]
    assert "&lt;script&gt;x&lt;/script&gt; &amp; co" in page and "2,469.00 USD" in page
    assert not any(tag in page for tag in ("<script", "<b>", "<i>"))


def test_only_the_same_request_of_the_plan_is_a_retry():
    shop_with(product("A", stock=0, cost=1), *selling(A=10))
    requests = [{"lines": lines(A=5)}, {"budget": 20}, {"budget": 20}, {"budget": 30}]
    assert [ask("create_purchase_order", **each)["created"] for each in requests] == [True, True, False, True]


def test_products_without_a_supplier_can_be_ordered_in_a_mixed_shop():
    shop_with(product("A", stock=0, vendor="Kiln"), product("B", stock=0), *selling(A=1, B=1))
    with pytest.raises(BadRequest, match="Kiln, No supplier"):
        ask("create_purchase_order")
    [line] = ask("create_purchase_order", supplier="no supplier")["purchaseOrder"]["lines"]
    assert line["sku"] == "B"


def test_cancelling_the_rest_works_on_a_delivery_that_is_already_recorded(ordered):
    for cancel_rest in (False, True, True):
        reply = receive(lines=lines(A=4), reference="DN1", cancel_rest=cancel_rest)
    assert (reply["purchaseOrder"]["status"], stock("A")) == ("closed", 9)


def test_an_import_says_when_a_count_that_did_not_rise_replaces_a_delivery(ordered, time_machine):
    receive()
    time_machine.move_to(datetime.now() + timedelta(1))
    summary = tango_core.import_sources(
        [Listed([product("A", stock=5), product("B", stock=19)])], shop="mine"
    )
    assert "has not risen, for: Article A." in " ".join(summary.notes)
