from urllib.parse import urlencode

import pytest

import tango_core
from tango_core import AccessRefused, PlatformFault
from tango_core.shops.backups import backups_of
from tests.calls import ask, notes
from tests.platforms import hosts
from tests.platforms.linked_shops import (
    assert_equals_the_books,
    catalogue,
    figures,
    first,
    later,
    link,
    news,
    sync,
)

pytestmark = pytest.mark.one_engine


def test_stock_pooled_on_the_parent_counts_once_and_all_its_sales_draw_on_it(start):
    fake = start("woocommerce", orders=0, families=0)
    books = fake.books
    fake.pools[family := books.add_family(["S", "M", "L"])] = 12
    for variant in books.variants.values():
        books.sell([variant], quantity=2)
    assert "one product" in " ".join(link(fake).notes)
    assert catalogue() == {"": (f"Article {family}", 12)}
    assert [row["units"] for row in ask("sales_report", group_by="product")["rows"]] == [6]
    variant.cost = 5_000
    sync(fake)
    [found] = ask("list_all_products", search=variant.sku)["products"]
    assert tango_core.open_shop().product(found["id"]).product.cost is None
    del fake.pools[family]
    sync(fake)
    assert_equals_the_books(fake)
    assert [row["units"] for row in ask("sales_report", group_by="product")["rows"]] == [2, 2, 2]


def test_stock_on_a_variable_product_counts_before_it_has_variations(start):
    fake = start("woocommerce", orders=0, families=0)
    fake.pools[family := fake.books.add_family(["S"])] = 12
    fake.meddle = lambda request: (200, [], {}) if request.path.endswith("variations") else None
    link(fake)
    assert catalogue() == {"": (f"Article {family}", 12)}


def test_pages_that_shift_lose_no_order(start):
    fake = start("woocommerce", orders=230, days=300)
    shifts = iter([3, 30])

    def delete_the_oldest(request):
        if request.path.endswith("/orders") and int(request.query.get("offset", 0)):
            for sale in list(fake.books.sales.values())[: next(shifts, 0)]:
                fake.books.delete(sale)

    fake.meddle = delete_the_oldest
    link(fake)
    # Comparing the lists of ids would find a skipped order too, and would ask for it by id.
    asked_for = {number for each in fake.requests for number in each.query.get("include", "").split(",")}
    assert len(fake.books.sales) == 197 and asked_for.isdisjoint(map(str, fake.books.sales))
    assert_equals_the_books(fake)


@pytest.mark.parametrize(
    ("status", "amended", "stored", "payment"),
    [
        ("on-hold", {"date_paid_gmt": None}, "pending", "pending"),
        ("processing", {"date_paid_gmt": None, "payment_method": "cod"}, "pending", "pending"),
        ("failed", {"date_paid_gmt": None}, "cancelled", "failed"),
        ("delivered", {}, "delivered", "captured"),
        ("partially-shipped", {}, "pending", "captured"),
        ("at-the-engraver", {}, "unknown", "captured"),
    ],
)
def test_statuses_of_its_own_and_of_plugins(start, status, amended, stored, payment):
    fake = start("woocommerce", orders=0)
    number = fake.books.sell().id
    fake.amended[number] = {"status": status, **amended}
    said = " ".join(link(fake).notes)
    assert ask("get_order", order_id=str(number))["order"]["status"] == stored
    assert ask("get_payment_status", order_id=str(number))["status"] == payment
    assert ("at-the-engraver" in said) == (stored == "unknown")


def test_a_draft_is_no_order_until_it_is_placed_and_costs_no_requests(start):
    fake = start("woocommerce", orders=3)
    draft = fake.books.sell()
    fake.amended[draft.id] = {"status": "checkout-draft"}
    fake.books.wait(hours=1)
    assert link(fake).orders.new == 3
    fake.requests.clear()
    sync(fake)
    assert not [each for each in fake.requests if each.query.get("status") == "trash"]
    fake.amended.clear()
    fake.books.move(draft, "open")
    assert sync(fake).orders.new == 1


def test_fees_and_fractions_keep_the_total(start):
    fake = start("woocommerce", orders=0)
    line = {"id": 1, "name": "Linen &amp; silk", "sku": None, "product_id": 0, "variation_id": 0}
    fake.amended[fake.books.sell().id] = {
        "line_items": [line | {"quantity": 1.5, "subtotal": "15.004", "total": "13.496"}],
        "fee_lines": [
            {"id": 2, "name": "Packing fee", "total": "2"},
            {"id": 3, "name": "Loyalty", "total": "-1.5"},
        ],
        "shipping_total": "0",
        "total_tax": "0",
        "total": "14.00",
    }
    link(fake)
    report = ask("sales_report", group_by="product")
    assert [row["label"] for row in report["rows"]] == ["Linen & silk", "Packing fee"]
    assert (report["totals"]["grossSales"], report["totals"]["totalSales"]) == (17, 14)
    assert report["rows"][0]["units"] == 1.5


def test_goods_sold_by_length_are_exact_in_stock_and_refunds(start):
    fake = start("woocommerce", orders=0, families=0)
    fake.books.add_family([""])
    cloth = first(fake.books.variants)
    sale = fake.books.sell([cloth], quantity=2)
    fake.books.refund(sale, itemised=True).lines = [(sale.lines[0], 0.25, 10, 2)]
    fake.amended[cloth.id] = {"stock_quantity": 12.75}
    link(fake)
    assert catalogue() == {cloth.sku: (cloth.name, 12.75)}
    assert ask("sales_report")["totals"]["units"] == 1.75


@pytest.mark.parametrize("status", ["at-the-engraver", "quote-sent", "pending"])
def test_an_unknown_or_pending_order_is_a_sale_once_it_is_paid(start, status):
    fake = start("woocommerce", orders=0)
    sale = fake.books.sell()
    fake.amended[sale.id] = {"status": status, "date_paid_gmt": None}
    link(fake)
    assert ask("sales_report")["totals"]["orders"] == 0
    fake.amended[sale.id] = {"status": status, "date_created_gmt": None}
    sync(fake)
    assert_equals_the_books(fake)
    assert status not in notes(ask("sales_report"))


def test_of_a_payment_only_stripes_ids_are_kept(start):
    fake = start("woocommerce", orders=2)
    by_stripe, by_paypal = fake.books.sales
    noted = {"_stripe_intent_id": "pi_3Nb", "_charge_id": "ch_3Nb", "_stripe_customer_id": "cus_1", "x": {}}
    meta = [{"key": key, "value": value} for key, value in noted.items()]
    fake.amended[by_stripe] = {"transaction_id": "ch_3Nb", "meta_data": meta}
    fake.amended[by_paypal] = {"transaction_id": "8MC585209K746392H"}
    assert [order.references for order in news(fake)[0].values()] == [["ch_3Nb", "pi_3Nb"], []]


@pytest.mark.parametrize(
    ("amended", "facts"),
    [
        ({"stock_status": "onbackorder"}, (True, True, None)),
        ({"manage_stock": False, "stock_status": "outofstock"}, (False, True, None)),
        ({"stock_status": "instock", "status": "private"}, (True, False, None)),
        ({"stock_status": "instock", "catalog_visibility": "hidden"}, (True, False, None)),
        ({"stock_status": "instock", "type": "pw-gift-card"}, (True, True, "gift_card")),
    ],
)
def test_whether_a_product_is_in_stock_published_or_a_gift_card(start, amended, facts):
    fake = start("woocommerce", orders=0, families=0)
    fake.amended[fake.books.add_family([""])] = amended
    product = first(news(fake)[1])
    assert (product.in_stock, product.published, product.kind) == facts


@pytest.mark.parametrize("lists_all_refunds", [True, False])
def test_a_refund_deleted_without_a_trace_is_found(start, lists_all_refunds):
    fake = start("woocommerce")
    fake.lists_all_refunds = lists_all_refunds
    fake.books.refund(sale := next(iter(fake.books.sales.values())))
    fake.books.wait(hours=1)
    link(fake)
    sale.refunds.pop()
    fake.books.wait(hours=0.3 if lists_all_refunds else 6)
    assert sync(fake).orders.updated == 1
    assert_equals_the_books(fake)


@pytest.mark.parametrize("newer", [0, 12])
def test_a_refund_replaced_without_a_trace_is_found(start, newer):
    fake = start("woocommerce")
    books, fake.has_analytics, fake.largest_page = fake.books, False, 10
    sale, other = list(books.sales.values())[:2]
    books.refund(sale, itemised=False, amount=1000)
    sale.changed = books.opened
    link(fake)
    sale.refunds.pop()
    books.refund(sale, itemised=False, amount=100)
    sale.changed = books.opened
    for _ in range(newer):
        books.refund(other, itemised=False, amount=1)
    later(fake)
    assert_equals_the_books(fake)


def test_an_edit_after_the_sites_clock_was_put_back_is_found(start):
    fake = start("woocommerce")
    books, fake.has_analytics = fake.books, False
    books.wait(days=2)
    books.sell()
    link(fake)
    books.wait(days=-2)
    books.move(next(sale for sale in books.sales.values() if not sale.refunds), "cancelled")
    later(fake, days=1)
    assert figures() == books.figures()


def test_orders_that_leave_the_lists_are_read_at_their_addresses(start):
    fake = start("woocommerce", orders=20)
    fake.has_analytics = False
    link(fake)
    fake.hidden = set(list(fake.books.sales)[:15])
    fake.books.refund(first(fake.books.sales))
    later(fake)
    assert_equals_the_books(fake)


def test_a_hosts_own_404_page_shows_an_order_gone_unless_it_comes_for_all(start):
    fake, page = start("woocommerce"), (404, "<html>Not found</html>", {})
    fake.lists_all_refunds = False
    fake.meddle = lambda request: page if (answer := hosts.answered(fake, request))[0] == 404 else answer
    link(fake)
    fake.books.delete(first(fake.books.sales))
    assert later(fake).orders.removed == 1
    fake.hidden = {first(fake.books.sales).id}
    fake.meddle = lambda request: page if request.path[-1].isdecimal() else None
    with pytest.raises(PlatformFault):
        later(fake)
    assert_equals_the_books(fake)


def test_a_sale_moves_the_stock_of_a_large_catalogue_at_once(start):
    fake = start("woocommerce", families=30)
    link(fake)
    fake.books.sell()
    fake.books.wait(minutes=15)
    assert sync(fake).requests < 15
    assert_equals_the_books(fake)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ((404, "<html>Not found</html>", {}), "permalinks"),
        ((403, "<html>Blocked</html>", {}), "firewall"),
        ((429, "Later", {"Retry-After": "3600"}), "limiting requests"),
    ],
)
def test_a_host_that_refuses_is_explained_at_once(start, answer, said):
    fake = start("woocommerce", orders=0)
    fake.meddle = lambda _: answer
    with pytest.raises(PlatformFault, match=said):
        tango_core.link_shop("woocommerce", fake.url, secrets=fake.secrets)
    assert len(fake.requests) == 1


@pytest.mark.parametrize("host", ["drops the header", "hides https", "adds www"])
def test_where_the_header_fails_requests_are_signed_and_the_secret_is_in_no_address(start, host):
    fake = start("woocommerce", orders=3, families=8)
    fake.is_ssl, fake.drops_the_header = host != "hides https", host != "hides https"
    if host == "adds www":
        fake.home = f"www.{fake.home}"
    link(fake)
    fake.books.sell()
    fake.books.wait(minutes=15)
    sync(fake)
    assert_equals_the_books(fake)
    assert fake.nonces and not any(fake.secrets["secret"] in repr(each.query) for each in fake.requests)


@pytest.mark.parametrize("hitch", ["retry", "redirect", "sleep"])
def test_each_try_is_signed_anew(start, hitch):
    fake = start("woocommerce", orders=3)
    fake.drops_the_header, hitches = True, [hitch]

    def once(request):
        if not (hitches and fake.nonces and request.path.endswith("orders") and hitches.pop()):
            return None
        if hitch == "sleep":
            return fake.books.wait(hours=1)
        fake.nonces.add(request.query["oauth_nonce"])
        back = {"Location": f"{request.path}?{urlencode(request.query)}"}
        return (503, "Busy", {}) if hitch == "retry" else (302, "", back)

    fake.meddle = once
    link(fake)
    assert not hitches
    assert_equals_the_books(fake)


@pytest.mark.parametrize(
    ("site", "given", "said"),
    [
        ({"drops_signatures": True}, {}, "neither the Authorization header nor a signed request"),
        ({}, {"key": "ck_other"}, "Consumer key is invalid"),
        ({}, {"secret": "cs_other"}, "Invalid signature"),
        ({"home": "shop.example"}, {}, "Site Address"),
    ],
)
def test_a_signature_that_fails_is_explained(start, site, given, said):
    fake = start("woocommerce", orders=0)
    vars(fake).update(site, drops_the_header=True)
    with pytest.raises(AccessRefused, match=said):
        tango_core.link_shop("woocommerce", fake.url, secrets=fake.secrets | given)
    assert not any("cs_" in repr(each.query) for each in fake.requests)


def test_an_order_that_cannot_be_read_is_named(start):
    fake = start("woocommerce", orders=0)
    fake.amended[number := fake.books.sell().id] = {"total": "n/a"}
    with pytest.raises(PlatformFault, match=f"cannot read order {number}"):
        link(fake)


def test_a_host_that_lists_nothing_for_a_while_empties_no_shop(start):
    fake = start("woocommerce")
    link(fake)
    fake.has_analytics = False
    fake.meddle = lambda request: (200, [], {"X-WP-Total": 0}) if request.path.endswith("orders") else None
    with pytest.raises(PlatformFault, match="no longer lists orders that it has"):
        sync(fake, full=True)
    fake.meddle = lambda request: (200, [], {"X-WP-Total": 0}) if "orders" in request.path else None
    with pytest.raises(PlatformFault, match="no longer lists 12 of 12 orders"):
        sync(fake)
    assert_equals_the_books(fake)
    assert sync(fake, full=True).orders.removed == 12 and len(backups_of("mine")) == 1
    fake.meddle = lambda _: None
    assert sync(fake).orders.new == 12


def test_a_hidden_index_is_no_obstacle_and_no_reason_to_start_again(start):
    fake = start("woocommerce")
    link(fake)
    fake.meddle = lambda request: (503, "<html>No</html>", {}) if request.path == "/wp-json/" else None
    read = []
    sync(fake, progress=lambda log: read.append(log.read["orders"]))
    assert max(read) == 1


@pytest.mark.parametrize("table_first", [True, False])
def test_the_same_orders_in_a_table_count_once(start, tmp_path, table_first):
    fake = start("woocommerce", orders=3)
    rows = [f"{sale.id},{sale.at.date()},A,1,{sale.total / 100},EUR\n" for sale in fake.books.sales.values()]
    (table := tmp_path / "o.csv").write_text(
        "order_id,date,sku,quantity,unit_price,currency\n" + "".join(rows)
    )
    if table_first:
        tango_core.import_files([table], shop="mine")
    link(fake)
    if not table_first:
        tango_core.import_files([table])
    assert figures() == fake.books.figures()


def test_one_shops_key_in_the_environment_never_reaches_anothers_host(start, monkeypatch):
    fake = start("woocommerce", orders=1)
    tango_core.link_shop("woocommerce", fake.url, secrets=fake.secrets)
    for name in fake.environment:
        monkeypatch.setenv(name, "another-shops")
    assert tango_core.sync_shop()[0].orders.new == 1
