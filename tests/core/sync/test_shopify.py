from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

import tango_core
from tango_core import AccessRefused
from tango_core.sources.shopify import search
from tests.calls import ask, notes
from tests.platforms.linked_shops import assert_equals_the_books, first, later, link, news, sync
from tests.platforms.shopify_schema import REPORTED

pytestmark = [pytest.mark.xdist_group("shopify"), pytest.mark.one_engine]


def test_a_refund_counts_on_its_own_day_and_for_its_own_line(start):
    fake = start("shopify", orders=0, days=1)
    books, variant = fake.books, first(fake.books.variants)
    variant.price, books.random.choice = 1000, lambda options: options[0]
    sale = books.sell([variant], quantity=3)
    books.wait(days=2)
    books.refund(sale, itemised=True)
    link(fake)
    sold, _, returned = ask("sales_report", group_by="day")["rows"][:3]
    assert (sold["units"], sold["netSales"], sold["totalSales"]) == (3, 30, 36)
    assert (returned["units"], returned["returns"], returned["tax"], returned["totalSales"]) == (
        -1,
        10,
        -2,
        -12,
    )
    assert "estimated" not in notes(ask("sales_report"))


def test_goods_returned_first_and_paid_back_later_are_returned_once(start):
    fake = start("shopify", orders=1)
    sale = fake.books.sell([first(fake.books.variants)], quantity=2)
    returned = fake.books.refund(sale, itemised=True)
    owed, returned.amount = returned.amount, 0
    link(fake)
    before = ask("sales_report")["totals"]
    fake.books.refund(sale, itemised=False, amount=owed)
    later(fake)
    after = ask("sales_report")["totals"]
    assert (after["returns"], after["adjustments"], before["adjustments"]) == (
        before["returns"],
        0,
        owed / 100,
    )
    assert_equals_the_books(fake)


def test_a_pending_refund_counts_once_it_goes_through_even_without_a_trace(start):
    fake = start("shopify", orders=20)
    refund = fake.books.refund(first(fake.books.sales), itemised=True)
    refund.pending = True
    fake.books.wait(hours=1)
    link(fake)
    assert_equals_the_books(fake)
    refund.pending = False
    assert later(fake).orders.updated == 1
    assert_equals_the_books(fake)


def test_it_pages_inside_orders_refunds_and_stock_and_past_the_limit_of_a_search(start, monkeypatch):
    fake = start("shopify", orders=20, families=14, locations=9)
    monkeypatch.setattr(search, "MOST_PER_SEARCH", 10)
    fake.objects.most_per_search = 15
    fake.books.random.sample = lambda lines, _: lines
    fake.books.refund(fake.books.sell(list(fake.books.variants.values())[:14]), itemised=True)
    fake.books.wait(hours=1)
    link(fake)
    assert_equals_the_books(fake)
    assert "More" in fake.queries


@pytest.mark.parametrize("growth", [None, REPORTED])
def test_it_fits_its_pages_to_the_price_and_keeps_to_the_rate(start, growth):
    fake = start("shopify", orders=60)
    fake.growth = growth or fake.growth
    fake.bucket = fake.available = 700
    started = fake.books.ahead
    link(fake, then_sync=False)
    before, summary = fake.points, sync(fake)
    assert_equals_the_books(fake)
    assert summary.api_points == fake.points - before
    assert (fake.books.ahead - started).total_seconds() < 2 * fake.points / fake.restore_rate + 10


def test_throttling_by_another_program_is_waited_out(start):
    fake = start("shopify")

    def drain(_):
        if len(fake.requests) % 3 == 0:
            fake._refill()
            fake.available = 0

    fake.meddle = drain
    link(fake)
    assert fake.throttled > 1
    assert_equals_the_books(fake)


def test_both_kinds_of_credential_work_and_only_one_can_renew(start):
    fake = start("shopify")
    fake.meddle = lambda _: fake.expire_tokens() if len(fake.requests) % 4 == 0 else None
    link(fake)
    assert fake.issued > 3
    fake.meddle, fake.secrets = lambda _: None, {"token": fake.ADMIN_TOKEN}
    fake.books.sell()
    assert later(fake).orders.new == 1
    fake.secrets = {"token": "shpat_expired"}
    with pytest.raises(AccessRefused, match="lasts a day"):
        sync(fake)


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda fake: fake.scopes.remove("read_inventory"), "lacks the scope read_inventory"),
        (lambda fake: setattr(fake, "customer_data_level", 0), "protected customer data"),
    ],
)
def test_linking_says_what_the_app_lacks(start, spoil, said):
    spoil(fake := start("shopify", orders=1))
    with pytest.raises(AccessRefused, match=said):
        link(fake, then_sync=False)


def test_the_least_access_gives_right_sales_and_says_what_is_missing(start):
    fake = start("shopify")
    fake.scopes, fake.customer_data_level = (
        {"read_orders", "read_products", "read_inventory", "write_themes"},
        1,
    )
    said = " ".join(link(fake, then_sync=False).notes)
    assert all(words in said for words in ("write_themes", "read_locations", "reason for a hold"))
    assert "withholds some customer details" in " ".join(sync(fake).notes)
    assert_equals_the_books(fake)


def test_a_caveat_stays_in_the_answers_until_everything_is_read_again(start):
    fake = start("shopify", orders=1)
    fake.customer_data_level = 1
    link(fake)
    fake.customer_data_level = 2
    assert "withholds" in " ".join(sync(fake).notes) and "withholds" in notes(ask("sales_report"))
    assert "withholds" not in " ".join(sync(fake, full=True).notes)


def test_a_line_says_how_much_has_yet_to_ship(start):
    fake = start("shopify", orders=0)
    sale = fake.books.sell(list(fake.books.variants.values())[:2], quantity=3)
    fake.objects.amended[sale.lines[0].id] = {"unfulfilledQuantity": 1}
    assert [line.unshipped for line in first(news(fake)[0]).lines] == [1, 3]


@pytest.mark.parametrize("is_deleted", [False, True])
def test_a_gift_card_is_known_whatever_its_name(start, is_deleted):
    fake = start("shopify", orders=0)
    card = fake.books.variants[fake.books.add_family([""])]
    sale = fake.books.sell([card])
    fake.objects.amended = {key: {"isGiftCard": True} for key in (card.id, sale.lines[0].id)}
    if is_deleted:
        fake.books.delete_variant(card)
    link(fake)
    totals = ask("sales_report")["totals"]
    assert (totals["netSales"], totals["giftCardSales"]) == (0, sale.lines[0].net / 100)


@pytest.mark.parametrize(
    ("amended", "facts"),
    [
        ({}, (True, None)),
        ({"publishedAt": None}, (False, None)),
        ({"status": "UNLISTED"}, (False, None)),
        ({"requiresComponents": True, "availableForSale": False}, (True, False)),
    ],
)
def test_whether_a_product_is_published_and_in_stock(start, amended, facts):
    fake = start("shopify", orders=0, families=0)
    fake.objects.amended[fake.books.add_family([""])] = amended
    product = first(news(fake)[1])
    assert (product.published, product.in_stock) == facts


def test_a_hold_and_its_reason_reach_the_stuck_orders(start):
    fake = start("shopify", orders=0)
    sales = [fake.books.sell() for _ in range(12)]
    fake.books.wait(days=4)
    link(fake)
    sales[0].state, sales[0].state_at = "held", fake.books.now
    assert later(fake).orders.updated == 1
    status = ask("get_fulfillment_status", order_id=sales[0].number)
    assert (status["stage"], status["errorReason"], status["stuck"]) == (
        "on_hold",
        "Inventory out of stock",
        True,
    )


def test_what_changes_without_a_trace_is_found_within_a_day(start):
    fake = start("shopify", families=40)
    link(fake)
    variant = first(fake.books.variants)
    variant.cost = 111
    assert later(fake).in_words() == "Nothing new."
    assert later(fake, hours=24).in_words() == "Products: 1 updated."
    assert tango_core.open_shop().product(variant.sku).product.cost == 1.11


def test_two_orders_with_one_number_both_count(start):
    fake = start("shopify", orders=3)
    link(fake)
    fake.books.sell().number = first(fake.books.sales).number
    later(fake)
    assert sync(fake, full=True).in_words() == "Nothing new."
    assert_equals_the_books(fake)


def test_syncs_date_a_stock_out_and_incoming_stock_is_on_order(start):
    with time_machine.travel(datetime(2026, 3, 2, 20, tzinfo=UTC), tick=False) as clock:
        fake = start("shopify", orders=0, days=50, locations=1)
        books, variant = fake.books, first(fake.books.variants)
        for _ in range(60):
            books.wait(days=1)
            books.move(books.sell([variant], quantity=4), "shipped")
        books.count(variant, 5)
        link(fake)
        for units in (0, 0, 0, 9, 9):
            clock.shift(timedelta(1))
            books.count(variant, units)
            sync(fake)
        with tango_core.open_shop()._database.reading() as connection:
            spans = connection.exec_driver_sql("SELECT sold_out FROM products WHERE sku = ?", (variant.sku,))
            assert spans.scalar() == '[["2026-03-03", "2026-03-06"]]'
        assert tango_core.open_shop().product(variant.sku).product.stock_as_of[:10] == "2026-03-07"

        def planned():
            return next(line for line in ask("plan_purchases")["lines"] if line["sku"] == variant.sku)

        needed, variant.incoming = planned()["quantity"], 20
        later(fake)
        ask("create_purchase_order", lines=[{"sku": variant.sku, "quantity": 15}])
        assert (planned()["onOrder"], planned()["quantity"]) == (20, needed - 20)


def test_an_exchange_that_moves_no_money_is_one_sale(start):
    fake = start("shopify", orders=0)
    books, variant = fake.books, first(fake.books.variants)
    variant.price, books.random.choice = 10_000, lambda options: options[0]
    books.random.sample = lambda lines, _: lines[:1]
    sale = books.sell([variant, variant], quantity=1)
    books.refund(sale, itemised=True).amount, sale.paid = 0, 12_000
    link(fake)
    totals = ask("sales_report")["totals"]
    assert [totals[name] for name in ("units", "netSales", "adjustments", "totalSales")] == [1, 100, 0, 120]
    assert ask("get_payment_status", order_id=sale.number)["capturedAmount"] == 120


def test_an_order_that_the_search_finds_late_is_not_missed(start):
    fake = start("shopify", orders=0)
    link(fake)
    fake.books.sell()
    assert [later(fake, minutes=minutes).orders.new for minutes in (1, 15)] == [1, 0]


def test_imported_costs_and_rules_outlast_a_sync(start, home):
    fake = start("shopify", orders=3)
    link(fake)
    order = ask("find_orders", from_="2000-01-01")["orders"][0]
    (home / "costs.csv").write_text(f"date,category,amount,order_id\n{date.today()},fees,1.5,{order['id']}\n")
    tango_core.import_files([home / "costs.csv"])
    rules = ask("set_costs", rules=[{"category": "ads", "per_month": 0}])["rules"]
    fake.books.sell()
    assert later(fake, hours=24).orders.new == 1
    fees = ask("profit_report")["costCoverage"]["fees"]
    assert (fees["actual"], fees["unallocated"], ask("set_costs")["rules"]) == (1.5, 0, rules)


def test_past_sales_keep_their_cost_when_it_changes_or_the_product_is_deleted(start):
    fake = start("shopify", families=2, orders=12)
    for variant in fake.books.variants.values():
        variant.cost = 250
    link(fake)
    past = {"to": str(date.today() - timedelta(1))}
    before = ask("profit_report", **past)["totals"]["costOfGoods"]
    for variant in fake.books.variants.values():
        variant.cost = 900
    later(fake, hours=24)
    assert ask("profit_report", **past)["totals"]["costOfGoods"] == before > 0
    fake.books.delete_variant(first(fake.books.variants))
    assert later(fake, hours=24).products.removed
    assert ask("profit_report", **past)["totals"]["costOfGoods"] == before


@pytest.mark.parametrize(("restock_type", "comes_back"), [("RETURN", True), ("NO_RESTOCK", False)])
def test_a_return_gives_its_cost_back_only_if_it_is_restocked(start, restock_type, comes_back):
    fake = start("shopify", families=1, orders=0)
    for variant in fake.books.variants.values():
        variant.cost = 250
    fake.books.restock_type, sale = restock_type, fake.books.sell()
    fake.books.move(sale, "shipped")
    link(fake)
    before = ask("profit_report")["totals"]["costOfGoods"]
    fake.books.refund(sale, itemised=True)
    later(fake)
    assert (ask("profit_report")["totals"]["costOfGoods"] < before) == comes_back


@pytest.mark.parametrize("refunds_hold_tax", [(True, True), (True, False), (False, False)])
def test_a_refund_is_right_whether_or_not_its_subtotals_hold_tax(start, refunds_hold_tax):
    fake = start("shopify", orders=0, taxes_included=True)
    fake.objects.refunds_hold_tax = refunds_hold_tax
    sale = fake.books.sell([first(fake.books.variants)], quantity=3)
    sale.shipping, sale.shipping_tax = 500, 100
    refund = fake.books.refund(sale, itemised=True)
    # No money has moved yet, by which the two could be told apart.
    refund.shipping, refund.shipping_tax, refund.amount = 250, 50, 0
    link(fake)
    totals = ask("sales_report")["totals"]
    assert (totals["returns"], totals["shipping"]) == (refund.lines[0][2] / 100, 2.5)


@pytest.mark.parametrize(
    ("shown", "status"),
    [
        ("PICKED_UP", "delivered"),
        ("DELIVERED", "delivered"),
        ("READY_FOR_PICKUP", "shipped"),
        ("CARRIER_PICKED_UP", "shipped"),
    ],
)
def test_a_pickup_by_the_customer_is_a_delivery(start, shown, status):
    fake = start("shopify", orders=0)
    fake.books.move(sale := fake.books.sell(), "shipped")
    [parcel] = fake.objects.order(sale)["fulfillments"]
    fake.objects.amended[sale.id] = {"fulfillments": [parcel | {"displayStatus": shown}]}
    link(fake)
    assert ask("get_order", order_id=sale.number)["order"]["status"] == status


def test_an_order_is_at_the_place_that_sold_it_shipped_it_or_is_to_ship_it(start):
    fake = start("shopify", orders=0, locations=3)
    fake.objects.retail_location = None
    in_store, shipped, _ = (fake.books.sell() for _ in range(3))
    for sale in (in_store, shipped):
        fake.books.move(sale, "shipped")
    fake.objects.amended[in_store.id] = {"retailLocation": fake.objects._place("Store 2")}
    orders, products = news(fake)
    assert [orders[str(key)].location for key in fake.books.sales] == ["Store 2", "Store 3", "Store 1"]
    assert [count.location for count in first(products).stock] == fake.books.locations
