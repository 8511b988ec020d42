import json

import pytest

import tango_core
from tango_core import AccessRefused, PlatformFault
from tango_core.sources.stripe import PLATFORM
from tests.calls import ask, notes
from tests.platforms.hosts import emptying
from tests.platforms.linked_shops import assert_equals_the_books, figures, later, link, news, sync
from tests.platforms.stripe import seconds, way_of

pytestmark = pytest.mark.one_engine


def total():
    return round(ask("sales_report")["totals"]["totalSales"] * 100)


def true_total(fake):
    return sum(fake.books.figures()[0].values())


def sold_by(fake, way):
    return next(sale for sale in fake.books.sales.values() if way_of(sale) == way and not sale.refunds)


def test_a_sale_with_a_session_an_invoice_and_a_payment_counts_once(start):
    fake = start("stripe", orders=15)
    assert {way_of(sale) for sale in fake.books.sales.values()} == {"session", "invoice", "both"}
    assert link(fake).orders.new == 15
    assert_equals_the_books(fake)


@pytest.mark.parametrize(
    ("currency", "per_unit"),
    [
        ("JPY", 1),
        ("EUR", 100),
        ("KWD", 1000),
        ("ISK", 100),
        ("UGX", 100),
        ("HUF", 100),
        ("TWD", 100),
        ("MGA", 1),
    ],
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
    assert quiet * 30 * 86_400 / PLATFORM.every.total_seconds() + daily * 30 <= 4_500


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


def test_a_sale_carries_stripes_ids_and_the_order_that_it_names(start):
    fake = start("stripe", orders=15)
    session, invoice = sold_by(fake, "session").id, sold_by(fake, "invoice").id
    fake.amended = {f"pi_{session}": {"description": "Kiln - Order 77"}}
    fake.amended[f"in_{invoice}"] = {"metadata": {"order_id": "#78"}}
    orders, _ = news(fake)
    assert orders[f"cs_{session}"].references == [f"{kind}_{session}" for kind in ("cs", "pi", "ch")] + [
        "order:77"
    ]
    assert orders[f"in_{invoice}"].references == [
        f"in_{invoice}",
        f"pi_{invoice}",
        f"ch_{invoice}",
        "order:78",
    ]


@pytest.mark.parametrize("lists_the_rest_as_a_refund", [False, True])
def test_an_authorisation_counts_when_and_as_far_as_it_is_captured(start, lists_the_rest_as_a_refund):
    fake = start("stripe", orders=15)
    sale, whole = sold_by(fake, "session"), true_total(fake)
    intent = {"status": "requires_capture", "capture_method": "manual", "amount": sale.total}
    fake.amended[f"pi_{sale.id}"] = intent
    link(fake)
    assert total() == whole - sale.total
    returns = ask("sales_report")["totals"]["returns"]
    intent |= {"status": "succeeded", "amount_received": sale.total - 100}
    if lists_the_rest_as_a_refund:
        fake.books.refund(sale, itemised=False, amount=100)
    fake.announce("charge.captured", {"object": "charge", "payment_intent": f"pi_{sale.id}"})
    sync(fake)
    totals = ask("sales_report")["totals"]
    assert (total(), totals["returns"], totals["adjustments"]) == (whole - 100, returns, 0)


def test_an_authorisation_that_lapses_is_found_within_a_day(start):
    fake = start("stripe", orders=15, days=5)
    intent = fake.amended[number := f"pi_{sold_by(fake, 'session').id}"] = {"status": "requires_capture"}
    link(fake)
    intent["status"] = "canceled"
    fake.books.wait(days=1)
    sync(fake)
    assert ask("get_payment_status", order_id=number)["status"] == "failed"


@pytest.mark.parametrize(
    ("status", "collected", "paid", "counts"),
    [
        ("open", "send_invoice", 0, "all"),
        ("open", "charge_automatically", 0, 0),
        ("uncollectible", "send_invoice", 0, 0),
        ("uncollectible", "send_invoice", 100, 100),
    ],
)
def test_an_unpaid_invoice_is_a_sale_only_while_it_is_on_credit(start, status, collected, paid, counts):
    fake = start("stripe", orders=15)
    sale, whole = sold_by(fake, "invoice"), true_total(fake)
    fake.amended[f"in_{sale.id}"] = {
        "status": status,
        "collection_method": collected,
        "amount_paid": paid,
        "amount_remaining": sale.total - paid,
    }
    link(fake)
    assert total() == (whole if counts == "all" else whole - sale.total + counts)


def test_a_free_trial_is_no_order_and_an_old_invoices_refund_is_found_by_its_charge(start, monkeypatch):
    fake = start("stripe", orders=15)
    old, trial = [sale for sale in fake.books.sales.values() if way_of(sale) != "session"][:2]
    fake.books.refund(old)
    for line in trial.lines:
        line.price = 0
    rows = fake.rows

    def by_charge(kind):
        return json.loads(
            json.dumps(rows(kind)).replace(f'"payment_intent": "pi_{old.id}"', f'"charge": "ch_{old.id}"')
        )

    monkeypatch.setattr(
        fake,
        "rows",
        lambda kind: [] if kind == "events" else by_charge(kind) if kind != "sessions" else rows(kind),
    )
    link(fake)
    assert tango_core.open_shop().status().orders == 14
    assert ask("get_payment_status", order_id=f"INV-{old.id}")["refundedAmount"] == old.refunded / 100


def by_itself(fake):
    fake.itemises_sales = False
    return next(sale for sale in fake.books.sales.values() if sale.id % 4 == 0 and not sale.refunds)


def test_a_payment_without_a_session_or_an_invoice_counts_once_it_has_gone_through(start):
    fake = start("stripe", orders=20)
    sale, whole = by_itself(fake), true_total(fake)
    intent = fake.amended[f"pi_{sale.id}"] = {"status": "requires_capture", "amount_received": 0}
    assert link(fake).orders.new == 19 and total() == whole - sale.total
    intent |= {"status": "succeeded", "amount_received": sale.total - 100}
    fake.announce("charge.captured", fake._charge(sale))
    assert later(fake).orders.new == 1 and total() == whole - 100
    fake.books.refund(sale, itemised=False, amount=30)
    later(fake)
    assert total() == whole - 130 and sync(fake, full=True).in_words() == "Nothing new."


def test_a_payment_that_is_later_attached_to_an_invoice_still_counts_once(start):
    fake = start("stripe", orders=20)
    sale = by_itself(fake)
    link(fake)
    way = fake._way
    fake._way = lambda each: "invoice" if each is sale else way(each)
    fake.announce("invoice.paid", {"object": "invoice", "id": f"in_{sale.id}"})
    assert later(fake).in_words() == "Orders: 1 new, 1 removed."
    assert_equals_the_books(fake)


@pytest.mark.parametrize("listed", ["sessions", "invoices", "charges", "refunds"])
def test_a_list_that_ends_early_neither_loses_nor_doubles_a_sale(start, listed):
    fake = start("stripe", orders=30)
    by_itself(fake)
    link(fake)
    fake.meddle = emptying(listed, lambda request: "payment_intent" not in request.query)
    assert sync(fake, full=True).in_words() == "Nothing new."
    link(fake, "fresh")
    assert figures("fresh")[0] == figures()[0] == fake.books.figures()[0]


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize("listed", ["sessions", "invoice_payments", "invoices", "charges"])
def test_an_empty_list_does_not_keep_a_refund_from_its_sale(start, listed, full):
    fake = start("stripe", orders=15)
    by_itself(fake)
    link(fake)
    for sale in {fake._way(each): each for each in fake.books.sales.values()}.values():
        fake.books.refund(sale, itemised=False, amount=100)
    fake.meddle = emptying(listed)
    fake.books.wait(hours=1)
    fake.books.sell()
    sync(fake, full=full)
    assert total() == true_total(fake)


def test_a_refund_without_an_event_is_found_though_a_stopped_sync_had_passed_its_sale(start):
    fake = start("stripe", orders=20)
    sale = by_itself(fake)
    link(fake, then_sync=False)
    fake.meddle = lambda request: (500, "No", {}) if request.path.endswith("invoices") else None
    with pytest.raises(PlatformFault):
        sync(fake)
    fake.books.refund(sale, itemised=False, amount=100)
    fake.meddle, fake.lost = lambda _: None, {fake.rows("events")[-1]["id"]}
    later(fake)
    assert total() == true_total(fake)


@pytest.mark.parametrize("full", [False, True])
@pytest.mark.parametrize(
    ("way", "listed"),
    [("session", "refunds"), ("invoice", "refunds"), ("session", "disputes"), ("invoice", "credit_notes")],
)
def test_a_list_with_less_than_was_taken_back_fails_the_sync(start, way, listed, full):
    fake = start("stripe", orders=15)
    fake.forbidden = {"balance_transactions"}
    link(fake)
    sale, before = sold_by(fake, way), total()
    taken = {"amount": 100, "created": seconds(fake.books.now)}
    if listed == "refunds":
        fake.books.refund(sale, itemised=False, amount=100)
    elif listed == "disputes":
        taken |= {"id": "du_1", "object": "dispute", "payment_intent": f"pi_{sale.id}", "reason": "general"}
        fake.add(listed, "charge.dispute.closed", taken | {"status": "lost"})
    else:
        taken |= {"id": "cn_1", "object": "credit_note", "invoice": f"in_{sale.id}", "refunds": []}
        fake.add(listed, "credit_note.created", taken | {"status": "issued"})
    fake.meddle = emptying(listed)
    with pytest.raises(PlatformFault, match=f"does not send all {listed.replace('_', ' ')}"):
        sync(fake, full=full)
    assert total() == before
    fake.meddle = lambda _: None
    later(fake)
    assert total() == before - 100


@pytest.mark.parametrize("is_first", [False, True])
def test_a_payment_in_the_balance_that_does_not_come_fails_the_sync(start, is_first):
    fake = start("stripe", orders=3)
    fake._way = lambda _: "charge"
    link(fake, then_sync=not is_first)
    fake.lost = {key := f"ch_{fake.books.sell().id}"}
    with pytest.raises(PlatformFault, match=key):
        later(fake)
    fake.lost = set()
    later(fake)
    assert total() == true_total(fake)


@pytest.mark.parametrize("is_first", [False, True])
@pytest.mark.parametrize("is_named", [False, True])
def test_a_payment_counts_by_itself_until_its_sessions_invoice_is_there(start, is_first, is_named):
    fake = start("stripe", orders=0)
    fake._way = lambda _: "both"
    link(fake, then_sync=not is_first)
    sale = fake.books.sell()
    fake.lost = {invoice := f"in_{sale.id}", f"inpay_{sale.id}"}
    makes_one = {"invoice_creation": {"enabled": True}, "invoice": invoice if is_named else None}
    fake.amended[f"cs_{sale.id}"] = makes_one
    later(fake)
    assert total() == sale.total
    fake.lost = set()
    fake.announce("invoice.paid", {"object": "invoice", "id": invoice})
    assert later(fake).in_words() == "Orders: 1 new, 1 removed." and total() == sale.total


@pytest.mark.parametrize("is_authorised", [False, True])
def test_a_session_counts_all_that_was_captured_beyond_its_total(start, is_authorised):
    fake = start("stripe", orders=15)
    sale = sold_by(fake, "session")
    more = sale.total + 2000
    fake.amended[f"pi_{sale.id}"] = {"amount": more if is_authorised else sale.total, "amount_received": more}
    link(fake)
    assert total() == true_total(fake) + 2000
    assert ask("sales_report")["totals"]["adjustments"] == 20


def test_a_charge_from_before_payment_intents_and_one_at_a_card_reader(start):
    fake = start("stripe", orders=0)
    sale = fake.books.sell()
    fake._way = lambda _: "charge"
    method = {"type": "card_present", "card_present": {"location": "tml_1"}}
    fake.amended[f"ch_{sale.id}"] = {"payment_intent": None, "payment_method_details": method}
    fake.extra["locations"] = [{"id": "tml_1", "display_name": "Market stall"}]
    link(fake)
    refund = {
        "id": "re_1",
        "object": "refund",
        "charge": f"ch_{sale.id}",
        "amount": 40,
        "status": "succeeded",
    }
    fake.add("refunds", "refund.created", refund | {"created": seconds(fake.books.now)})
    later(fake)
    [row] = ask("sales_report", group_by="location")["rows"]
    assert (row["key"], row["totalSales"]) == ("Market stall", (sale.total - 40) / 100)


@pytest.mark.parametrize(("category", "refunded"), [("refund", 100), ("partial_capture_reversal", 0)])
def test_a_refund_as_large_as_what_was_not_captured_is_told_from_it(start, category, refunded):
    fake = start("stripe", orders=15)
    sale, whole = sold_by(fake, "session"), true_total(fake)
    fake.amended[f"pi_{sale.id}"] = {"amount_received": sale.total - 100}
    key = f"re_{fake.books.refund(sale, itemised=False, amount=100).id}"
    fake.amended |= {
        key: {"balance_transaction": f"txn_{key}"},
        f"txn_{key}": {"reporting_category": category},
    }
    link(fake)
    assert total() == whole - 100 - refunded


@pytest.mark.parametrize(
    ("said", "others", "left", "is_sure"),
    [
        ({}, 0, 0, False),
        ({"destination_details": {"card": {"type": "reversal"}}}, 0, 5000, False),
        ({"reason": "requested_by_customer"}, 0, 0, True),
        ({"created": 1_700_000_000}, 0, 5000, True),
        ({}, 100, 4900, True),
    ],
)
def test_without_the_balance_a_refund_is_told_from_the_uncaptured_half(start, said, others, left, is_sure):
    fake = start("stripe", orders=0)
    fake._way, fake.forbidden = lambda _: "charge", {"balance_transactions"}
    sale = fake.books.sell()
    fake.amended[f"pi_{sale.id}"] = {"amount": 10_000, "amount_received": 5000}
    fake.books.wait(days=3)
    key = f"re_{fake.books.refund(sale, itemised=False, amount=5000).id}"
    fake.amended[key] = {"balance_transaction": f"txn_{key}", **said}
    if others:
        fake.books.refund(sale, itemised=False, amount=others)
    link(fake)
    assert (total(), "uncaptured" not in notes(ask("sales_report"))) == (left, is_sure)


def paid_together(start):
    fake = start("stripe", orders=0)
    fake._way = lambda _: "invoice"
    one, other = fake.books.sell(), fake.books.sell()
    both = one.total + other.total
    fake.amended[f"pi_{one.id}"] = {"amount": both, "amount_received": both}
    fake.amended[f"inpay_{other.id}"] = {
        "payment": {"type": "payment_intent", "payment_intent": f"pi_{one.id}"}
    }
    fake.lost = {f"ch_{other.id}", f"txn_ch_{other.id}"}
    return fake, one, other, both


def test_a_failed_refund_of_one_payment_leaves_both_its_invoices(start):
    fake, one, _, both = paid_together(start)
    refund = fake.books.refund(one, itemised=False, amount=1000)
    fake.books.wait(hours=1)
    link(fake)
    later(fake)
    fake.amended[f"re_{refund.id}"] = {"status": "failed"}
    fake.announce("refund.failed", fake._refund(one, refund))
    fake.announce("invoice.updated", {"object": "invoice", "id": f"in_{one.id}"})
    later(fake)
    assert total() == both


def test_a_refund_of_one_payment_for_two_invoices_is_taken_once(start):
    fake, one, other, both = paid_together(start)
    link(fake)

    def refunded():
        return [
            round(100 * ask("get_payment_status", order_id=f"INV-{x.id}")["refundedAmount"])
            for x in (one, other)
        ]

    refund = fake.books.refund(one, itemised=False, amount=301)
    later(fake)
    assert total() == both - 301 and refunded()[0] == 301 * one.total // both
    note = {
        "id": "cn_1",
        "object": "credit_note",
        "invoice": f"in_{other.id}",
        "status": "issued",
        "amount": 301,
    }
    note |= {
        "created": seconds(fake.books.now),
        "refunds": [{"amount_refunded": 301, "refund": f"re_{refund.id}"}],
    }
    fake.add("credit_notes", "credit_note.created", note)
    later(fake)
    assert refunded() == [0, 301] and sync(fake, full=True).in_words() == "Nothing new."


def test_billing_credits_are_a_discount_and_a_quantity_keeps_its_fraction(start):
    fake = start("stripe", orders=0)
    fake._way = lambda _: "invoice"
    sale = fake.books.sell([next(iter(fake.books.variants.values()))], quantity=2)
    [line] = sale.lines
    line.net -= 150
    credits = [
        {"type": "discount", "amount": line.discount},
        {"type": "credit_balance_transaction", "amount": 150},
    ]
    fake.amended[f"il_{line.id}"] = {"pretax_credit_amounts": credits, "quantity_decimal": "2.75"}
    link(fake)
    totals = ask("sales_report")["totals"]
    assert [totals[name] for name in ("netSales", "adjustments", "units")] == [line.net / 100, 0, 2.75]


@pytest.mark.parametrize(
    ("case", "moved", "is_refunded", "is_lost"),
    [
        ("block", [], False, False),
        ("resolution", [-1], False, True),
        ("resolution", [], True, True),
        ("resolution", [], False, True),
    ],
)
def test_a_prevented_dispute_takes_the_money_if_it_was_resolved(start, case, moved, is_refunded, is_lost):
    fake = start("stripe")
    sale, whole = sold_by(fake, "session"), true_total(fake)
    if is_refunded:
        fake.books.refund(sale, itemised=False, amount=sale.total)
    dispute = {"id": "du_1", "object": "dispute", "payment_intent": f"pi_{sale.id}", "amount": sale.total}
    dispute |= {"created": seconds(fake.books.now), "reason": "fraudulent", "status": "prevented"}
    dispute["balance_transactions"] = [{"amount": sign * sale.total} for sign in moved]
    fake.add(
        "disputes",
        "charge.dispute.created",
        dispute | {"payment_method_details": {"card": {"case_type": case}}},
    )
    link(fake)
    assert total() == whole - sale.total * is_lost
