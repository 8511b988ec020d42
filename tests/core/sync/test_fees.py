"""The fees that come with a sync, and the files that list them too."""

import pytest

import tango_core
from tests.calls import ask
from tests.core.sync.test_contract import SHOPIFY
from tests.platforms.linked_shops import cents, figures, first, later, link, sync
from tests.platforms.server import money
from tests.platforms.stripe import FakeStripe


def fees(shop="mine"):
    known = ask("profit_report", shop)["costCoverage"]["fees"]
    return cents(known["actual"]), cents(known["unallocated"])


def with_fees(fake):
    fake.books.has_fees = True
    return fake, sum(sale.fee for sale in fake.books.sales.values())


def noting(fake, meta_of):
    fake.amended = {
        sale.id: {"meta_data": [{"key": key, "value": value} for key, value in meta_of(sale).items()]}
        for sale in fake.books.sales.values()
    }


def stripes_notes(sale):
    return {
        "_stripe_fee": money(sale.fee),
        "_stripe_intent_id": f"pi_{sale.id}",
        "_charge_id": f"ch_{sale.id}",
    }


def payouts(name, sales):
    if name == "shopify":
        rows = [f"{x.at:%F %T %z},charge,{x.number},paid,{money(x.total)},{money(x.fee)},EUR" for x in sales]
        return ["Transaction Date,Type,Order,Payout Status,Amount,Fee,Currency", *rows]
    rows = [f"txn_{x.id},{x.at:%F %T},charge,ch_{x.id},{money(x.total)},{money(x.fee)},eur" for x in sales]
    return ["balance_transaction_id,created,reporting_category,source_id,gross,fee,currency", *rows]


@pytest.mark.parametrize("file_first", [False, True])
@pytest.mark.parametrize("name", [SHOPIFY, "woocommerce", "stripe"])
def test_fees_reach_the_profit_and_a_payout_file_does_not_double_them(start, tmp_path, name, file_first):
    fake, true = with_fees(start(name))
    if name == "woocommerce":
        noting(fake, stripes_notes)
    (path := tmp_path / "payouts.csv").write_text(
        "\n".join(payouts(name, list(fake.books.sales.values())[:7]))
    )
    steps = [lambda: link(fake), lambda: tango_core.import_files([path], shop="mine")]
    for step in steps[::-1] if file_first else steps:
        step()
    assert fees() == (true, 0)
    tango_core.open_shop().export(tmp_path / "out", "csv")
    tango_core.import_files([tmp_path / "out"], shop="again")
    tango_core.open_shop("mine").undo()
    assert fees() == fees("again") == (true, 0) and tango_core.open_shop("mine").check() == []


@pytest.mark.parametrize("name", [SHOPIFY, "woocommerce"])
def test_a_fee_follows_its_order(start, name):
    fake, true = with_fees(start(name))
    link(fake)
    fake.books.delete(gone := first(fake.books.sales))
    new = fake.books.sell()
    later(fake)
    assert fees() == (true - gone.fee + new.fee, 0)
    fake.books.has_fees = False
    sync(fake, full=True)
    assert fees() == (0, 0)


@pytest.mark.one_engine
@pytest.mark.parametrize(
    ("meta", "each"),
    [
        ({"_wcpay_transaction_fee": 0.75}, 75),
        ({"_ppcp_paypal_fees": {"paypal_fee": {"value": "1.20", "currency_code": "EUR"}}}, 120),
        ({"_stripe_fee": "", "_ppcp_paypal_fees": {"paypal_fee": "1"}, "_wcpay_transaction_fee": "NaN"}, 0),
    ],
)
def test_what_woocommerces_payment_plugins_note(start, meta, each):
    fake = start("woocommerce", orders=3)
    noting(fake, lambda _: meta)
    link(fake)
    assert fees() == (3 * each, 0)


@pytest.mark.one_engine
def test_paypals_file_replaces_the_plugins_note(start, tmp_path):
    fake = start("woocommerce", orders=1)
    sale = first(fake.books.sales)
    noting(fake, lambda _: {"_ppcp_paypal_fees": {"paypal_fee": {"value": "1.20"}}})
    fake.amended[sale.id]["payment_method_title"] = "PayPal"
    link(fake)
    (path := tmp_path / "paypal.csv").write_text(
        "Date,Time,TimeZone,Name,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Balance Impact\n"
        f"{fake.books.day_of(sale.at)},06:19:53,PDT,Ada,Payment,Completed,EUR,{money(sale.total)},-1.21,1,9GO1,Credit"
    )
    tango_core.import_files([path])
    assert fees() == (121, 0)


@pytest.mark.parametrize("stripe_first", [False, True])
def test_a_shop_and_its_stripe_account_count_each_sale_and_each_fee_once(start, stripe_first):
    shop, true = with_fees(start("woocommerce", orders=16))
    noting(shop, stripes_notes)
    with FakeStripe(shop.books) as stripe:
        stripe._way = lambda _: "charge"
        for fake in (stripe, shop) if stripe_first else (shop, stripe):
            link(fake)
    assert figures() == shop.books.figures() and fees() == (true, 0)


def test_stripes_own_bills_count_once_and_withheld_tax_not_at_all(start, tmp_path):
    fake, true = with_fees(start("stripe"))
    books, sale = fake.books, first(fake.books.sales)
    at = books.now - (books.now - sale.at) / 2
    fake.extra["balance_transactions"] = [fake.transaction("fee", None, at, -250, 0)]
    taxed = [{"type": "stripe_fee", "amount": sale.fee}, {"type": "withheld_tax", "amount": 300}]
    fake.amended[f"txn_ch_{sale.id}"] = {"fee": sale.fee + 300, "fee_details": taxed}
    link(fake)
    assert fees() == (true + 250, 250)
    (path := tmp_path / "b.csv").write_text(f"{payouts('stripe', [])[0]}\ntxn_1,{at:%F %T},fee,,-2.50,0,eur")
    tango_core.import_files([path])
    assert fees() == (true + 250, 250)


@pytest.mark.one_engine
def test_a_fee_that_reaches_stripes_balance_days_late_comes_with_a_thorough_sync(start):
    fake, true = with_fees(start("stripe", orders=6))
    link(fake)
    late = fake.books.sell()
    fake.lost = {f"txn_ch_{late.id}"}
    fake.books.wait(days=3)
    prompt = fake.books.sell()
    later(fake)
    fake.lost = set()
    later(fake, days=1)
    assert fees() == (true + late.fee + prompt.fee, 0)


@pytest.mark.one_engine
def test_a_key_that_is_later_allowed_the_balance_brings_all_fees_in_a_few_reads(start):
    fake, true = with_fees(start("stripe", orders=30))
    fake.forbidden = {"balance_transactions"}
    assert "may not read the Balance" in " ".join(link(fake).notes)
    fake.forbidden = set()
    assert later(fake).requests < 10 and fees() == (true, 0)
