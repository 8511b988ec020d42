import pytest

import tango_core
from tango_core import PlatformFault, UnreadableFile
from tango_core.shops.backups import backups_of
from tests.asking import ask, notes
from tests.platforms.using import assert_equals_the_books, catalogue, link, sync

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
    assert "fractional quantities" in " ".join(link(fake).notes)
    report = ask("sales_report", group_by="product")
    assert [row["label"] for row in report["rows"]] == ["Linen & silk", "Packing fee"]
    assert (report["totals"]["grossSales"], report["totals"]["totalSales"]) == (17, 14)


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


def test_the_key_goes_into_the_address_only_for_a_host_that_drops_the_header(start):
    fake = start("woocommerce", orders=1)
    link(fake)
    assert not any("consumer_secret" in each.query for each in fake.requests)
    fake.drops_the_header = True
    assert "drops the Authorization header" in " ".join(sync(fake).notes)


def test_a_caveat_stays_in_the_answers_until_everything_is_read_again(start):
    fake = start("woocommerce", orders=0)
    fake.amended[fake.books.sell().id] = {"status": "quote-sent", "date_created_gmt": None}
    fake.books.wait(hours=1)
    link(fake)
    fake.amended.clear()
    assert "quote-sent" in " ".join(sync(fake).notes) and "quote-sent" in notes(ask("sales_report"))
    assert "quote-sent" not in " ".join(sync(fake, full=True).notes)


def test_an_order_that_cannot_be_read_is_named(start):
    fake = start("woocommerce", orders=0)
    fake.amended[number := fake.books.sell().id] = {"total": "n/a"}
    with pytest.raises(PlatformFault, match=f"cannot read order {number}"):
        link(fake)


def test_a_host_that_lists_nothing_for_a_while_empties_no_shop(start):
    fake = start("woocommerce")
    link(fake)
    fake.meddle = lambda request: (200, [], {"X-WP-Total": 0}) if request.path.endswith("orders") else None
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
    assert max(read) == 0


@pytest.mark.parametrize("table_first", [True, False])
def test_the_same_orders_in_a_table_are_refused_or_declared(start, tmp_path, table_first):
    fake = start("woocommerce", orders=3)
    rows = [f"{sale.id},{sale.at.date()},A,1,5,EUR\n" for sale in fake.books.sales.values()]
    (table := tmp_path / "o.csv").write_text(
        "order_id,date,sku,quantity,unit_price,currency\n" + "".join(rows)
    )
    if table_first:
        tango_core.import_files([table], shop="mine")
    link(fake)
    if table_first:
        assert "3 orders from a file" in notes(ask("sales_report"))
    else:
        with pytest.raises(UnreadableFile, match="3 synced orders"):
            tango_core.import_files([table])


def test_one_shops_key_in_the_environment_never_reaches_anothers_host(start, monkeypatch):
    fake = start("woocommerce", orders=1)
    tango_core.link_shop("woocommerce", fake.url, secrets=fake.secrets)
    for name in fake.environment:
        monkeypatch.setenv(name, "another-shops")
    assert tango_core.sync_shop()[0].orders.new == 1
