import json

import pytest
import stripe

import tango_core
from tango_core import AccessRefused, NotAllowed, UnreadableFile
from tango_core.sources.stripe import PLATFORM
from tests.asking import ask, notes
from tests.platforms.stripe import seconds, way_of
from tests.platforms.using import assert_equals_the_books, link, sync

pytestmark = pytest.mark.one_engine
EXPORT = (
    "id,Created (UTC),Amount,Amount Refunded,Currency,Status\nch_1,2026-03-01 10:00,12.00,0.00,eur,Paid\n"
)


def total():
    return round(ask("sales_report")["totals"]["totalSales"] * 100)


def sold_by(fake, way):
    return next(sale for sale in fake.books.sales.values() if way_of(sale) == way and not sale.refunds)


def test_the_fakes_fields_are_those_of_the_sdks_classes(start):
    fake = start("stripe", orders=25)
    classes = {
        "sessions": stripe.checkout.Session,
        "invoices": stripe.Invoice,
        "invoice_payments": stripe.InvoicePayment,
        "refunds": stripe.Refund,
        "products": stripe.Product,
        "prices": stripe.Price,
        "events": stripe.Event,
    }
    nested = {"line_items": stripe.LineItem, "lines": stripe.InvoiceLineItem, "price": stripe.Price}

    def check(row, kind):
        assert row.keys() <= kind.__annotations__.keys(), kind
        for name, value in row.items():
            inner = nested.get(name) or (kind._inner_class_types or {}).get(name)
            for each in (value if isinstance(value, list) else [value]) if inner else ():
                each and check(each, inner)

    for name, kind in classes.items():
        check(fake.rows(name)[-1], kind)


def test_a_sale_with_a_session_an_invoice_and_a_payment_counts_once(start):
    fake = start("stripe", orders=15)
    assert {way_of(sale) for sale in fake.books.sales.values()} == {"session", "invoice", "both"}
    assert link(fake).orders.new == 15
    assert_equals_the_books(fake)


@pytest.mark.parametrize(
    ("currency", "per_unit"), [("JPY", 1), ("EUR", 100), ("KWD", 1000), ("ISK", 100), ("MGA", 1)]
)
def test_amounts_are_in_stripes_minor_units(start, currency, per_unit):
    fake = start("stripe", orders=0, currency=currency)
    variant = next(iter(fake.books.variants.values()))
    variant.price, fake.books.random.choice = 5000, lambda options: options[0]
    fake.books.sell([variant], quantity=2)
    link(fake)
    report = ask("sales_report")
    assert (report["currency"], report["totals"]["netSales"]) == (currency, 10_000 / per_unit)
    assert tango_core.open_shop().product(variant.sku).product.price == 5000 / per_unit


@pytest.mark.parametrize("way", ["session", "both"])
def test_a_dispute_takes_the_money_only_once_it_is_lost(start, way):
    fake = start("stripe")
    link(fake)
    sale, before = sold_by(fake, way), total()
    dispute = {"id": "dp_1", "object": "dispute", "payment_intent": f"pi_{sale.id}", "amount": sale.total}
    dispute |= {"currency": "eur", "created": seconds(fake.books.now), "reason": "fraudulent"}
    for event, status, lost in (("created", "needs_response", 0), ("closed", "lost", sale.total)):
        fake.add("disputes", f"charge.dispute.{event}", dispute | {"status": status})
        fake.books.wait(hours=1)
        assert sync(fake).orders.updated == 1 and total() == before - lost
    assert sync(fake, full=True).in_words() == "Nothing new."


def test_a_credit_note_and_its_refund_count_once(start):
    fake = start("stripe")
    link(fake)
    sale, before = sold_by(fake, "invoice"), total()
    refund = fake.books.refund(sale, itemised=False, amount=100)
    note = {
        "id": "cn_1",
        "object": "credit_note",
        "invoice": f"in_{sale.id}",
        "status": "issued",
        "amount": 250,
    }
    note |= {
        "created": seconds(fake.books.now),
        "refunds": [{"amount_refunded": 100, "refund": f"re_{refund.id}"}],
    }
    fake.add("credit_notes", "credit_note.created", note)
    sync(fake)
    assert total() == before - 250


def test_after_the_events_have_expired_everything_is_read_again(start):
    fake = start("stripe", days=1)
    link(fake)
    fake.books.refund(sold_by(fake, "session"))
    fake.books.wait(days=31)
    sync(fake)
    assert_equals_the_books(fake)


def test_a_quiet_month_stays_well_within_the_allowance(start):
    fake = start("stripe")
    link(fake)
    quiet, daily = (fake.books.wait(hours=hours) or sync(fake).requests for hours in (0.5, 24))
    assert quiet * 30 * 86_400 / PLATFORM.every.total_seconds() + daily * 30 <= 3_000


def test_linking_names_every_missing_permission_and_the_account_is_optional(start):
    fake = start("stripe")
    fake.forbidden = {"disputes", "credit_notes", "account"}
    with pytest.raises(AccessRefused, match="credit notes, disputes"):
        link(fake)
    fake.forbidden, fake.secrets = {"account"}, {"key": "rk_test_1"}
    link(fake)
    assert "days are in UTC" in notes(ask("sales_report")) and "test mode" in notes(ask("sales_report"))
    fake.account = "acct_1Other"
    with pytest.raises(AccessRefused, match="another Stripe account"):
        sync(fake)


def test_an_export_and_a_sync_never_share_a_shop(start, tmp_path):
    fake = start("stripe", orders=1)
    (export := tmp_path / "payments.csv").write_text(EXPORT)
    tango_core.import_files([export], shop="file")
    with pytest.raises(NotAllowed, match="count again"):
        link(fake, "file")
    link(fake)
    with pytest.raises(UnreadableFile, match="count them again"):
        tango_core.import_files([export], shop="mine")


def test_a_free_trial_is_no_order_and_an_old_invoices_refund_is_found_by_its_charge(start, monkeypatch):
    fake = start("stripe", orders=15)
    old, trial = [sale for sale in fake.books.sales.values() if way_of(sale) != "session"][:2]
    fake.books.refund(old)
    for line in trial.lines:
        line.price = 0
    rows = fake.rows

    def by_charge(kind):
        return json.loads(
            json.dumps(rows(kind)).replace(f'"payment_intent": "pi_{old.id}"', '"charge": "ch_1"')
        )

    monkeypatch.setattr(
        fake,
        "rows",
        lambda kind: [] if kind == "events" else by_charge(kind) if kind != "sessions" else rows(kind),
    )
    link(fake)
    assert tango_core.open_shop().status().orders == 14
    assert ask("get_payment_status", order_id=f"INV-{old.id}")["refundedAmount"] == old.refunded / 100
